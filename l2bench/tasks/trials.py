"""The responses that share their fitted parameters, as counts per listener, item and option."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from l2bench.arrays import Bools, Floats, Ints, sum_by
from l2bench.errors import InputError
from l2bench.study.config import Group
from l2bench.study.responses import TRAINING
from l2bench.study.study import Study
from l2bench.tables.rows import number_rows
from l2bench.tables.table import Table, codes

SOUNDS = ["stimulus", "a", "b"]
ITEM = ["group", *SOUNDS, "condition", "phase", "option_set"]
UnitKind = Literal["listener", "item"]


@dataclass(frozen=True)
class Units:
    """The independent observations of a test: listeners, or stimuli (triplets in ABX)."""

    names: list[str]
    of_row: Ints
    count: Floats  # of each row

    @classmethod
    def present(cls, names: list[str], of_row: Ints, count: Floats) -> "Units":
        used = np.bincount(of_row, minlength=len(names)) > 0
        kept = [name for name, is_used in zip(names, used, strict=True) if is_used]
        return cls(kept, of_row if used.all() else (np.cumsum(used) - 1)[of_row], count)

    @cached_property
    def responses(self) -> Floats:
        return sum_by(self.of_row, self.count)

    def totals(self, per_response: Floats) -> Floats:
        return sum_by(self.of_row, self.count * per_response)

    def means(self, per_response: Floats) -> Floats:
        return self.totals(per_response) / self.responses


@dataclass(frozen=True)
class Trials:
    """An item is a stimulus or triplet in one group, condition and phase, with one set of options.

    Where listeners were trained, each has items of their own: columns `listener` and `heard` say
    who met it, after how many training tokens.
    """

    name: str
    group: Group
    titles: dict[str, str]  # what each of its groups is called in the results
    items: pd.DataFrame
    options: tuple[str, ...]
    declared: frozenset[str]  # the options that the study lists
    offered: Bools  # items x options
    listeners: list[str]  # none if the counts are pooled
    training: pd.DataFrame  # the training rows, in the order heard
    # One row for each listener, item and option that occur together:
    listener: Ints
    item: Ints
    option: Ints
    count: Floats

    def only(self, items: "Bools | pd.Series[bool]") -> "Trials":
        """The responses to some of the items. Items and listeners keep their numbers."""
        if items.all():
            return self
        rows = np.asarray(items)[self.item]
        return replace(
            self, **{k: getattr(self, k)[rows] for k in ("listener", "item", "option", "count")}
        )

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
    def shared(self) -> tuple[Ints, Ints]:
        """Numbers the items without regard to who met them when, and gives one of each number."""
        return number_rows(self.items[ITEM])

    @cached_property
    def unit_of_item(self) -> Ints:
        return number_rows(self.items[SOUNDS])[0]

    @cached_property
    def units(self) -> dict[UnitKind, Units]:
        """By listener if there are at least two, then by item. The first is the one resampled."""
        first = np.unique(self.unit_of_item, return_index=True)[1]
        names = [
            " ".join(x).rstrip() for x in self.items.iloc[first][SOUNDS].to_numpy(str).tolist()
        ]
        by_item = Units.present(names, self.unit_of_item[self.item], self.count)
        by_listener = Units.present(self.listeners or [""], self.listener, self.count)
        return (
            {"listener": by_listener, "item": by_item}
            if len(by_listener.names) > 1
            else {"item": by_item}
        )

    @property
    def listener_count(self) -> int:
        return (
            len(self.units["listener"].names)
            if "listener" in self.units
            else min(len(self.listeners), 1)
        )


def trials_of(study: Study) -> list[Trials]:
    """Groups that differ only in their training go together.

    A group that did both tasks is scored on each, as "group" and "group (ABX)".
    """
    responses, found = study.responses, []
    if not len(responses):
        return []
    groups = study.config.groups
    trained = {groups[name] for name in responses["group"][responses["phase"] == TRAINING].unique()}
    families: dict[Group | str, list[str]] = {}
    for name, group in groups.items():
        families.setdefault(group if group in trained else name, []).append(name)
    for names in families.values():
        own = responses["group"].isin(names)
        rows = responses if own.all() else responses[own]
        training = rows.iloc[:0]
        if groups[names[0]] in trained:
            rows = _in_order(study, rows)
            training = rows[rows["phase"] == TRAINING]
        answered, abx = rows["option_set"] >= 0, rows["a"] != ""
        tasks = [chosen for chosen in (answered & ~abx, answered & abx) if chosen.any()]
        for suffix, chosen in zip(("", " (ABX)"), tasks, strict=False):
            titles = {name: name + suffix for name in names}
            found.append(_count(study, titles, rows if chosen.all() else rows[chosen], training))
    return found


def _in_order(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    """Sorted as heard, with column `heard`: the training tokens before each row.

    `trial` gives the order. Where it starts again in each phase, phases follow the file.
    """
    table = Table(study.tables["responses"].source, rows)
    is_training = rows["phase"] == TRAINING
    table.check(
        is_training & (rows["a"] != ""), "a", "a training trial plays one sound. Empty a and b"
    )
    table.check(
        is_training & (rows["count"] != 1),
        "count",
        "{} hides the order heard. Give each training trial a row",
    )
    if (rows["listener"] == "").any():
        raise InputError(
            f"{table.source}: training rows need a column 'listener' to tell who heard them."
        )
    who = ["group", "listener"]
    order = rows[who].assign(phase=0.0, trial=np.arange(len(rows)))
    if "trial" in rows and rows["trial"].notna().any():
        table.check(
            rows["trial"].isna(), "trial", "the number is missing. Number all trials, or none"
        )
        table.check(
            is_training & rows.duplicated([*who, "phase", "trial"]),
            "trial",
            "{} comes twice in one listener's training. Number its trials in the order heard",
        )
        restarts = (
            rows.duplicated([*who, "trial"])
            .groupby([rows[c] for c in who], observed=True)
            .transform("any")
        )
        start = (
            order["trial"]
            .groupby([rows[c] for c in (*who, "phase")], observed=True)
            .transform("min")
        )
        order = order.assign(phase=start.where(restarts, 0), trial=rows["trial"])
    rows = rows.loc[order.sort_values([*who, "phase", "trial"], kind="stable").index]
    heard = (rows["phase"] == TRAINING).astype(int)
    return rows.assign(heard=heard.groupby([rows[c] for c in who], observed=True).cumsum() - heard)


def _count(
    study: Study, titles: dict[str, str], rows: pd.DataFrame, training: pd.DataFrame
) -> Trials:
    keys = [*ITEM, "listener", "heard"] if len(training) else ITEM
    item, first = number_rows(rows[keys])
    items = rows.iloc[first][keys].reset_index(drop=True)
    used, set_of_item = np.unique(items["option_set"], return_inverse=True)
    sets = [study.option_sets[i] for i in used]
    options = pd.Index(sorted({option for s in sets for option in s.options}))
    option = options.get_indexer(rows["response"].cat.categories)[codes(rows["response"])]
    listener, one_of_each = number_rows(rows[["listener"]])
    number, first = number_rows(pd.DataFrame({"l": listener, "i": item, "o": option}, copy=False))
    return Trials(
        ", ".join(titles.values()),
        study.config.groups[next(iter(titles))],
        {name: title for name, title in titles.items() if (items["group"] == name).any()},
        items,
        tuple(options),
        frozenset(option for s in sets if s.declared for option in s.options),
        np.array([options.isin(s.options) for s in sets])[set_of_item],
        [who for who in rows["listener"].iloc[one_of_each] if who],
        training,
        listener[first],
        item[first],
        option[first],
        sum_by(number, rows["count"].to_numpy()),
    )
