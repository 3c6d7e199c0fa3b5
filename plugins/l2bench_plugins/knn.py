"""Memory-based learning: the nearest remembered tokens vote."""

from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from l2bench._kernels.neighbours import votes
from l2bench._kernels.tally import extent, rescaled
from l2bench_plugins.parts.tokens import Floats, cue_array, one_of, positive, tally


class NearestNeighbours:
    """k nearest neighbours, on cues scaled to their training range.

    Votes weigh 1 / distance², or all the same. Tokens tied at the k-th distance share that place,
    and tokens at distance 0 take all the weight, so the order of the tokens never matters.
    """

    def __init__(self, k: int | Literal["all"] = 3, weights: str = "distance") -> None:
        if k != "all":
            positive("k", k, whole=True)
        one_of("weights", weights, "distance", "uniform")
        self.k, self.weights = k, weights

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        self._tokens = tally(X, y, sample_weight)
        self._low, high = extent(self._tokens.x)
        # A constant cue has no range to scale by, and is ignored.
        self._range = np.where(high > self._low, high - self._low, np.inf)
        self._points = rescaled(self._tokens.x, self._low, self._range)
        self.classes_ = self._tokens.classes
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        tokens, queries = (
            self._tokens,
            rescaled(cue_array(X, len(self._low)), self._low, self._range),
        )
        k = np.inf if self.k == "all" else self.k
        return votes(
            self._points,
            tokens.category,
            tokens.weight,
            len(self.classes_),
            queries,
            k,
            self.weights == "distance",
        )
