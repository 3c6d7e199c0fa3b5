"""Tokens of speech, as a learner hears them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from l2bench.arrays import Bools, Floats, Ints, Labels, Sounds


@dataclass(frozen=True)
class Tokens:
    x: Sounds
    label: Labels  # "" for a token without one
    count: Floats
    phones: Labels | None = None  # each token's transcript, separated by spaces

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        phones = None if self.phones is None else self.phones[rows]
        return type(self)(self.x[rows], self.label[rows], self.count[rows], phones)

    def recounted(self, count: Floats) -> Self:
        return replace(self, count=count)[count > 0]

    @classmethod
    def join(cls, parts: Sequence["Tokens"]) -> Self:
        columns = zip(*((part.x, part.label, part.count) for part in parts), strict=True)
        x, label, count = map(np.concatenate, columns)
        if all(part.phones is None for part in parts):
            return cls(x, label, count)
        phones = [part.label if part.phones is None else part.phones for part in parts]
        return cls(x, label, count, np.concatenate(phones))

    def renamed(self, rename: Callable[[str], str]) -> Self:
        """Renames each label, and each phone of the transcripts."""

        def each(texts: Labels, change: Callable[[str], str]) -> Labels:
            distinct, code = np.unique(texts, return_inverse=True)
            return np.array([change(text) for text in distinct.tolist()], str).take(code)

        renamed = replace(self, label=each(self.label, lambda label: label and rename(label)))
        if self.phones is None:
            return renamed
        return replace(
            renamed, phones=each(self.phones, lambda text: " ".join(map(rename, text.split())))
        )

    def thinned(self, fraction: float, rng: np.random.Generator, most: float = np.inf) -> Self:
        """That fraction of each category, after cutting it down to `most` tokens.

        With one seed, a larger fraction includes a smaller.
        """
        if fraction == 1 and most == np.inf:
            return self
        _, category, size = np.unique(self.label, return_inverse=True, return_counts=True)
        rank = np.empty(len(self))
        rank[np.lexsort((rng.random(len(self)), category))] = np.arange(len(self))
        rank += (rng.random(len(size)) - (np.cumsum(size) - size))[category]
        kept = fraction * np.minimum(1, most / np.bincount(category, self.count))[category]
        return self.recounted(np.floor(self.count * kept + rank / size[category]))

    def total(self, most: float = np.inf) -> float:
        """How many tokens there are, counting at most so many of a category."""
        if most == np.inf:
            return float(self.count.sum())
        sizes = np.bincount(np.unique(self.label, return_inverse=True)[1], self.count)
        return float(np.minimum(sizes, most).sum())
