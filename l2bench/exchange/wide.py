"""Tables of counts with a row for each stimulus and a column for each label."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from l2bench.errors import InputError, listing
from l2bench.exchange.columns import ALIASES, adopt, assigned, emptied, filled, named, renamed, text
from l2bench.exchange.request import Request
from l2bench.study.config import MAX_CATEGORIES
from l2bench.study.one_table import BOOKKEEPING, familiar_cues
from l2bench.tables.numbers import MISSING
from l2bench.tables.table import LABELS, Table, as_labels, clean_name

TOTALS = ("total", "totals", "sum")
# Here a and b are vowels, so the sounds of an ABX trial have longer names.
ABX_SOUNDS = {"a": "sound_a", "b": "sound_b"}
_DESCRIPTIONS = {
    *(name for name in LABELS if name not in ABX_SOUNDS),
    *(name for names in ALIASES.values() for name in names),
    *("", "source", "learner", "step", *TOTALS, *ABX_SOUNDS.values()),
}


def long_counts(cells: Table, request: Request) -> Table:
    """A row for each cell, with its `response`, `count` and `options`."""
    is_label = np.array(
        [
            _is_label(name, request) and not _is_remark(cells.frame.iloc[:, i])
            for i, name in enumerate(cells.frame.columns)
        ]
    )
    labels = list(cells.frame.columns[is_label])
    if not 2 <= len(set(labels)) == len(labels) <= MAX_CATEGORIES:
        raise InputError(
            f"{cells.source} needs 2 to {MAX_CATEGORIES:,} columns of counts, each with a label of "
            f"its own. Found: {listing(labels)}."
        )
    unlisted = replace(request, options=())
    if spare := [x for x in cells.frame.columns[~is_label] if _is_label(x, unlisted)]:
        request.account.notes.append(f"Columns not taken as labels: {listing(spare)}.")
    table = named(replace(cells, frame=cells.frame.loc[:, ~is_label]), request.rename)
    table = renamed(adopt(table, "stimulus"), "", "stimulus")
    for short, long in ABX_SOUNDS.items():
        table = renamed(table, long, short)
    is_total = text(table, "stimulus").str.lower().isin(TOTALS)
    table = request.chosen_rows(request.account.skip(table, is_total, "a row of totals"))

    grid = emptied(replace(cells, frame=cells.frame.loc[table.frame.index, is_label]), "-.", labels)
    given = pd.DataFrame({label: filled(grid, label) for label in labels})
    counts = np.column_stack([_counts(grid, label) for label in labels])
    _doubt(grid, counts, request)
    if "options" not in table:
        # A label is not offered where its column is empty, and filled in for other listeners.
        parts = [text(table, column) for column in ("group", "condition")]
        offered = given.groupby(parts).transform("any") | ~given.any()
        table = assigned(table, options=["|".join(given.columns[x]) for x in offered.to_numpy()])
    row, column = np.nonzero(counts)
    frame = table.frame.drop(columns=list(TOTALS), errors="ignore").iloc[row]
    frame = frame.assign(response=np.array(labels)[column], count=counts[row, column])
    places = [f"{r} ({label})" for r, label in zip(frame.index, frame["response"], strict=True)]
    spelled = {**table.spelled, "response": "the header", "count": listing(labels)}
    return replace(table, frame=frame.set_axis(places), spelled=spelled)


def _is_label(name: str, request: Request) -> bool:
    if name in request.codes or request.options:
        return name in request.codes or name in request.options
    lower = name.lower()
    described = lower in (*_DESCRIPTIONS, *request.cues, *map(clean_name, request.rename))
    return not (described or familiar_cues([lower]) or BOOKKEEPING.fullmatch(lower))


def _is_remark(column: "pd.Series[Any]") -> bool:
    texts = as_labels(column).cat.categories
    words = texts.str.contains(r"[^\W\d]") & ~texts.str.lower().isin(MISSING)
    return bool(words.any() and not texts.str.fullmatch(r"[\d., ]+").any())


def _counts(grid: Table, label: str) -> np.ndarray:
    cells = text(grid, label).replace("", "0").astype("category")
    return replace(grid, frame=cells.to_frame("count"), spelled={"count": label}).counts()


def _doubt(grid: Table, counts: np.ndarray, request: Request) -> None:
    totals = counts.sum(axis=1)
    if len(counts) < 2 or not totals.any():
        return
    sums = grid.frame.columns[(2 * counts == totals[:, None]).all(axis=0)]
    if len(sums) == 1 and not request.options:
        raise InputError(
            f"{grid.source}: the column {sums[0]!r} is the sum of the others. Name it 'total', "
            "or list the labels with --options."
        )
    if (np.abs(totals - 100) <= 2).all():
        request.account.notes.append(
            "Each row adds up to about 100. Percentages would give wrong ceilings and intervals: "
            "the cells must be numbers of responses."
        )
