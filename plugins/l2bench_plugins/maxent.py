"""Maximum entropy grammar on the cue constraints of Stochastic OT."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from l2bench import Tunable
from l2bench._kernels.tally import distinct
from l2bench_plugins.parts.steps import Steps
from l2bench_plugins.parts.tokens import (
    Codes,
    Floats,
    cue_array,
    finite,
    log_softmax,
    positive,
    tally,
)


class MaxEnt:
    """A candidate's probability falls exponentially with the weights of the constraints that it
    violates. `weights_`, steps x categories, maximise the exposure's likelihood under a Gaussian
    prior with SD `sigma`. In perception, each cue's constraints count `attention` times."""

    response_bias = True
    tunable: ClassVar = {"attention": Tunable(0.02, 20, 1, per_cue=True)}

    def __init__(self, bins: int = 10, sigma: float = 1.0, attention: ArrayLike = 1.0) -> None:
        positive("sigma", sigma)
        finite(attention=attention)
        Steps.check(bins)
        self.bins, self.sigma, self.attention = bins, sigma, attention

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        from scipy.optimize import minimize
        from scipy.sparse import csr_array

        tokens = tally(X, y, sample_weight)
        self.classes_ = tokens.classes
        self.steps_ = Steps.grid(tokens) or Steps.bins(tokens, self.bins)
        rows, shape = self.steps_.rows(tokens.x), (sum(self.steps_.sizes), len(self.classes_))
        tableau, first = distinct(rows)
        counts = np.zeros((len(first), shape[1]))
        np.add.at(counts, (tableau, tokens.category), tokens.weight)
        used, total = rows[first].ravel(), counts.sum(axis=1, keepdims=True)
        starts = np.arange(0, len(used) + 1, rows.shape[1])
        marks = csr_array((np.ones(len(used)), used, starts), (len(first), shape[0]))
        by_step = marks.T.tocsr()
        # Searching in units of each weight's rough standard error takes far fewer steps.
        unit = 1 / np.sqrt(np.asarray(by_step @ counts) / 2 + self.sigma**-2)

        def loss(point: Floats) -> tuple[float, Floats]:
            weights = point.reshape(shape) * unit
            log_p = log_softmax(-(marks @ weights))
            slope = by_step @ (counts - total * np.exp(log_p)) + weights / self.sigma**2
            value = np.vdot(weights, weights) / self.sigma**2 / 2 - np.vdot(counts, log_p)
            return float(value), (slope * unit).ravel()

        found = minimize(loss, np.zeros(unit.size), jac=True, method="L-BFGS-B", tol=1e-8)
        self.weights_ = found.x.reshape(shape) * unit
        return self

    def _of_rows(self, rows: Codes) -> Floats:
        attention = np.broadcast_to(self.attention, rows.shape[1]).repeat(self.steps_.sizes)
        harmony = self.weights_ * -attention[:, None]
        return log_softmax(np.sum([harmony.take(cue, axis=0) for cue in rows.T], axis=0))

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        return self.steps_.log_predict(cue_array(X, len(self.steps_.sizes)), self._of_rows)

    def predict_proba(self, X: ArrayLike) -> Floats:
        return np.exp(self.predict_log_proba(X))
