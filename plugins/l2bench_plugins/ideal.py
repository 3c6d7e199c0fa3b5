"""The ideal observer, who also adapts."""

from copy import copy
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from l2bench import Tunable
from l2bench._kernels.beliefs import IGNORED, UNLABELLED, Beliefs
from l2bench_plugins.parts.categories import gaussians, scatters
from l2bench_plugins.parts.tokens import Codes, Floats, cue_array, finite, labelled, positive, tally
from l2bench_plugins.parts.voice import Voice


class IdealObserver:
    """Bayes' rule over Gaussian categories with heavy tails, heard through perceptual noise.

    The exposure is its prior. Later tokens revise their own category, or without a label each
    category in proportion to its posterior.
    """

    incremental = uses_unlabelled = response_bias = True
    max_cues = 100
    tunable: ClassVar = {
        "tails": Tunable(1, 200, 10),
        "mean_strength": Tunable(1, 10_000, 100, in_training=True),
        "spread_strength": Tunable(1, 10_000, 100, in_training=True),
        "noise": Tunable(0.02, 10, 0.5, per_cue=True),
        "shift": Tunable(-2, 2, 0, per_cue=True),
        "gain": Tunable(0.05, 20, 1, per_cue=True),
        "pooling": Tunable(0, 1, 0.3),
    }

    def __init__(
        self,
        noise: ArrayLike = 0.0,
        tails: float = 1e6,
        shift: ArrayLike = 0.0,
        gain: ArrayLike = 1.0,
        pooling: float = 0.0,
        mean_strength: float = 100.0,
        spread_strength: float = 100.0,
    ) -> None:
        finite(noise=noise, shift=shift, gain=gain)
        positive("gain", float(np.min(gain)))
        positive("tails", tails)
        positive("mean_strength", mean_strength)
        positive("spread_strength", spread_strength)
        positive("pooling", pooling, or_zero=True)
        if pooling > 1:
            raise ValueError("pooling must be at most 1")
        self.noise, self.tails, self.shift, self.gain = noise, tails, shift, gain
        self.pooling, self.mean_strength = pooling, mean_strength
        self.spread_strength = spread_strength

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        x, labels, known = cue_array(X), np.asarray(y), labelled(y)
        weight = None if sample_weight is None else np.asarray(sample_weight)[known]
        self._tokens = x[known], labels[known], weight
        self._find_prior()
        return self if known.all() else self.partial_fit(x[~known], labels[~known])

    def _find_prior(self) -> None:
        """A category's covariance counts one token more than it has cues at the pooled one."""
        tokens = tally(*self._tokens)
        self.classes_, cues = tokens.classes, tokens.x.shape[1]
        self._total, mean, variance = gaussians(tokens)
        self._voice = Voice.of(self._total, mean, variance)
        scatter = scatters(tokens, mean) / np.outer(self._voice.within, self._voice.within)
        self._pooled = (scatter.sum(axis=0) + np.eye(cues)) / (self._total.sum() + 1)
        np.fill_diagonal(self._pooled, 1)
        worth = self._total[:, None, None] + cues + 1
        self._covariance = (scatter + (cues + 1) * self._pooled) / worth
        self._mean = self._voice.heard(mean, 0, 1)
        self._revised: tuple[Floats, Floats, Floats, Floats] | None = None

    def partial_fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Tokens that bring a new category are exposure, and join the prior."""
        labels, known = np.asarray(y), labelled(y)
        if not hasattr(self, "classes_"):
            return self.fit(X, y)
        if set(labels[known].tolist()) - set(self.classes_.tolist()):
            x, old, weight = self._tokens
            weight = None if weight is None else np.append(weight, np.ones(len(labels)))
            x = np.vstack([x, cue_array(X, x.shape[1])])
            return self.fit(x, np.concatenate([old, labels]), weight)
        self.predict_online(X, y)
        return self

    def predict_online(self, X: ArrayLike, y: ArrayLike) -> Floats:
        labels: NDArray[Any] = np.asarray(y)
        known, category = labelled(y), np.full(len(labels), UNLABELLED, np.int32)
        if known.any():
            place = {name: i for i, name in enumerate(self.classes_.tolist())}
            category[known] = [place.get(name, UNLABELLED) for name in labels[known].tolist()]
        mean, covariance, kappa, nu = self._state()
        self._revised = mean.copy(), covariance.copy(), kappa.copy(), nu.copy()
        return np.exp(self._follow(X, category))

    def __deepcopy__(self, memo: object) -> Self:
        """Learning replaces arrays and never changes them, so each human's copy can share them."""
        return copy(self)

    def _state(self) -> tuple[Floats, Floats, Floats, Floats]:
        """A belief is worth no more than the tokens that it rests on."""
        return self._revised or (
            self._mean,
            self._covariance + self.pooling * (self._pooled - self._covariance),
            np.minimum(self._total, self.mean_strength),
            np.minimum(self._total, self.spread_strength),
        )

    def _follow(self, X: ArrayLike, category: Codes) -> Floats:
        noise = np.square(self.noise) * np.square(self.gain) + np.zeros(self._mean.shape[1])
        beliefs = Beliefs(*self._state(), np.log(self._total), noise, self.tails)
        return beliefs.follow(self._voice.heard(X, self.shift, self.gain), category)

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        return self._follow(X, np.full(len(np.asarray(X)), IGNORED, np.int32))

    def predict_proba(self, X: ArrayLike) -> Floats:
        return np.exp(self.predict_log_proba(X))
