"""Stochastic Optimality Theory with cue constraints, learned by the Gradual Learning Algorithm."""

from collections.abc import Sequence
from math import ceil
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from l2bench._kernels import gla
from l2bench_plugins.parts.steps import Steps
from l2bench_plugins.parts.tokens import Codes, Floats, Tally, cue_array, positive, tally

INITIAL_RANKING = 100.0


class StochasticOT:
    """One constraint "this step of this cue is not that category" for each step and category.

    Learning is Praat's "Symmetric all": `replications` pairs are drawn at each of `plasticities`
    levels, and each is presented `chews` times. `rankings_` is steps x categories.
    """

    incremental = True

    def __init__(
        self,
        bins: int = 10,
        noise: float = 2.0,
        plasticity: float = 1.0,
        decrement: float = 0.464,
        plasticities: int = 4,
        replications: int = 10_000,
        chews: int = 1,
        plasticity_noise: float = 0.1,
        random_state: int | None = None,
    ) -> None:
        for name, count in (("plasticities", plasticities), ("chews", chews)):
            positive(name, count, whole=True)
        for name, size in (("noise", noise), ("plasticity", plasticity), ("decrement", decrement)):
            positive(name, size)
        positive("replications", replications, whole=True, or_zero=True)
        positive("plasticity_noise", plasticity_noise, or_zero=True)
        Steps.check(bins)
        self.bins, self.noise, self.plasticity, self.decrement = bins, noise, plasticity, decrement
        self.plasticities, self.replications, self.chews = plasticities, replications, chews
        self.plasticity_noise, self.random_state = plasticity_noise, random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        tokens = tally(X, y, sample_weight)
        self.classes_ = tokens.classes
        self.steps_ = Steps.grid(tokens) or Steps.bins(tokens, self.bins)
        self._heard = 0.0
        self._rng = np.random.default_rng(self.random_state)
        self.rankings_ = np.full((sum(self.steps_.sizes), len(self.classes_)), INITIAL_RANKING)
        return self._learn(tokens, tokens.category)

    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Goes on learning. New categories and grid steps get new constraints; bins stay as they are.

        The new tokens get the share of `replications` that they are of all tokens heard.
        """
        if not hasattr(self, "rankings_"):
            return self.fit(X, y, sample_weight)
        tokens = tally(cue_array(X, len(self.steps_.sizes)), y, sample_weight)
        steps, rows = self.steps_.extended(tokens)
        classes = np.union1d(self.classes_, tokens.classes)
        rankings = np.full((sum(steps.sizes), len(classes)), INITIAL_RANKING)
        rankings[rows[:, None], classes.searchsorted(self.classes_)] = self.rankings_
        self.steps_, self.classes_, self.rankings_ = steps, classes, rankings
        return self._learn(
            tokens, classes.searchsorted(tokens.classes).astype(np.int32)[tokens.category]
        )

    def _learn(self, tokens: Tally, outputs: Codes) -> Self:
        self._heard += tokens.weight.sum()
        self.rankings_ = gla.learn(
            self.rankings_,
            self.steps_.rows(tokens.x),
            outputs,
            tokens.weight,
            [self.plasticity * self.decrement**level for level in range(self.plasticities)],
            ceil(self.replications * (tokens.weight.sum() / self._heard)),
            self.chews,
            self.noise,
            self.plasticity_noise,
            self._rng,
        )
        return self

    def _of_rows(self, rows: Codes) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(gla.probabilities(self.rankings_, rows, self.noise))

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        """By quadrature, so without sampling noise."""
        return self.steps_.log_predict(cue_array(X, len(self.steps_.sizes)), self._of_rows)

    def predict_proba(self, X: ArrayLike) -> Floats:
        return np.exp(self.predict_log_proba(X))

    def constraints(self, cues: Sequence[str]) -> list[tuple[str, float]]:
        """Each constraint's name and ranking."""
        names = [
            f"{cue} {centre:.6g} is not /{category}/"
            for cue, centres in zip(cues, self.steps_.centres, strict=True)
            for centre in centres
            for category in self.classes_
        ]
        return list(zip(names, self.rankings_.ravel().tolist(), strict=True))

    def tableaux(self, X: ArrayLike) -> list[list[NDArray[np.int8]]]:
        """Each sound's violations, candidates x constraints; two such if it is halfway on a grid."""
        x, steps = cue_array(X, len(self.steps_.sizes)), self.steps_
        ways = np.stack([steps.rows(x, lean=-1 if steps.is_grid else 1), steps.rows(x)], axis=1)
        step, own = np.arange(len(self.rankings_)), np.eye(len(self.classes_), dtype=np.int8)
        return [[np.kron(np.isin(step, rows), own) for rows in np.unique(w, axis=0)] for w in ways]

    def sample_counts(self, X: ArrayLike, draws: int) -> NDArray[np.int64]:
        """How often each category wins in noisy evaluations, like Praat's output distributions."""
        rows = self.steps_.rows(cue_array(X, len(self.steps_.sizes)))
        return gla.evaluate(self.rankings_, rows, draws, self.noise, self._rng)
