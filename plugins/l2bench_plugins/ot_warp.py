"""Stochastic OT that warps one cue toward its frequent values, without labels."""

from functools import cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from l2bench._kernels.tableaux import Tableaux
from l2bench_plugins.parts.landscape import spread
from l2bench_plugins.parts.tokens import Floats, cue_array, finite, positive

CATEGORY, PERCEIVE, WARP, WARP_STEP, BOTTOM = 300.0, 0.0, 410.0, 10.0, -1e9
FREE_STEPS = 3  # of warping, which no constraint stands against
REACH = 3.5  # SDs of the exposure either way, unless the range is given


@cache
def _tableaux(size: int) -> Tableaux:
    """The constraints are *CATEGORY and PERCEIVE of each step, and *WARP by 0, 1, 2... steps.
    The candidates are each step, and nothing."""
    step = np.arange(size)
    marks = np.zeros((size, size + 1, 3 * size), np.int8)
    marks[:, step, step] = marks[step, size, size + step] = 1
    marks[step[:, None], step, 2 * size + abs(step[:, None] - step)] = step[:, None] != step
    return Tableaux(marks)


class WarpingOT:
    """The input counts as the right output. An error lowers *CATEGORY(input), and if nothing was
    perceived raises PERCEIVE(input). No *CATEGORY ever rises: that would unlearn the warping."""

    needs_labels = False
    ordered = incremental = True
    max_cues = 1

    def __init__(
        self,
        steps: int = 41,
        low: float | None = None,
        high: float | None = None,
        noise: float = 2.0,
        plasticity: float = 1.0,
        replications: int = 10_000,
        chews: int = 8,
        random_state: int | None = None,
    ) -> None:
        for name, count in (("steps", steps), ("replications", replications), ("chews", chews)):
            positive(name, count, whole=True)
        positive("noise", noise)
        positive("plasticity", plasticity)
        finite(low=low or 0, high=high or 0)
        if not 2 <= steps <= 200:
            raise ValueError("steps must be from 2 to 200")
        self.steps, self.low, self.high, self.noise = steps, low, high, noise
        self.plasticity, self.replications, self.chews = plasticity, replications, chews
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Goes round the tokens until at least `replications` have been heard."""
        x, size = cue_array(X), self.steps
        if x.shape[1] > 1:
            raise ValueError("this learner takes one cue")
        middle, reach = x.mean(), REACH * spread(x)[0]
        low = middle - reach if self.low is None else self.low
        high = middle + reach if self.high is None else self.high
        if low >= high:
            raise ValueError("low must be below high")
        self.steps_, self._rng = (
            np.linspace(low, high, size),
            np.random.default_rng(self.random_state),
        )
        beyond = np.arange(size) - FREE_STEPS - 1
        warp = np.where(beyond < 0, BOTTOM, WARP + WARP_STEP * beyond)
        self.rankings_ = np.concatenate([np.full(size, CATEGORY), np.full(size, PERCEIVE), warp])
        self._fall, self._rise = np.eye(3)[:2].repeat(size, axis=1) * self.plasticity
        self._learn(np.tile(self._inputs(x), -(-self.replications // len(x))), 1)
        return self

    def partial_fit(self, X: ArrayLike, y: object = None) -> Self:
        """Each token is heard `chews` times."""
        if not hasattr(self, "rankings_"):
            return self.fit(X)
        self._learn(self._inputs(X), self.chews)
        return self

    def _inputs(self, X: ArrayLike) -> NDArray[np.intp]:
        edges = (self.steps_[1:] + self.steps_[:-1]) / 2
        return np.asarray(edges.searchsorted(cue_array(X, 1)[:, 0]))

    def _learn(self, inputs: NDArray[np.intp], chews: int) -> None:
        self.rankings_ = _tableaux(self.steps).learn(
            self.rankings_,
            inputs,
            inputs,
            self._rise,
            self._fall,
            chews,
            self.noise,
            0.0,
            self._rng,
        )

    def _cost(self, given: NDArray[np.intp], output: NDArray[np.intp]) -> Floats:
        """How much higher the output's worst violation ranks than the faithful output's."""
        warp = self.rankings_[2 * self.steps + abs(given - output)]
        cost: Floats = np.maximum(self.rankings_[output], warp) - self.rankings_[given]
        return cost

    def dissimilarity(self, A: ArrayLike, B: ArrayLike) -> Floats:
        """The more optimal B is as an output for A, the smaller. It is not symmetric."""
        return self._cost(self._inputs(A), self._inputs(B))

    def predict_online(self, X: ArrayLike, y: object, prototypes: ArrayLike) -> Floats:
        outputs, costs = self._inputs(prototypes), []
        for given in self._inputs(X)[:, None]:
            costs.append(self._cost(given, outputs))
            self._learn(given, self.chews)
        return np.array(costs)

    def warping(self, draws: int = 500) -> Floats:
        """Inputs x outputs, as shares of noisy evaluations. The last output is "nothing"."""
        tableaux, rng = _tableaux(self.steps), np.random.default_rng(self.random_state)
        wins = [
            tableaux.evaluate(self.rankings_, i, draws, self.noise, rng) for i in range(self.steps)
        ]
        return np.array(wins) / draws
