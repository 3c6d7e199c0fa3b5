"""Naive Bayes: each cue is independent evidence."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from l2bench._kernels.gaussians import log_posteriors
from l2bench_plugins.parts.categories import gaussians
from l2bench_plugins.parts.steps import Steps
from l2bench_plugins.parts.tokens import (
    Codes,
    Floats,
    Tally,
    cue_array,
    log_softmax,
    one_of,
    positive,
    tally,
)


class NaiveBayes:
    """Smoothed relative frequencies per step on gridded cues; Gaussians on continuous ones."""

    def __init__(self, density: str = "auto", smoothing: float = 1.0) -> None:
        one_of("density", density, "auto", "steps", "gaussian")
        positive("smoothing", smoothing)
        self.density, self.smoothing = density, smoothing

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        tokens = tally(X, y, sample_weight)
        self.classes_, self._cues = tokens.classes, tokens.x.shape[1]
        self.steps_ = (
            None
            if self.density == "gaussian"
            else Steps.grid(tokens, forced=self.density == "steps")
        )
        if self.steps_:
            self._count(tokens, self.steps_)
        else:
            self._estimate(tokens)
        return self

    def _count(self, tokens: Tally, steps: Steps) -> None:
        size, sizes = len(tokens.classes), np.array(steps.sizes)
        cells = steps.rows(tokens.x) * size + tokens.category[:, None]
        counts = np.bincount(cells.ravel(), tokens.weight.repeat(self._cues), sizes.sum() * size)
        total = np.bincount(tokens.category, tokens.weight)
        denominator = total + self.smoothing * sizes.repeat(sizes)[:, None]
        self._log_frequency = np.log((counts.reshape(-1, size) + self.smoothing) / denominator)
        self._bias = np.log(total)

    def _estimate(self, tokens: Tally) -> None:
        total, self._mean, variance = gaussians(tokens)
        self._precision = 1 / variance
        self._bias = np.log(total) - np.log(variance).sum(axis=1) / 2

    def _of_rows(self, rows: Codes) -> Floats:
        return log_softmax(
            sum(self._log_frequency.take(cue, axis=0) for cue in rows.T) + self._bias
        )

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        x = cue_array(X, self._cues)
        if self.steps_:
            return self.steps_.log_predict(x, self._of_rows)
        return log_posteriors(x, self._mean, self._precision, self._bias)

    def predict_proba(self, X: ArrayLike) -> Floats:
        return np.exp(self.predict_log_proba(X))
