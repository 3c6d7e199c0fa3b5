"""Tokens of speech, as a learner hears them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from l2bench.arrays import Bools, Floats, Ints, Labels, Sounds


@dataclass(frozen=True)
class Tokens:
    x: Sounds
    label: Labels  # "" for a token without one
    count: Floats

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        return type(self)(self.x[rows], self.label[rows], self.count[rows])

    def recounted(self, count: Floats) -> Self:
        return replace(self, count=count)[count > 0]

    @classmethod
    def join(cls, parts: Sequence["Tokens"]) -> Self:
        columns = zip(*((part.x, part.label, part.count) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def thinned(self, fraction: float, rng: np.random.Generator) -> Self:
        """That fraction of each category. With one seed, a larger fraction includes a smaller."""
        if fraction == 1:
            return self
        _, category, size = np.unique(self.label, return_inverse=True, return_counts=True)
        rank = np.empty(len(self))
        rank[np.lexsort((rng.random(len(self)), category))] = np.arange(len(self))
        rank += (rng.random(len(size)) - (np.cumsum(size) - size))[category]
        return self.recounted(np.floor(self.count * fraction + rank / size[category]))
