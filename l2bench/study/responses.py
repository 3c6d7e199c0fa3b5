"""Checks responses.csv, and settles which options each trial offered."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from l2bench.arrays import Ints
from l2bench.errors import InputError, listing
from l2bench.study.config import MAX_CATEGORIES, Config
from l2bench.tables.rows import number_rows
from l2bench.tables.table import Table, as_labels

ABX = ("a", "b")
OPTIONAL_LABELS = ("listener", "condition", "phase", "feedback", *ABX)
TRAINING = "training"
# What programs write for no response. Each may also be a label.
NOTHING = ("?", "NA", "N/A", "NaN", "nan", "None", "null", "--undefined--")


@dataclass(frozen=True)
class OptionSet:
    options: tuple[str, ...]
    declared: bool  # or else inferred from the responses


def check_responses(
    table: Table, config: Config, stimuli: pd.Index, excluded: set[str], notes: list[str]
) -> tuple[pd.DataFrame, tuple[OptionSet, ...]]:
    """The usable rows. Column `option_set` indexes the returned sets; it is -1 without a response."""
    table.require(["stimulus", "response"])
    if excluded and "listener" in table:
        table = table.where(~table.labels("listener", optional=True).isin(excluded))
        notes.append(f"{len(excluded)} listener(s) marked 'exclude' are left out.")
    unanswered = table.labels("response", optional=True) == ""
    phase = table.labels("phase", optional=True)
    is_training = (phase.cat.categories.str.lower() == TRAINING)[phase.cat.codes.to_numpy()]
    if skipped := int((unanswered & ~is_training).sum()):
        notes.append(f"{skipped:,} trial(s) without a response are skipped.")
    table = table.where(~unanswered | is_training)
    if "count" in table:
        table = table.where(table.counts() > 0)
    responses = table.labels("response", optional=True)
    if (responses == "").all():
        raise InputError(f"{table.source} has no responses to score.")

    frame = table.frame.assign(
        group=_groups(table, config),
        stimulus=table.labels("stimulus"),
        response=responses,
        count=table.counts(),
        **{name: table.labels(name, optional=True) for name in OPTIONAL_LABELS},
        **{n: table.numbers(n, optional=True) for n in ("trial", "rating") if n in table},
    )
    frame["phase"] = as_labels(
        frame["phase"].map(lambda name: TRAINING if name.lower() == TRAINING else name)
    )
    for column in ("stimulus", *ABX):
        if len(strange := frame[column].cat.categories.difference([*stimuli.tolist(), ""])):
            problem = "{} is not in stimuli.csv. Add it there, or correct it here"
            table.check(frame[column].isin(strange), column, problem)
    _check_listeners(table, frame)
    _settle_abx(table, frame)
    frame["option_set"], option_sets = _option_sets(table, frame, config)
    inferred = {option for s in option_sets if not s.declared for option in s.options}
    for label in sorted(inferred.intersection(NOTHING)):
        notes.append(f"{label!r} counts as a response. If it stands for none, empty those cells.")
    return frame, option_sets


def _groups(table: Table, config: Config) -> "pd.Series[Any]":
    if "group" not in table and len(config.groups) == 1:
        return table.labels("group", optional=True).cat.rename_categories(list(config.groups))
    groups = table.labels("group")
    problem = f"{{}} is not a group of study.toml ({listing(config.groups)}). Add it there"
    table.check(~groups.isin(config.groups), "group", problem)
    return groups


def _check_listeners(table: Table, frame: pd.DataFrame) -> None:
    nameless = frame["listener"] == ""
    if nameless.any():
        mixed = frame["group"].isin(frame["group"][~nameless].unique())
        problem = "the cell is empty. Name the listener in all rows of a group, or in none"
        table.check(nameless & mixed, "listener", problem)


def _settle_abx(table: Table, frame: pd.DataFrame) -> None:
    """An ABX response may be a, b, or the id of either sound; it becomes a or b."""
    has_a, has_b = frame["a"] != "", frame["b"] != ""
    if not (has_a | has_b).any():
        return
    table.require(ABX)
    table.check(has_a & ~has_b, "b", "the cell is empty. An ABX trial needs both a and b")
    table.check(has_b & ~has_a, "a", "the cell is empty. An ABX trial needs both a and b")
    said, a, b = (frame[column].astype(str) for column in ("response", *ABX))
    chosen = said.str.lower()
    by_id = has_a & ((said == a) | (said == b))
    if (by_id == (has_a & (said != ""))).all():
        chosen = chosen.mask(by_id, "b").mask(by_id & (said == a), "a")
    problem = "{} is no answer to an ABX trial. Write a or b, or the chosen sound's id throughout"
    table.check(has_a & ~chosen.isin([*ABX, ""]), "response", problem)
    frame["response"] = as_labels(said.mask(has_a, chosen))


def split_options(cell: str) -> tuple[str, ...]:
    parts = cell.split("|") if "|" in cell else re.split(r"[\s,;]+", cell)
    return tuple(dict.fromkeys(part.strip() for part in parts if part.strip()))


def _option_sets(
    table: Table, frame: pd.DataFrame, config: Config
) -> tuple[Ints, tuple[OptionSet, ...]]:
    """The trial's own options, else its condition's, its group's, the study's, or those used."""
    keys = pd.DataFrame(
        {
            "group": frame["group"],
            "condition": frame["condition"],
            "cell": table.labels("options", optional=True),
            "abx": frame["a"] != "",
            "response": frame["response"],
        }
    )
    kind, first = number_rows(keys)
    kinds = keys.iloc[first].astype({"group": str, "condition": str, "response": str})
    labelled = kinds[~kinds["abx"] & (kinds["response"] != "")]
    if labelled["response"].nunique() > MAX_CATEGORIES:
        raise InputError(
            f"{table.source}, column 'response': {labelled['response'].nunique():,} different "
            f"labels are over the limit of {MAX_CATEGORIES:,} categories."
        )
    used: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for group, condition, response in labelled[["group", "condition", "response"]].to_numpy():
        used[group,].add(response)
        used[group, condition].add(response)

    sets: dict[OptionSet, int] = {}
    numbers = np.full(len(kinds), -1)
    for i, (group, condition, cell, abx, response) in enumerate(kinds.itertuples(index=False)):
        if not response:
            continue
        options = (
            ABX
            if abx
            else (
                split_options(cell)
                or getattr(config.conditions.get(condition), "options", None)
                or config.groups[group].options
                or config.options
            )
        )
        declared = options is not None
        if options is None:
            options = tuple(
                used[group, condition] if len(used[group, condition]) > 1 else used[group,]
            )
        if response not in options:
            table.fail(
                kind == i,
                "response",
                f"{response!r} is not among the options ({listing(options)}). "
                "Correct it, or add it to the options",
            )
        if len(options) < 2:
            problem = f"{response!r} is the only option. List all that listeners could choose"
            table.fail(kind == i, "options" if cell else "response", problem)
        numbers[i] = sets.setdefault(OptionSet(tuple(sorted(options)), declared), len(sets))
    return numbers[kind], tuple(sets)
