"""The parameters of hidden Markov states, and their re-estimation from expected counts."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from l2bench._kernels.markov import States
from l2bench_plugins.parts.tokens import Floats

LEAST_WEIGHT = 1e-5
STAY = (0.01, 0.99)


@dataclass(frozen=True)
class Counts:
    moments: Floats  # per Gaussian: its frames, their sums, and their sums of squares
    visits: Floats  # per state

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.moments + other.moments, self.visits + other.visits)

    @property
    def frames(self) -> Floats:
        return self.moments[:, 0]


@dataclass(frozen=True)
class Mixtures:
    """A row for each Gaussian, in the order of their states; `stay` has one for each state."""

    state: NDArray[np.intp]
    weight: Floats
    mean: Floats
    variance: Floats
    stay: Floats

    @classmethod
    def flat(cls, states: int, mean: Floats, variance: Floats) -> Self:
        means, variances = np.tile(mean, (states, 1)), np.tile(variance, (states, 1))
        return cls(np.arange(states), np.ones(states), means, variances, np.full(states, 0.6))

    def __add__(self, more: "Mixtures") -> "Mixtures":
        more = replace(more, state=more.state + len(self.stay))
        return Mixtures(
            *(np.concatenate([getattr(m, k) for m in (self, more)]) for k in vars(more))
        )

    def packed(self) -> States:
        return States(self.state, self.weight, self.mean, self.variance, self.stay)

    def per_state(self, values: Floats) -> Floats:
        return np.bincount(self.state, values).astype(np.float64)

    def as_counts(self, frames: Floats) -> Counts:
        """What this many frames a state would have given, to arrive at these parameters."""
        one = np.column_stack([np.ones(len(self.state)), self.mean, self.variance + self.mean**2])
        return Counts(one * (frames[self.state] * self.weight)[:, None], frames * (1 - self.stay))

    def reestimated(self, counts: Counts, floor: Floats) -> Self:
        """The most likely parameters within the floors. What has no counts stays as it is."""
        counts += self.as_counts(np.full(len(self.stay), 1e-9))
        frames = self.per_state(counts.frames)
        weight = np.maximum(counts.frames / frames[self.state], LEAST_WEIGHT)
        mean, square = np.hsplit(counts.moments[:, 1:] / counts.moments[:, :1], 2)
        return replace(
            self,
            weight=weight / self.per_state(weight)[self.state],
            mean=mean,
            variance=np.maximum(square - mean**2, floor),
            stay=np.clip(1 - counts.visits / frames, *STAY),
        )

    def splittable(self, frames: Floats, fewest: float, most: int) -> NDArray[np.bool_]:
        """The Gaussians with enough frames for two, heaviest first while their state has room."""
        rank = np.empty(len(frames), np.intp)
        rank[np.lexsort((-frames, self.state))] = np.arange(len(frames))
        rank -= np.searchsorted(self.state, self.state)
        return (frames >= fewest) & (rank < most - np.bincount(self.state)[self.state])

    def split(self, which: NDArray[np.bool_]) -> Self:
        """Each becomes two of half the weight, 0.2 standard deviations to either side, as in HTK."""
        source = np.repeat(np.arange(len(which)), 1 + which)
        side = np.where(np.diff(source, prepend=-1), 0.2, -0.2) * which[source]
        variance = self.variance[source]
        return replace(
            self,
            state=self.state[source],
            weight=(self.weight / (1 + which))[source],
            mean=self.mean[source] + side[:, None] * np.sqrt(variance),
            variance=variance,
        )
