"""The response rule: P = (1 - lapse) * normalise(p ^ sharpness) + lapse / K, in log space."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from l2bench._kernels.response import powers
from l2bench.arrays import Floats, Ints, peak

Rule = Literal["fitted", "matching", "best-guess"]
FIXED_SHARPNESS = {"matching": 1.0, "best-guess": np.inf}


@dataclass(frozen=True)
class Choice:
    """A listener's evidence, ready to be turned into choices at any sharpness.

    Arrays have a column for each sound, which is an item or one of an item's stand-ins.
    """

    evidence: Floats  # log scale, at most 0
    onward: Floats | None  # options x categories, if a mapping follows the choice
    available: Floats  # options x sounds: 0 if not offered, 1/n if n buttons mean the same
    starts: Ints  # each item's first sound

    @classmethod
    def of(cls, evidence: Floats, onward: Floats | None, available: Floats, starts: Ints) -> Self:
        """Takes sounds x categories evidence and a categories x options mapping."""
        # Only categories that lead to an option compete, so that no other drowns them in underflow.
        evidence = np.where(
            (available if onward is None else available @ onward.T) > 0, evidence, -np.inf
        )
        if onward is not None:
            live = np.isfinite(evidence).any(axis=0)
            evidence, onward = evidence[:, live], onward[live].T
        evidence = np.ascontiguousarray(evidence.T)
        if evidence.size:
            evidence -= peak(evidence, axis=0)
        return cls(evidence, onward, np.ascontiguousarray(available.T), starts)

    def probabilities(self, sharpness: float, bias: Floats | None = None) -> Floats:
        """Items x options, before the lapse. No mass on any option is a guess."""
        if sharpness == np.inf:
            mass = (self.evidence > -1e-9).astype(np.float64)
        else:
            mass = powers(self.evidence, sharpness)
        if self.onward is not None:
            mass = self.onward @ mass
        mass *= self.available
        if bias is not None:
            mass *= np.exp(bias)[:, None]
        total = mass.sum(axis=0)
        if not total.all():
            mass[:, total == 0] = self.available[:, total == 0] > 0
            total = mass.sum(axis=0)
        mass /= total
        if len(self.starts) < mass.shape[1]:
            mass = np.add.reduceat(mass, self.starts, axis=1)
            mass /= mass.sum(axis=0)
        return mass.T


def with_lapse(p: Floats, lapse: float, guess: Floats) -> Floats:
    return (1 - lapse) * p + lapse * guess
