"""Cues as steps: the values of a grid, or equal bins."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from l2bench._kernels.tally import distinct, extent
from l2bench_plugins.parts.tokens import Codes, Floats, Tally, positive

# Cues are gridded if each has at most this many values, heard this often on average.
MAX_STEPS, MIN_REPEATS = 32, 3


@dataclass(frozen=True)
class Steps:
    """The steps of all cues are numbered in one run; a sound is one such row for each cue."""

    centres: Sequence[Floats]
    is_grid: bool

    @staticmethod
    def check(bins: int) -> None:
        positive("bins", bins, whole=True)
        if bins > 10_000:
            raise ValueError("bins must be at most 10,000")

    @classmethod
    def grid(cls, tokens: Tally, *, forced: bool = False) -> "Steps | None":
        most = np.inf if forced else min(MAX_STEPS, tokens.weight.sum() / MIN_REPEATS)
        centres = []
        for values in tokens.x.T:
            if len(set(values[: 2 * MAX_STEPS].tolist())) > most:
                return None
            centres.append(np.unique(values[distinct(values)[1]]))
            if len(centres[-1]) > most:
                return None
        return cls(centres, is_grid=True)

    @classmethod
    def bins(cls, tokens: Tally, count: int) -> "Steps":
        middles = (np.arange(count) + 0.5) / count
        ranges = zip(*extent(tokens.x), strict=True)
        return cls([np.unique(low + (high - low) * middles) for low, high in ranges], is_grid=False)

    def extended(self, tokens: Tally) -> "tuple[Steps, Codes]":
        """With the tokens' steps too, while that is still a grid; and the new row of each old one."""
        centres = [np.union1d(old, new) for old, new in zip(self.centres, tokens.x.T, strict=True)]
        if not self.is_grid or max(map(len, centres)) > MAX_STEPS:
            centres = list(self.centres)
        starts = np.cumsum([0, *map(len, centres)])
        rows = [
            new.searchsorted(old) + start
            for old, new, start in zip(self.centres, centres, starts, strict=False)
        ]
        return Steps(centres, self.is_grid), np.concatenate(rows).astype(np.int32)

    @property
    def sizes(self) -> list[int]:
        return [len(centres) for centres in self.centres]

    def rows(self, x: Floats, lean: float = 1) -> Codes:
        """The nearest step of each cue. Halfway between two, `lean` decides."""
        rows, first = np.empty(x.shape, np.int32), 0
        for cue, centres in enumerate(self.centres):
            edges = centres[:-1] + np.diff(centres) * (0.5 - 1e-9 * lean)
            rows[:, cue] = edges.searchsorted(x[:, cue]) + first
            first += len(centres)
        return rows

    def log_predict(self, x: Floats, of_rows: Callable[[Codes], Floats]) -> Floats:
        """Predicts each distinct input once. A sound halfway between grid steps gets their mean."""
        rows = self.rows(x)
        halfway = np.zeros(0, np.intp)
        if self.is_grid:
            lower = self.rows(x, lean=-1)
            halfway = np.flatnonzero((lower != rows).any(axis=1))
            rows = np.concatenate([rows, lower[halfway]])
        code, first = distinct(rows)
        log_p = of_rows(rows[first]).take(code, axis=0)
        if len(halfway):
            log_p[halfway] = np.logaddexp(log_p[halfway], log_p[len(x) :]) - np.log(2)
        return log_p[: len(x)]
