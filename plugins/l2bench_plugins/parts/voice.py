"""How a listener takes an unfamiliar talker's cues, relative to the exposure."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from l2bench._kernels.tally import rescaled
from l2bench_plugins.parts.tokens import Floats, cue_array


@dataclass(frozen=True)
class Voice:
    centre: Floats
    within: Floats  # each cue's SD within categories
    overall: Floats  # and over all tokens

    @classmethod
    def of(cls, total: Floats, mean: Floats, variance: Floats) -> Self:
        share = total / total.sum()
        centre, within = share @ mean, share @ variance
        return cls(centre, np.sqrt(within), np.sqrt(within + share @ (mean - centre) ** 2))

    def heard(self, X: ArrayLike, shift: ArrayLike, gain: ArrayLike) -> Floats:
        """In SDs within categories, from the centre. The shift is in overall SDs."""
        x = cue_array(X, len(self.centre))
        origin = self.centre + self.overall * np.asarray(shift)
        return rescaled(x, origin, self.within / np.asarray(gain))
