"""Times a learner on the standard workloads, and compares it with a saved baseline."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from l2bench.analyses.entries import names
from l2bench.authoring.workloads import WORKLOADS, Workload, as_frames
from l2bench.errors import InputError, blame, unknown
from l2bench.exposure.tokens import Tokens
from l2bench.learning.adapter import Listener
from l2bench.learning.spec import LearnerSpec, find_learner
from l2bench.learning.workers import one_thread
from l2bench.plugin.registry import Plugin, Registry
from l2bench.report.folder import write_file
from l2bench.tables.reading import read_text

SLOWER = 1.2  # times the baseline
ROUNDS, SECONDS = 30, 1.5  # whichever comes first, for each workload
PATIENCE = 5  # seconds for one run, after which the heavier workloads are left out
_MARK = "l2bench timings"


@one_thread()
def time_learner(
    name: str,
    parameters: Mapping[str, Any] | None = None,
    *,
    workloads: str | Sequence[str] | None = None,
    plugins: Iterable[Plugin] = (),
    baseline: str | Path | None = None,
    save: str | Path | None = None,
) -> pd.DataFrame:
    """The fastest time to fit and predict, for each workload.

    A fixed NumPy task is timed alongside, and `ratio` to the baseline is in units of it, so that
    a busier machine does not look like a slower learner.
    """
    spec = LearnerSpec(name, find_learner(name, Registry(plugins)), parameters or {})
    before = _read(Path(baseline)) if baseline else {}
    if save and Path(save).exists():
        _read(Path(save))  # overwrites only what it wrote
    chosen = names(workloads or WORKLOADS)
    for workload in set(chosen) - WORKLOADS.keys():
        raise unknown("workload", workload, WORKLOADS)
    yardstick = partial(np.sort, np.random.default_rng(0).random(50_000), kind="stable")
    rows: list[dict[str, Any]] = []
    for workload in chosen:
        x, y, queries = WORKLOADS[workload]()
        cues = slice(getattr(spec.example, "max_cues", None))
        data = Workload(x[:, cues], y, queries[:, cues])
        with blame(f"The learner {name}"):
            seconds, unit = _fastest([fit_and_predict(spec, data), yardstick])
        ratio = seconds / unit / before.get(workload, np.nan)
        size = dict(zip(("tokens", "cues"), data.x.shape, strict=True), queries=len(data.queries))
        rows.append(
            {
                "workload": workload,
                **size,
                "seconds": seconds,
                "relative": seconds / unit,
                "ratio": ratio,
            }
        )
        if seconds > PATIENCE and not workloads:
            break
    if save:
        timings = {
            _MARK: 1,
            "learner": name,
            "relative": {r["workload"]: r["relative"] for r in rows},
        }
        write_file(Path(save), json.dumps(timings, indent=2).encode())
    return pd.DataFrame(rows).assign(slower=lambda table: table["ratio"] > SLOWER)


def fit_and_predict(spec: LearnerSpec, data: Workload) -> Callable[[], object]:
    """Through the adapter, as in a comparison. A learner of sequences gets five equal frames."""
    x, queries = data.x, data.queries
    if spec.takes == "frames":
        x, queries = as_frames(x), as_frames(queries)
    tokens = Tokens(x, data.y.astype(str), np.ones(len(x)))
    categories = np.unique(tokens.label).tolist()

    def run() -> object:
        listener = Listener(spec.make(0), 0)
        listener.hear([tokens])
        return listener.identify(queries, categories)

    return run


def _fastest(tasks: Sequence[Callable[[], object]]) -> list[float]:
    best, start = [np.inf] * len(tasks), perf_counter()
    for _ in range(ROUNDS):
        for i, task in enumerate(tasks):
            before = perf_counter()
            task()
            best[i] = min(best[i], perf_counter() - before)
        if perf_counter() - start > SECONDS:
            break
    return best


def _read(path: Path) -> dict[str, float]:
    text = read_text(path)
    try:
        saved = json.loads(text)
        if saved[_MARK] == 1:
            return {workload: float(time) for workload, time in saved["relative"].items()}
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError(f"{path} holds no timings that l2bench saved. Choose another file.")
