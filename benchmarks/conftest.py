"""Races l2bench against its peers on one core, taking turns, and prints the ratios."""

import os
from math import inf
from time import perf_counter

import pytest
from rich import box
from rich.console import Console
from rich.table import Table
from threadpoolctl import threadpool_limits

from tests.conftest import mirror, offline  # noqa: F401

ROWS = []


@pytest.fixture(autouse=True)
def one_core():
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with threadpool_limits(1):
        yield


@pytest.fixture
def race(benchmark):
    """Returns our answer and each peer's, for the caller to compare.

    `scale` is how many times the peer's work ours does, where the peer is timed on a sample.
    """

    def run(title, ours, peers, goal=None, scale=1, rounds=7, peer_rounds=None):
        best, answers, turns = dict.fromkeys(peers, inf), {}, iter(range(peer_rounds or rounds))

        def peers_turn():
            for name, peer in peers.items() if next(turns, None) is not None else ():
                start = perf_counter()
                answers[name] = peer()
                best[name] = min(best[name], (perf_counter() - start) * scale)

        answer = benchmark.pedantic(ours, setup=peers_turn, rounds=rounds)
        seconds, peer = benchmark.stats["min"], min(best, key=best.get)
        benchmark.extra_info.update(peer=peer, peer_seconds=best[peer], ratio=best[peer] / seconds)
        ROWS.append((title, seconds, peer, best[peer], goal))
        return answer, answers

    return run


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:,.1f} s"


def pytest_terminal_summary():
    table = Table("work", "l2bench", "fastest peer", "its time", "ratio", "goal", box=box.MARKDOWN)
    for title, ours, peer, theirs, goal in ROWS:
        ratio = theirs / ours
        verdict = "" if goal is None else f"{goal:.3g}x" if goal < 1000 else f"{goal:,}x"
        shown = (
            f"{ratio:,.0f}x" if ratio >= 20 else f"{ratio:.2g}x" if ratio < 1 else f"{ratio:.1f}x"
        )
        missed = " MISSED" if goal and ratio < goal else ""
        table.add_row(title, duration(ours), peer, duration(theirs), shown, verdict + missed)
    Console(width=150, markup=False).print(table)
