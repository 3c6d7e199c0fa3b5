"""One Parzen density for each label."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from l2bench._kernels.parzen import log_density
from l2bench_plugins.parts.categories import by_category, gaussians, scatters
from l2bench_plugins.parts.tokens import Floats, cue_array, log_softmax, positive, tally


class Parzen:
    """A Gaussian kernel has its category's covariance, times the square of `bandwidth`; by default
    Scott's factor. A category with a singular covariance uses its variances alone."""

    max_cues = 100

    def __init__(self, bandwidth: float | None = None) -> None:
        if bandwidth is not None:
            positive("bandwidth", bandwidth)
        self.bandwidth = bandwidth

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        tokens = tally(X, y, sample_weight)
        self.classes_, cues = tokens.classes, tokens.x.shape[1]
        total, self._mean, variance = gaussians(tokens)
        sd = np.sqrt(variance)
        relative = scatters(tokens, self._mean) / (sd[:, :, None] * sd[:, None])
        relative /= np.maximum(total - 1, total / 2)[:, None, None]
        relative[np.linalg.eigvalsh(relative)[:, 0] < 1e-9] = np.eye(cues)
        factor = self.bandwidth or total[:, None, None] ** (-1 / (cues + 4))
        root = np.linalg.cholesky(relative) * sd[:, :, None] * factor
        self._whitening = np.linalg.inv(root).mT
        self._bias = np.log(total / total.sum()) - np.linalg.slogdet(root)[1]
        self._tokens = by_category(tokens)
        return self

    def _log_joint(self, X: ArrayLike) -> Floats:
        queries = cue_array(X, self._mean.shape[1])
        parts = zip(self._tokens, self._mean, self._whitening, strict=True)
        densities = [
            log_density((x - mean) @ whiten, weight, (queries - mean) @ whiten)
            for (x, weight), mean, whiten in parts
        ]
        joint: Floats = np.column_stack(densities) + self._bias
        return joint

    def score_samples(self, X: ArrayLike) -> Floats:
        """The log density of all categories together."""
        density: Floats = np.logaddexp.reduce(self._log_joint(X), axis=1)
        return density

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        return log_softmax(self._log_joint(X))

    def predict_proba(self, X: ArrayLike) -> Floats:
        return np.exp(self.predict_log_proba(X))
