"""Kohonen's self-organising map."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from l2bench._kernels import som
from l2bench._kernels.parzen import summary
from l2bench._kernels.tally import extent, rescaled
from l2bench_plugins.parts.landscape import Landscape, scott
from l2bench_plugins.parts.peaks import PeakListener
from l2bench_plugins.parts.tokens import Floats, cue_array, one_of, positive

MIN_STEPS, MAX_SIDE = 2000, 200


class KohonenMap(PeakListener):
    """A square map with a Gaussian neighbourhood. Its clusters are the peaks of its nodes' density.

    While it is first trained, the radius shrinks from a quarter of the map to `radius`, and the
    rate from 0.5 to `rate`. Later tokens are learned at those last values.
    """

    def __init__(
        self,
        mode: str = "sequential",
        size: int = 12,
        epochs: int | None = None,
        radius: float = 1.0,
        rate: float = 0.05,
        prominence: float = 0.02,
        noise: float = 0.25,
    ) -> None:
        super().__init__(noise, prominence, "absolute", False)
        one_of("mode", mode, "sequential", "batch")
        positive("size", size, whole=True)
        positive("epochs", 1 if epochs is None else epochs, whole=True)
        positive("radius", radius)
        positive("rate", rate)
        if not 2 <= size <= MAX_SIDE or rate > 1:
            raise ValueError(f"size must be from 2 to {MAX_SIDE}, and rate at most 1")
        self.mode, self.size, self.epochs, self.radius, self.rate = mode, size, epochs, radius, rate

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        x = self._first(X)
        x, wide = rescaled(x, 0 * self._unit, self._unit), max(self.size / 4, self.radius)
        self._nodes = self._plane(x)
        if self.mode == "batch":
            self._batch(x, np.geomspace(wide, self.radius, self.epochs or 10))
        else:
            steps = len(x) * (self.epochs or -(-MIN_STEPS // len(x)))
            radius, rate = np.linspace(wide, self.radius, steps), np.linspace(0.5, self.rate, steps)
            self._nodes = som.train(self._nodes, x, radius, rate)
        return self

    def _plane(self, x: Floats) -> Floats:
        """Nodes spread over the two principal components, so that no seed is needed."""
        gaps = rescaled(x, mean := summary(x)[2], np.ones(x.shape[1]))
        variances, directions = np.linalg.eigh(gaps.T @ gaps / len(x))
        axes = (directions * np.sqrt(variances.clip(0))).T[::-1]
        line = np.linspace(-1, 1, self.size)[:, None]
        across = axes[1] if len(axes) > 1 else axes[0] / self.size
        nodes: Floats = mean + (line * axes[0])[:, None] + line * across
        return nodes

    def _batch(self, x: Floats, radii: Floats) -> None:
        """Each node becomes the mean of the tokens won by its neighbourhood."""
        side, columns = np.arange(self.size), [None, *np.ascontiguousarray(x.T)]
        for radius in radii:
            winner = som.winners(self._nodes, x)
            sums = np.array([np.bincount(winner, column, self.size**2) for column in columns])
            near = np.exp(-0.5 * ((side[:, None] - side) / radius) ** 2)
            count, *totals = near @ sums.reshape(-1, self.size, self.size) @ near
            reached = count > 1e-200
            self._nodes = self._nodes.copy()
            self._nodes[reached] = np.stack(totals, axis=-1)[reached] / count[reached, None]

    def _learn(self, x: Floats) -> None:
        if self.mode == "batch":
            self._batch(x / self._unit, np.full(self.epochs or 10, self.radius))
        else:
            self._tune(x, history=False)

    def _tune(self, x: Floats, history: bool) -> Floats:
        steady = np.full(len(x), float(self.radius)), np.full(len(x), float(self.rate))
        maps = som.train(self._nodes, x / self._unit, *steady, history=history)
        self._nodes = maps[-1].copy() if history else maps
        return maps

    def _survey(self) -> Landscape:
        return self._landscapes(self._nodes[None])

    def _follow(self, x: Floats) -> Landscape:
        """A batch map learns only when the batch is complete."""
        if self.mode == "batch":
            return self._survey()
        return self._landscapes(self._tune(x, history=True)[:-1])

    def predict_online(self, X: ArrayLike, y: object, prototypes: ArrayLike) -> Floats:
        distances = super().predict_online(X, y, prototypes)
        if self.mode == "batch":
            self.partial_fit(X)
        return distances

    def _landscapes(self, maps: Floats) -> Landscape:
        nodes = maps.reshape(len(maps), -1, len(self._unit)) * self._unit
        return Landscape.survey(
            ((one, np.ones(len(one))) for one in nodes),
            scott(nodes.var(axis=1), nodes.shape[1], nodes[0, 0]),
            extent(nodes.reshape(-1, len(self._unit))),
            self.prominence,
        )

    @property
    def nodes_(self) -> Floats:
        """Rows x columns x cues."""
        return self._nodes * self._unit

    @property
    def u_matrix_(self) -> Floats:
        """Each node's mean distance to its four neighbours, in SDs of the exposure."""
        padded = np.pad(self._nodes, [(1, 1), (1, 1), (0, 0)], constant_values=np.nan)
        around = [padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]]
        return np.asarray(np.nanmean(np.linalg.norm(np.array(around) - self._nodes, axis=-1), 0))

    def quantise(self, X: ArrayLike) -> Floats:
        """Each sound's nearest node."""
        winner = som.winners(self._nodes, cue_array(X, len(self._unit)) / self._unit)
        return self.nodes_.reshape(self.size**2, -1)[winner]
