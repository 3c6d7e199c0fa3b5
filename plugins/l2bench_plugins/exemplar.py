"""The generalised context model: a category is as likely as its exemplars are similar."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from l2bench import Tunable
from l2bench._kernels.parzen import log_density
from l2bench_plugins.parts.categories import by_category, gaussians
from l2bench_plugins.parts.tokens import Floats, finite, log_softmax, one_of, positive, tally
from l2bench_plugins.parts.voice import Voice


class Exemplars:
    """Similarity is exp(-d) or exp(-d²/2), where d is the Euclidean distance after each cue, in
    SDs within categories, is multiplied by its `attention`."""

    response_bias = True
    tunable: ClassVar = {
        "attention": Tunable(0.02, 20, 1, per_cue=True),
        "shift": Tunable(-2, 2, 0, per_cue=True),
        "gain": Tunable(0.05, 20, 1, per_cue=True),
    }

    def __init__(
        self,
        similarity: str = "exponential",
        attention: ArrayLike = 1.0,
        shift: ArrayLike = 0.0,
        gain: ArrayLike = 1.0,
    ) -> None:
        one_of("similarity", similarity, "gaussian", "exponential")
        finite(attention=attention, shift=shift, gain=gain)
        positive("gain", float(np.min(gain)))
        self.similarity, self.attention, self.shift, self.gain = similarity, attention, shift, gain

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        tokens = tally(X, y, sample_weight)
        self.classes_, self._voice = tokens.classes, Voice.of(*gaussians(tokens))
        self._exemplars = [(self._voice.heard(x, 0, 1), w) for x, w in by_category(tokens)]
        return self

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        exponential = self.similarity == "exponential"
        scale = np.divide(self.attention, self.gain)
        heard = self._voice.heard(X, self.shift, self.gain) * scale
        sums = [
            log_density(x * scale, w, heard, exponential) + np.log(w.sum())
            for x, w in self._exemplars
        ]
        return log_softmax(np.column_stack(sums))

    def predict_proba(self, X: ArrayLike) -> Floats:
        return np.exp(self.predict_log_proba(X))
