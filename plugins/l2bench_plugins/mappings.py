"""Ways from the categories of one language to the labels of another."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

import l2bench
from l2bench_plugins.tokens import Floats


def _matrix(crossing: l2bench.Crossing, weights: Mapping[tuple[str, str], float]) -> Floats:
    return np.array([[weights.get((s, t), 0.0) for t in crossing.target] for s in crossing.source])


def acoustic(crossing: l2bench.Crossing) -> Floats:
    """A category goes to the labels of the tokens that a monolingual listener hears as it."""
    log_shares = crossing.assimilation()
    top = log_shares.max(axis=1, keepdims=True)
    return np.exp(log_shares - np.where(np.isfinite(top), top, 0))


def counterpart(crossing: l2bench.Crossing) -> Floats:
    """The study's pairs; for a category in none of them, the same label."""
    paired = {source for source, _ in crossing.pairs}
    same = [(label, label) for label in crossing.source if label not in paired]
    weights = _matrix(crossing, dict.fromkeys([*crossing.pairs, *same], 1.0))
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
