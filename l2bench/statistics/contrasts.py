"""Paired contrasts that count the noise of simulation, and Holm's correction."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from l2bench.arrays import Floats

ALPHA = 0.05
# Scores closer than this differ by the fitter's tolerance alone.
NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class Contrast:
    difference: float
    low: float
    high: float
    t: float
    df: float
    p: float


def paired(differences: Floats, jackknife: Floats | None = None) -> Contrast:
    """A t test over units. `jackknife` is their mean without each simulated listener in turn."""
    n, mean = len(differences), float(differences.mean())
    if n < 2:
        return Contrast(mean, *[np.nan] * 5)
    variance, df = np.array([differences.var(ddof=1) / n]), np.array([n - 1])
    if jackknife is not None:
        size = len(jackknife)
        variance, df = np.append(variance, (size - 1) * jackknife.var()), np.append(df, size - 1)
    error = float(np.sqrt(variance.sum()))
    if error < NEGLIGIBLE:
        error, freedom = NEGLIGIBLE, n - 1.0
    else:
        freedom = float(error**4 / (variance**2 / df).sum())  # Satterthwaite
    t, reach = mean / error, float(stdtrit(freedom, 1 - ALPHA / 2)) * error
    return Contrast(
        mean, mean - reach, mean + reach, t, freedom, float(2 * stdtr(freedom, -abs(t)))
    )


def holm(p: Floats) -> Floats:
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
