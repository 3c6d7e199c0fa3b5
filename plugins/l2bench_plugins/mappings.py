"""Ways from the categories of one language to the labels of another."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

import l2bench
from l2bench_plugins.parts.tokens import Floats


def _matrix(crossing: l2bench.Crossing, weights: Mapping[tuple[str, str], float]) -> Floats:
    return np.array([[weights.get((s, t), 0.0) for t in crossing.target] for s in crossing.source])


def acoustic(crossing: l2bench.Crossing) -> Floats:
    """A category goes to the labels of the tokens that a monolingual listener hears as it."""
    log_shares = crossing.assimilation()
    top = log_shares.max(axis=1, keepdims=True)
    return np.exp(log_shares - np.where(np.isfinite(top), top, 0))


def counterpart(crossing: l2bench.Crossing) -> Floats:
    """The study's pairs; for a category in none of them, the same label."""
    weights = _matrix(crossing, dict.fromkeys(crossing.pairs, 1.0))
    if not weights.any():
        raise l2bench.InputError(
            "The mapping 'counterpart' finds no label that both languages have. List pairs in "
            'study.toml, as in counterparts = [["es:a", "nl:A"]].'
        )
    return weights


def table(crossing: l2bench.Crossing) -> Floats:
    """The study's own table."""
    if not crossing.table:
        raise l2bench.InputError(
            "The mapping 'table' needs weights under [mappings] in study.toml, as in "
            '"es:a" = { "nl:A" = 14, "nl:a" = 2 }.'
        )
    return _matrix(crossing, crossing.table)


def uniform(crossing: l2bench.Crossing) -> Floats:
    """A baseline: every category is a guess."""
    return np.ones((len(crossing.source), len(crossing.target)))


def _likeliest(counts: Floats, heard: Floats, direct: Floats) -> Floats:
    """Expectation-maximisation, with one imaginary response spread over each row."""
    matrix = np.full((heard.shape[1], counts.shape[1]), 1 / counts.shape[1])
    for _ in range(200):
        blame = counts / np.maximum(heard @ matrix + direct, 1e-300)
        expected = matrix * (heard.T @ blame) + 1 / counts.shape[1]
        matrix, before = expected / expected.sum(axis=1, keepdims=True), matrix
        if np.abs(matrix - before).max() < 1e-4:
            break
    return matrix


def fitted(crossing: l2bench.Crossing) -> Floats:
    """The table under which the training responses are likeliest, given probability matching."""
    training = crossing.training()
    return _likeliest(training.counts, training.heard, training.direct)


def fitted_by_duration(crossing: l2bench.Crossing) -> Floats:
    """One fitted table for each duration; with more than four durations, for each third of them."""
    training = crossing.training()
    if "duration" not in training.cues:
        raise l2bench.InputError("The mapping 'fitted-duration' needs a cue named 'duration'.")
    duration = training.cues["duration"]
    values, level = np.unique(duration, return_inverse=True)
    if len(values) > 4:
        level = np.quantile(duration, [1 / 3, 2 / 3]).searchsorted(duration)
    parts = (training.counts, training.heard, training.direct)
    tables = np.array(
        [_likeliest(*(part[level == i] for part in parts)) for i in range(level.max() + 1)]
    )
    return tables.take(level, axis=0)
