"""The time-driven kernel estimator of Van Balen, Van Leussen & Schuch (2007)."""

from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from l2bench._kernels.parzen import summary
from l2bench._kernels.tally import rescaled
from l2bench_plugins.parts.landscape import Landscape, scott
from l2bench_plugins.parts.peaks import PeakListener
from l2bench_plugins.parts.tokens import Floats, positive


@lru_cache(2)
def _weights(first: int, sizes: range, steepness: float, warp: float) -> tuple[Floats, ...]:
    """For memories of each size, the weights of the tokens from `first` on (0 if not yet heard),
    the sum of their squares, and their sum."""
    weights = np.arange(first + 1.0, sizes[-1] + 1) / np.array(sizes)[:, None]
    np.power(np.minimum(weights, 1, out=weights), warp, out=weights)
    weights -= 0.5
    weights *= -steepness
    np.exp(weights, out=weights)
    weights += 1
    np.reciprocal(weights, out=weights)
    for row, size in zip(weights, sizes, strict=True):
        row[size - first :] = 0
    return weights, np.vecdot(weights, weights), weights.sum(axis=1)


class TDKE(PeakListener):
    """Token i of N weighs sigmoid(r ((i / N)^w - 1/2)). Each peak of the weighted Parzen estimate
    is a category. `bandwidth` is in the cues' units; by default it follows Scott's rule."""

    def __init__(
        self,
        w: float = 70.0,
        r: float = 10.0,
        bandwidth: float | None = None,
        prominence: float = 0.02,
        noise: float = 0.25,
        distance: str = "absolute",
        prior: bool = False,
    ) -> None:
        super().__init__(noise, prominence, distance, prior)
        positive("w", w)
        positive("r", r, or_zero=True)
        if bandwidth is not None:
            positive("bandwidth", bandwidth)
        if r > 200:
            raise ValueError("r must be at most 200")
        self.w, self.r, self.bandwidth = w, r, bandwidth

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        self._memory = self._first(X)
        return self

    def _learn(self, x: Floats) -> None:
        self._memory = np.concatenate([self._memory, x])

    @property
    def weights_(self) -> Floats:
        size = len(self._memory)
        return np.array(_weights(0, range(size, size + 1), self.r, self.w)[0][0])

    @property
    def bandwidth_(self) -> Floats:
        return np.asarray(self._landscape.bandwidth[0])

    def _survey(self) -> Landscape:
        return self._recall(range(len(self._memory), len(self._memory) + 1))

    def _follow(self, x: Floats) -> Landscape:
        self._learn(x)
        return self._recall(range(len(self._memory) - len(x), len(self._memory)))

    def _recall(self, sizes: range) -> Landscape:
        """The memory at each size. Old tokens all weigh the same, to 1e-5, and are summed once."""
        memory, floor = self._memory[: sizes[-1]], 1 / (1 + np.exp(self.r / 2))
        first = int((sizes[0] - 1) * (1e-5 / max(self.r, 1)) ** (1 / self.w))
        weights, squares, sums = _weights(first, sizes, self.r, self.w)
        low, high, centre, variance = summary(memory[: max(first, 1)])
        new, total = rescaled(memory[first:], centre, np.ones(len(centre))), sums + floor * first
        mean = weights @ new / total[:, None]
        square = (weights @ new**2 + floor * first * variance) / total[:, None]
        ends = summary(memory[first:])
        bandwidth = (
            np.full(mean.shape, float(self.bandwidth))
            if self.bandwidth
            else scott(square - mean**2, total**2 / (squares + floor**2 * first), centre)
        )
        return Landscape.survey(
            ((memory[first:], row) for row in weights),
            bandwidth,
            (np.minimum(low, ends[0]), np.maximum(high, ends[1])),
            self.prominence,
            (memory[:first], np.broadcast_to(floor, first)),
        )
