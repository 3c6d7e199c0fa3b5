"""Rank correlation, without the import time of scipy.stats."""

import numpy as np
import pandas as pd
from scipy.special import stdtr

from l2bench.arrays import Floats


def spearman(a: Floats, b: Floats) -> tuple[float, float]:
    """Rho and its two-sided p; NaN if there are under three pairs, or one side does not vary."""
    ranks = pd.DataFrame({"a": a, "b": b}).dropna().round(12).rank()
    if len(ranks) < 3 or (ranks.nunique() < 2).any():
        return np.nan, np.nan
    rho, df = float(ranks["a"].corr(ranks["b"])), len(ranks) - 2
    return rho, float(2 * stdtr(df, -abs(rho) * np.sqrt(df / max(1 - rho**2, 1e-300))))
