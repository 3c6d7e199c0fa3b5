"""Intervals from resampling listeners or items."""

import numpy as np
from scipy.special import ndtr, stdtrit

from l2bench.arrays import Floats

RESAMPLES = 2000
MIN_UNITS = 5
# Beyond this many units, random pools of them are resampled instead, which costs less.
MAX_UNITS = 1000


def resampled_totals(terms: Floats, seed: int) -> Floats:
    """Resamples x columns: the totals of units x columns terms over resampled units."""
    rng = np.random.default_rng(seed)
    if len(terms) > MAX_UNITS:
        starts = np.linspace(0, len(terms), MAX_UNITS, endpoint=False).astype(int)
        terms = np.add.reduceat(rng.permutation(terms), starts)
    n = len(terms)
    drawn = rng.integers(n, size=(RESAMPLES, n)) + n * np.arange(RESAMPLES)[:, None]
    times = np.bincount(drawn.ravel(), minlength=RESAMPLES * n).reshape(RESAMPLES, n)
    totals: Floats = times.astype(np.float64) @ terms
    return totals


def interval(values: Floats, units: int) -> tuple[float, float]:
    """95%, with the percentiles widened for few units as a t interval is (Hesterberg 2015)."""
    if units < MIN_UNITS:
        return np.nan, np.nan
    tail = ndtr(np.sqrt(units / (units - 1)) * stdtrit(units - 1, 0.025))
    low, high = np.quantile(values, [tail, 1 - tail], method="closest_observation")
    return float(low), float(high)
