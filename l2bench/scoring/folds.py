"""Which responses are scored by which model, so that none is scored by a model that it shaped."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from l2bench.arrays import Bools, Floats, Ints, sum_by
from l2bench.errors import InputError
from l2bench.exposure.languages import Languages
from l2bench.exposure.stock import Membership, Withheld, deal
from l2bench.seeds import generator
from l2bench.tables.table import codes
from l2bench.tasks.task import stimulus_rows
from l2bench.tasks.trials import Trials, UnitKind


class TooFewError(InputError):
    """Nothing can be held out."""


@dataclass(frozen=True)
class Split:
    """Parameters are fitted without one fold of listeners and one block of items, then score them.

    None means that nothing is held out that way.
    """

    listeners: int | None = None
    block: int | None = None


@dataclass(frozen=True)
class Folds:
    trials: Trials
    of_listener: Ints  # all 0 if listeners are not held out
    of_item: Ints  # all 0 if items are not held out
    held_out: tuple[str, ...]  # in words
    membership: Membership
    learns_items: bool  # the scored stimuli are part of the exposure
    learns_listeners: bool  # and so are the scored listeners' responses

    @cached_property
    def splits(self) -> list[Split]:
        listeners, blocks = (
            list(range(fold.max() + 1)) if fold.any() else [None]
            for fold in (self.of_listener, self.of_item)
        )
        splits = [Split(i, j) for i in listeners for j in blocks]
        return [s for s in splits if self.counts[s.listeners or 0][self.tested(s)].any()]

    @cached_property
    def cell(self) -> Ints:
        """Each row's place in a flattened listener folds x items x options array."""
        trials = self.trials
        return self.of_listener[trials.listener] * trials.offered.size + trials.cell

    def gather(self, values: Floats) -> Floats:
        shape = (self.of_listener.max() + 1, *self.trials.offered.shape)
        return sum_by(self.cell, values, int(np.prod(shape))).reshape(shape)

    @cached_property
    def counts(self) -> Floats:
        return self.gather(self.trials.count)

    def only(self, items: "Bools | pd.Series[bool]") -> "Folds":
        return self if items.all() else replace(self, trials=self.trials.only(items))

    @cached_property
    def unit_weights(self) -> dict[UnitKind, Floats]:
        """Weights that turn log probabilities into the mean over units of each unit's mean."""
        return {
            kind: self.gather(units.count / units.responses[units.of_row] / len(units.names))
            for kind, units in self.trials.units.items()
        }

    def tested(self, split: Split) -> Bools:
        tested: Bools = self.of_item == (split.block or 0)
        return tested

    def training(self, split: Split) -> Floats:
        counts = self.trials.counts
        if split.listeners is not None:
            counts = counts - self.counts[split.listeners]
        return counts if split.block is None else counts * ~self.tested(split)[:, None]

    def sources(self, split: Split) -> tuple[Withheld, ...]:
        """What the model that predicts each block may not hear; one entry if one model does all.

        A block that is part of the exposure is predicted out of fold even while fitting.
        """
        if not self.learns_items:
            return (Withheld(blocks=frozenset(self.membership.stimuli)),)
        listeners = split.listeners if self.learns_listeners else None
        outer = frozenset() if split.block is None else {split.block}
        blocks = range(self.of_item.max() + 1)
        return tuple(Withheld(listeners, frozenset({*outer, block})) for block in blocks)


def make_folds(trials: Trials, languages: Languages, seed: int) -> Folds:
    study, rng, items = languages.study, generator(seed, "folds"), trials.items
    group_of_listener = np.zeros(max(len(trials.listeners), 1), np.intp)
    group_of_listener[trials.listener] = codes(items["group"])[trials.item]
    of_listener = deal(group_of_listener, rng)
    held_out = ["listeners"] if of_listener.any() else []
    recorded = [languages.recorded[x] for x in trials.group.languages if x in languages.recorded]
    heard = {name for rows in recorded for name in rows["is_stimulus"].unique()} - {""}
    overlap = heard & {name for column in ("stimulus", "a", "b") for name in items[column].unique()}
    own = trials.group.l2 is None and trials.group.l1 in languages.answered and not trials.is_abx
    learns_items = own or (bool(overlap) and not trials.is_abx)

    of_item: Ints = np.zeros(len(items), np.intp)
    membership = {}
    if learns_items or not held_out:
        sounds = study.stimuli.iloc[stimulus_rows(study, items["stimulus"])[0]]
        talkers, talker = np.unique(sounds["talker"].to_numpy(str), return_inverse=True)
        # With two talkers, an inner fold would have nobody left to learn from.
        if overlap and learns_items and len(talkers) > 2 and "" not in talkers:
            held_out.append("talkers")
            block = deal(np.zeros(len(talkers), int), rng)
            of_item, membership["talkers"] = block[talker], pd.Series(block, talkers)
        else:
            held_out.append("triplets" if trials.is_abx else "stimuli")
            first = np.unique(trials.unit_of_item, return_index=True)[1]
            of_item = deal(codes(sounds["category"])[first], rng)[trials.unit_of_item]
        if not of_item.any():
            raise TooFewError(
                f"The group {trials.name!r} needs more stimuli or listeners to hold any out."
            )
    if learns_items:
        membership["stimuli"] = (
            pd.Series(of_item, items["stimulus"].to_numpy(str)).groupby(level=0).first()
        )
        membership["listeners"] = pd.Series(of_listener[: len(trials.listeners)], trials.listeners)
    else:  # The sounds of ABX triplets never enter the exposure.
        membership["stimuli"] = pd.Series(0, sorted(overlap), dtype=int)
    return Folds(
        trials, of_listener, of_item, tuple(held_out), Membership(**membership), learns_items, own
    )
