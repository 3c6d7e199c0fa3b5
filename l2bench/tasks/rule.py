"""The response rule: P = (1 - lapse) * normalise(p ^ sharpness) + lapse / K, in log space."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from l2bench._kernels.response import powers
from l2bench.arrays import Floats, Ints, log, peak

Rule = Literal["fitted", "matching", "best-guess"]
FIXED_SHARPNESS = {"matching": 1.0, "best-guess": np.inf}


@dataclass(frozen=True)
class Choice:
    """A listener's evidence, ready to be turned into choices at any sharpness.

    Arrays have a column for each sound, which is an item or one of an item's stand-ins.
    """

    evidence: Floats  # log scale, at most 0
    onward: Floats | None  # [sounds x] categories x options, if a mapping follows the choice
    available: Floats  # options x sounds: 0 if not offered, 1/n if n buttons mean the same
    starts: Ints  # each item's first sound

    @classmethod
    def of(cls, evidence: Floats, onward: Floats | None, available: Floats, starts: Ints) -> Self:
        """Takes sounds x categories evidence, and sounds x options availability."""
        leads = available if onward is None else _through(onward.swapaxes(-1, -2), available.T).T
        # Only categories that lead to an option compete, so that no other drowns them in underflow.
        evidence = np.ascontiguousarray(np.where(leads > 0, evidence, -np.inf).T)
        evidence -= peak(evidence, axis=0)
        return cls(evidence, onward, np.ascontiguousarray(available.T), starts)

    @classmethod
    def mapped(
        cls, evidence: Floats, onward: Floats, before: bool, available: Floats, starts: Ints
    ) -> Self:
        """With a mapping before or after the choice. One that only renames costs nothing."""
        if onward.ndim == 2 and _only_renames(onward):
            padded = np.column_stack([evidence, np.full(len(evidence), -np.inf)])
            source = np.vstack([onward, np.ones(onward.shape[1])]).argmax(axis=0)
            return cls.of(padded[:, source], None, available, starts)
        choice = cls.of(evidence, onward, available, starts)
        if before:
            return cls.of(log(_through(onward, powers(choice.evidence))).T, None, available, starts)
        return choice

    def probabilities(self, sharpness: float, bias: Floats | None = None) -> Floats:
        """Items x options, before the lapse. No mass on any option is a guess."""
        if sharpness == np.inf:
            mass = (self.evidence > -1e-9).astype(np.float64)
        else:
            mass = powers(self.evidence, sharpness)
        if self.onward is not None:
            mass = _through(self.onward, mass)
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


def _only_renames(matrix: Floats) -> bool:
    return bool(((matrix == 0) | (matrix == 1)).all() and (matrix.sum(axis=0) <= 1).all())


def _through(matrix: Floats, mass: Floats) -> Floats:
    """Columns of mass through one matrix, or each through its own."""
    result: Floats = matrix.T @ mass if matrix.ndim == 2 else np.einsum("sco,cs->os", matrix, mass)
    return result


def with_lapse(p: Floats, lapse: float, guess: Floats) -> Floats:
    return (1 - lapse) * p + lapse * guess
