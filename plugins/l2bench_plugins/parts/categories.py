"""The means and spreads of labelled categories, also where a category has too few tokens."""

import numpy as np

from l2bench._kernels.tally import moments
from l2bench_plugins.parts.tokens import Floats, Tally


def gaussians(tokens: Tally) -> tuple[Floats, Floats, Floats]:
    """Each category's weight, means and variances.

    A category that does not vary in a cue, as with one token, borrows the others' mean variance;
    if none varies, a hundredth of the variance between them.
    """
    total, mean, variance = moments(tokens.x, tokens.category, tokens.weight, len(tokens.classes))
    if not variance.all():
        pooled = total @ variance / np.maximum(total @ (variance > 0), 1e-300)
        between = np.where(np.ptp(mean, axis=0) > 0, mean.var(axis=0) / 100, 1.0)
        variance = np.where(variance > 0, variance, np.where(pooled > 0, pooled, between))
    return total, mean, variance


def by_category(tokens: Tally) -> list[tuple[Floats, Floats]]:
    """Each category's tokens and their weights."""
    order, ends = np.argsort(tokens.category, kind="stable"), np.bincount(tokens.category).cumsum()
    return [(tokens.x.take(rows, 0), tokens.weight[rows]) for rows in np.split(order, ends[:-1])]


def scatters(tokens: Tally, mean: Floats) -> Floats:
    """Each category's weighted sums of squares and products."""
    pairs = zip(by_category(tokens), mean, strict=True)
    return np.array([(x - centre).T * weight @ (x - centre) for (x, weight), centre in pairs])
