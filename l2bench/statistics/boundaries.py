"""Where on a continuum one response gives way to the other."""

import numpy as np
import pandas as pd
from scipy.special import expit

from l2bench.arrays import Floats

PLACE = ["study", "group", "condition", "phase"]


def crossover(x: Floats, yes: Floats, n: Floats) -> float:
    """The 50% point of a logistic regression; NaN if it lies outside the continuum."""
    if not np.ptp(x):
        return np.nan
    design, beta = np.column_stack([np.ones(len(x)), (x - x.mean()) / x.std()]), np.zeros(2)
    ridge = 1e-9 * n.sum()  # keeps the slope finite where the responses separate perfectly
    for _ in range(50):
        p = expit(design @ beta)
        information = design.T * (n * p * (1 - p)) @ design + ridge * np.eye(2)
        beta += (step := np.linalg.solve(information, design.T @ (yes - n * p) - ridge * beta))
        if np.abs(step).max() < 1e-9:
            break
    point = x.mean() - x.std() * beta[0] / (beta[1] or np.nan)
    return float(point) if x.min() <= point <= x.max() else np.nan


def boundaries(shares: pd.DataFrame, cue: str) -> pd.DataFrame:
    """From rows of `predictions` with two responses: the listeners' and each learner's boundary.

    A learner's is fitted to the responses that it expects on the same trials.
    """
    n = shares.groupby([*PLACE, "learner", "stimulus"], observed=True)["count"].transform("sum")
    first, found = shares.assign(n=n)[shares["response"] == shares["response"].iloc[0]], []
    for key, rows in first.groupby([*PLACE, "learner"], observed=True, sort=False):
        x, total = rows[cue].to_numpy(), rows["n"].to_numpy(float)
        observed, predicted = (
            crossover(x, rows[column].to_numpy() * total, total)
            for column in ("observed", "predicted")
        )
        found.append([*key, cue, observed, predicted, predicted - observed])
    return pd.DataFrame(found, columns=[*PLACE, "learner", "cue", "observed", "predicted", "error"])
