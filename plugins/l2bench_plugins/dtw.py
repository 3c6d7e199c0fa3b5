"""Dynamic time warping on the raw features: what can be told apart without any learning."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from l2bench_plugins.parts.sequences import Frames, frame_arrays, warped_distance
from l2bench_plugins.parts.tokens import Floats, one_of


class TimeWarping:
    """The mean distance between the frames of two tokens, once they are aligned."""

    takes = "frames"
    needs_labels = False

    def __init__(self, metric: str = "cosine") -> None:
        one_of("metric", metric, "cosine", "euclidean")
        self.metric = metric

    def fit(self, X: object, y: object = None, sample_weight: object = None) -> Self:
        return self

    def dissimilarity(self, A: Iterable[ArrayLike], B: Iterable[ArrayLike]) -> Floats:
        first = frame_arrays(A)
        pairs = zip(first, frame_arrays(B, first[0].shape[1]), strict=True)
        is_cosine = self.metric == "cosine"
        return np.array(
            [warped_distance(self._points(a), self._points(b), is_cosine) for a, b in pairs]
        )

    def _points(self, frames: Frames) -> Floats:
        """At a length of root 1/2, the squared distance is 1 - cosine. Zeros stay as they are."""
        points = frames.astype(np.float64)
        if self.metric == "cosine":
            points /= np.maximum(np.sqrt(2) * np.linalg.norm(points, axis=1, keepdims=True), 1e-300)
        return points
