"""Repeated-measures and mixed ANOVAs, Greenhouse-Geisser corrected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import helmert
from scipy.special import fdtrc

from l2bench.arrays import Floats


@dataclass(frozen=True)
class Effect:
    effect: str
    df1: float  # both already multiplied by epsilon
    df2: float
    F: float
    p: float
    eta_squared: float  # partial
    epsilon: float


def _test(name: str, fitted: Floats, df: int, residuals: Floats, error_df: int) -> Effect:
    """Takes units x orthonormal contrasts; df and error_df are those of one contrast."""
    contrasts = residuals.shape[1]
    scatter = residuals.T @ residuals
    explained, error = float((fitted**2).sum()), float(np.trace(scatter))
    if error < 1e-18 * len(residuals):  # nothing varies, as between two copies of one learner
        return Effect(name, df * contrasts, error_df * contrasts, np.nan, np.nan, np.nan, 1.0)
    epsilon = error**2 / (contrasts * float((scatter**2).sum()))
    f = explained / df / (error / error_df)
    df1, df2 = epsilon * contrasts * df, epsilon * contrasts * error_df
    return Effect(
        name, df1, df2, f, float(fdtrc(df1, df2, f)), explained / (explained + error), epsilon
    )


def anova(
    scores: Floats, within: Sequence[str], between: Sequence[int] | None = None
) -> list[Effect]:
    """Scores are units x the levels of each within factor. `between` gives each unit's group.

    Unequal groups weigh in by their size (type II sums of squares).
    """
    n = len(scores)
    group = np.zeros(n, int) if between is None else np.unique(between, return_inverse=True)[1]
    groups = int(group.max()) + 1
    effects = []
    for varied in sorted(np.ndindex(*[2] * len(within)), key=lambda v: (sum(v), v[::-1])):
        basis: Any = np.ones((1, 1))
        for levels, is_varied in zip(scores.shape[1:], varied, strict=True):
            basis = np.kron(basis, helmert(levels) if is_varied else np.full(levels, levels**-0.5))
        if n <= groups or not len(basis):
            continue
        y = scores.reshape(n, -1) @ basis.T
        means = np.array([y[group == g].mean(axis=0) for g in range(groups)])[group]
        names = [name for name, is_varied in zip(within, varied, strict=True) if is_varied]
        grand = np.broadcast_to(y.mean(axis=0), y.shape)
        if names:
            effects.append(_test(" × ".join(names), grand, 1, y - means, n - groups))
        if groups > 1:
            effects.append(
                _test(
                    " × ".join([*names, "group"]), means - grand, groups - 1, y - means, n - groups
                )
            )
    return effects


def learner_by_group(tables: Mapping[str, pd.DataFrame]) -> list[Effect]:
    """The ANOVA that the design allows, from each group's units x learners scores.

    Columns with a second level add phase as a within factor. Group is within if all groups have
    the same units, and between if they share none. Otherwise each group has an ANOVA of its own.
    """
    frames = list(tables.values())
    columns = [column for column in frames[0] if all(column in frame for frame in frames)]
    if not columns:
        return []
    frames = [frame[columns] for frame in frames]
    index = frames[0].columns
    levels = [index.unique(level).size for level in range(index.nlevels)]
    within = ["learner", "phase"][: len(levels)]
    everyone = pd.concat(frames)
    if everyone.index.is_unique:
        group = [i for i, frame in enumerate(frames) for _ in range(len(frame))]
        return anova(everyone.to_numpy().reshape(-1, *levels), within, group)
    if all(len(frame) == everyone.index.nunique() for frame in frames):
        scores = np.stack([frame.loc[frames[0].index].to_numpy() for frame in frames], axis=-1)
        return anova(scores.reshape(-1, *levels, len(frames)), [*within, "group"])
    return [
        replace(effect, effect=f"{effect.effect} in {name}")
        for name, frame in zip(tables, frames, strict=True)
        for effect in anova(frame.to_numpy().reshape(-1, *levels), within)
    ]
