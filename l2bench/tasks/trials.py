"""One group's responses to one task, as counts per listener, item and option."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from l2bench.arrays import Bools, Floats, Ints, sum_by
from l2bench.study.config import Group
from l2bench.study.rows import number_rows
from l2bench.study.study import Study
from l2bench.study.table import codes

ITEM = ["stimulus", "a", "b", "condition", "phase", "option_set"]
UnitKind = Literal["listener", "item"]


@dataclass(frozen=True)
class Units:
    """The independent observations of a test: listeners, or stimuli (triplets in ABX)."""

    names: list[str]
    of_row: Ints
    count: Floats  # of each row

    @cached_property
    def responses(self) -> Floats:
        return sum_by(self.of_row, self.count)

    def totals(self, per_response: Floats) -> Floats:
        return sum_by(self.of_row, self.count * per_response)

    def means(self, per_response: Floats) -> Floats:
        return self.totals(per_response) / self.responses


@dataclass(frozen=True)
class Trials:
    """An item is a stimulus or triplet in one condition and phase, with one set of options."""

    name: str
    group: Group
    items: pd.DataFrame
    options: tuple[str, ...]
    declared: frozenset[str]  # the options that the study lists
    offered: Bools  # items x options
    listeners: list[str]  # none if the counts are pooled
    # One row for each listener, item and option that occur together:
    listener: Ints
    item: Ints
    option: Ints
    count: Floats

    @property
    def is_abx(self) -> bool:
        return bool(self.items["a"].iloc[0])

    @cached_property
    def guess(self) -> Floats:
        """Items x options: 1 / K for each option offered."""
        guess: Floats = self.offered / self.offered.sum(axis=1, keepdims=True)
        return guess

    @cached_property
    def cell(self) -> Ints:
        """Each row's place in a flattened items x options array."""
        return self.item * len(self.options) + self.option

    @cached_property
    def counts(self) -> Floats:
        return sum_by(self.cell, self.count, self.offered.size).reshape(self.offered.shape)

    @cached_property
    def unit_of_item(self) -> Ints:
        return number_rows(self.items[["stimulus", "a", "b"]])[0]

    @cached_property
    def units(self) -> dict[UnitKind, Units]:
        """By listener if there are at least two, then by item. The first is the one resampled."""
        first = np.unique(self.unit_of_item, return_index=True)[1]
        sounds = self.items.iloc[first][["stimulus", "a", "b"]].to_numpy(str).tolist()
        names = [" ".join(triplet).rstrip() for triplet in sounds]
        by_item = Units(names, self.unit_of_item[self.item], self.count)
        if len(self.listeners) < 2:
            return {"item": by_item}
        return {"listener": Units(self.listeners, self.listener, self.count), "item": by_item}


def trials_of(study: Study) -> list[Trials]:
    """A group that did both tasks is scored on each, as "group" and "group (ABX)"."""
    responses, found = study.responses, []
    answered, abx = responses["option_set"] >= 0, responses["a"] != ""
    columns = responses[[*ITEM, "listener", "response", "count"]]
    for name, group in study.config.groups.items():
        own = answered & (responses["group"] == name)
        tasks = [rows for rows in (own & ~abx, own & abx) if rows.any()]
        for title, rows in zip((name, f"{name} (ABX)"), tasks, strict=False):
            found.append(_count(study, title, group, columns if rows.all() else columns[rows]))
    return found


def _count(study: Study, name: str, group: Group, rows: pd.DataFrame) -> Trials:
    item, first = number_rows(rows[ITEM])
    items = rows.iloc[first][ITEM].reset_index(drop=True)
    used, set_of_item = np.unique(items["option_set"], return_inverse=True)
    sets = [study.option_sets[i] for i in used]
    options = pd.Index(sorted({option for s in sets for option in s.options}))
    option = options.get_indexer(rows["response"].cat.categories)[codes(rows["response"])]
    listener, one_of_each = number_rows(rows[["listener"]])
    number, first = number_rows(pd.DataFrame({"l": listener, "i": item, "o": option}, copy=False))
    return Trials(
        name,
        group,
        items,
        tuple(options),
        frozenset(option for s in sets if s.declared for option in s.options),
        np.array([options.isin(s.options) for s in sets])[set_of_item],
        [who for who in rows["listener"].iloc[one_of_each] if who],
        listener[first],
        item[first],
        option[first],
        sum_by(number, rows["count"].to_numpy()),
    )
