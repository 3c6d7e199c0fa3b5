"""Is a learner like the humans? Equivalence tests on each category's centre and spread."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import stdtr, stdtrit

from l2bench.arrays import Floats, Ints
from l2bench.statistics.contrasts import ALPHA, holm
from l2bench.tasks.trials import Trials

MIN_LISTENERS = 5


@dataclass(frozen=True)
class Likeness:
    """Differences are human minus model, in SDs of the stimuli's cue."""

    trials: Trials
    cues: pd.DataFrame  # a row for each item
    fold_of_listener: Ints
    margin: float

    @cached_property
    def _z(self) -> pd.DataFrame:
        played = self.cues[self.trials.counts.any(axis=1)]
        varied = [cue for cue in played.columns if played[cue].nunique() > 1]
        return (self.cues[varied] - played[varied].mean()) / played[varied].std(ddof=0)

    @cached_property
    def _heard(self) -> list["csr_array[np.float64]"]:
        """For each fold, its listeners x items: how often each answered each."""
        t = self.trials
        heard = csr_array((t.count, (t.listener, t.item)), (len(t.listeners), len(t.items)))
        return [
            heard[self.fold_of_listener == fold] for fold in range(self.fold_of_listener.max() + 1)
        ]

    @cached_property
    def _human(self) -> tuple[Floats, Floats]:
        """Centre and spread as listeners x options x cues; NaN without two such responses."""
        t, z = self.trials, self._z.to_numpy()
        shape = (len(t.listeners), len(t.options), -1)
        said = csr_array(
            (t.count, (t.listener * shape[1] + t.option, t.item)), (shape[0] * shape[1], len(z))
        )
        n: Floats = said.sum(axis=1)[:, None]
        n = np.where(n >= 2, n, np.nan)
        centre = said @ z / n
        spread = np.sqrt(np.maximum(said @ z**2 / n - centre**2, 0))
        return centre.reshape(shape), spread.reshape(shape)

    def _expected(self, probabilities: Floats) -> tuple[Floats, Floats]:
        """The same for a model that gets each listener's own trials."""
        z = self._z.to_numpy()
        centre, spread = np.empty((2, *self._human[0].shape))
        for fold, (heard, p) in enumerate(zip(self._heard, probabilities, strict=True)):
            own, noise = self.fold_of_listener == fold, p * (1 - p)
            n, n_noise = heard @ p, heard @ noise
            n = np.where(n > 0, n, np.nan)
            for cue, x in enumerate(z.T[:, :, None]):
                mean = heard @ (p * x) / n
                # A sample spreads around its own centre, so by less than around the true one.
                wobble = (
                    heard @ (noise * x**2) - 2 * mean * (heard @ (noise * x)) + mean**2 * n_noise
                )
                variance = heard @ (p * x**2) / n - mean**2 - wobble / (n * np.maximum(n, 2))
                centre[own, :, cue], spread[own, :, cue] = mean, np.sqrt(np.maximum(variance, 0))
        return centre, spread

    def cells(self, probabilities: Floats) -> pd.DataFrame:
        """A row for each option, cue and measure that enough listeners have data for."""
        if self._z.empty:
            return pd.DataFrame()
        gaps = np.stack(self._human, axis=-1) - np.stack(self._expected(probabilities), axis=-1)
        gaps = gaps.reshape(len(gaps), -1)
        n = np.isfinite(gaps).sum(axis=0)
        enough = n >= MIN_LISTENERS
        gaps, n = gaps[:, enough], n[enough]
        mean = np.nanmean(gaps, axis=0)
        error = np.maximum(np.nanstd(gaps, axis=0, ddof=1) / np.sqrt(n), 1e-12)
        beyond = (np.abs(mean) - self.margin) / error
        reach = stdtrit(n - 1, 1 - ALPHA / 2) * error
        names = np.array(list(product(self.trials.options, self._z.columns, ["centre", "spread"])))
        return pd.DataFrame(names[enough], columns=["response", "cue", "measure"]).assign(
            listeners=n,
            difference=mean,
            low=mean - reach,
            high=mean + reach,
            p_zero=2 * stdtr(n - 1, -np.abs(mean) / error),
            p_equivalent=stdtr(n - 1, beyond),
            p_different=holm(np.minimum(2 * stdtr(n - 1, -beyond), 1)),
        )


def likeness_verdict(cells: pd.DataFrame) -> str | None:
    if cells.empty:
        return None
    if (cells["p_different"] < ALPHA).any():
        return "different"
    return "equivalent" if (cells["p_equivalent"] < ALPHA).all() else "inconclusive"
