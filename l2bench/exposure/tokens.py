"""Tokens of speech, as a learner hears them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from l2bench.arrays import Bools, Floats, Ints, Labels, Sounds, sum_by


@dataclass(frozen=True)
class Tokens:
    x: Sounds
    label: Labels  # "" for a token without one
    count: Floats
    phones: Labels | None = None  # each token's transcript, separated by spaces

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        places = np.arange(len(self))[rows]
        phones = None if self.phones is None else self.phones[places]
        return type(self)(self.x.take(places, 0), self.label[places], self.count[places], phones)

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


@dataclass(frozen=True)
class Lottery:
    """Decides which of a language's tokens are heard. A larger fraction includes a smaller."""

    tokens: Tokens
    labels: Labels  # each of which is thinned on its own
    rng: np.random.Generator
    most: float = np.inf  # tokens of one label

    @cached_property
    def _category(self) -> Ints:
        return np.unique(self.labels, return_inverse=True)[1]

    @cached_property
    def _sizes(self) -> Floats:
        return sum_by(self._category, self.tokens.count)

    @cached_property
    def _lots(self) -> Floats:
        """Evenly spread from 0 to 1 within each category, in a random order."""
        category, rows = self._category, np.bincount(self._category)
        rank = np.empty(len(category))
        rank[np.lexsort((self.rng.random(len(rank)), category))] = np.arange(len(rank))
        rank += (self.rng.random(len(rows)) - (np.cumsum(rows) - rows))[category]
        return np.asarray(rank / rows[category])

    @property
    def total(self) -> float:
        limited = self.tokens.count if self.most == np.inf else np.minimum(self._sizes, self.most)
        return float(limited.sum())

    def draw(self, fraction: float) -> Tokens:
        if fraction == 1 and self.most == np.inf:
            return self.tokens
        kept = fraction * np.minimum(1, self.most / self._sizes)[self._category]
        return self.tokens.recounted(np.floor(self.tokens.count * kept + self._lots))
