"""A table that knows where it came from, so that every complaint names file, row and column."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, NoReturn, Self
from unicodedata import normalize

import numpy as np
import pandas as pd

from l2bench.arrays import Bools, Floats, Ints
from l2bench.errors import InputError, listing
from l2bench.tables.numbers import BadNumber, decimal_marks, parse_numbers

MAX_BYTES = 10**9  # of a file
# The columns that hold labels, however much these look like numbers.
LABELS = (
    *("group", "stimulus", "response", "options", "talker", "category"),
    *("listener", "condition", "phase", "feedback", "a", "b"),
)


def clean_label(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return normalize("NFC", str(value).strip())


def clean_name(name: object) -> str:
    return clean_label(name).lower()


def codes(column: "pd.Series[Any]") -> Ints:
    """A categorical column's codes, wide enough to compute with."""
    return column.cat.codes.to_numpy().astype(np.intp)


def as_labels(column: "pd.Series[Any]") -> "pd.Series[str]":
    """A categorical of clean text, in sorted order, with "" for an empty cell."""
    column = column if column.dtype == "category" else column.astype("category")
    raw = column.cat.codes.to_numpy()
    used = np.zeros(len(column.cat.categories) + 1, bool)
    used[raw[:: len(raw) // 20_000 | 1]] = True  # a sample most often shows them all
    if not used[:-1].all() or (len(raw) and raw.min() < 0):
        used[raw] = True
    return recoded(column, [*map(clean_label, column.cat.categories.tolist()), ""], used)


def recoded(column: "pd.Series[Any]", names: list[str], used: Iterable[bool]) -> "pd.Series[str]":
    """With a new name for each category, and only those in use."""
    raw, given = column.cat.codes.to_numpy(), column.cat.categories.tolist()
    kept = sorted(set(compress(names, used)))
    if kept != given:
        code = pd.Index(kept).get_indexer(pd.Index(names))
        raw = code.astype(raw.dtype if len(kept) <= len(given) else np.int32).take(raw)
    values = pd.Categorical.from_codes(raw, pd.Index(kept, dtype=str), validate=False)
    return pd.Series(values, index=column.index, name=column.name, copy=False)


@dataclass(frozen=True)
class Table:
    source: str
    frame: pd.DataFrame  # indexed by the row numbers that the user sees
    usual_mark: str | None = None  # the decimal mark that goes with the file's separator
    kind: str = ""  # of file
    spelled: Mapping[str, str] = field(default_factory=dict)  # the user's names of columns

    @classmethod
    def of(cls, source: str, frame: pd.DataFrame) -> Self:
        names = [clean_name(name) for name in frame.columns]
        if repeated := sorted({name for name in names if names.count(name) > 1}):
            raise InputError(f"{source} has more than one column {repeated[0]!r}. Rename one.")
        return cls(source, frame.set_axis(names, axis=1).set_axis(pd.RangeIndex(1, len(frame) + 1)))

    def __contains__(self, column: str) -> bool:
        return column in self.frame

    def __len__(self) -> int:
        return len(self.frame)

    def where(self, keep: "Bools | pd.Series[bool]") -> Self:
        return self if keep.all() else replace(self, frame=self.frame[np.asarray(keep)])

    def require(self, columns: Iterable[str]) -> None:
        if missing := [column for column in columns if column not in self]:
            raise InputError(
                f"{self.source} has no column {missing[0]!r}. Add it, or rename one of: "
                f"{listing(self.spelled.get(name, name) for name in self.frame.columns)}."
            )

    def fail(self, bad: "Bools | pd.Series[bool]", column: str, problem: str) -> NoReturn:
        rows = self.frame.index[np.asarray(bad)]
        others = f" (and {len(rows) - 1:,} more)" if len(rows) > 1 else ""
        name = self.spelled.get(column, column)
        raise InputError(f"{self.source}, row {rows[0]}{others}, column {name!r}: {problem}.")

    def check(self, bad: "Bools | pd.Series[bool]", column: str, problem: str) -> None:
        """Complains about the first bad row; {} in the problem stands for its cell."""
        if bad.any():
            cell = self.frame[column].iloc[int(np.argmax(bad))]
            self.fail(bad, column, problem.replace("{}", repr(clean_label(cell)), 1))

    def labels(self, column: str, *, optional: bool = False) -> "pd.Series[str]":
        if optional and column not in self:
            blank = pd.Categorical.from_codes(np.zeros(len(self), np.int8), pd.Index([""]))
            return pd.Series(blank, index=self.frame.index, name=column)
        self.require([column])
        labels = as_labels(self.frame[column])
        if not optional:
            self.check(labels == "", column, "the cell is empty. Fill it in or delete the row")
        if broken := [name for name in labels.cat.categories.tolist() if "\n" in name]:
            problem = 'the cell runs over several lines. Look for a stray " in it'
            self.fail(labels.isin(broken), column, problem)
        return labels

    def numbers(self, column: str, *, optional: bool = False) -> Floats:
        """Finite numbers; if optional, NaN where a cell is empty."""
        self.require([column])
        cells = self.frame[column]
        if cells.dtype.kind in "fiub":
            values: Floats = cells.to_numpy(np.float64, na_value=np.nan)
        else:
            texts = as_labels(cells)
            try:
                values = parse_numbers(texts.cat.categories.tolist(), self._marks)[codes(texts)]
            except BadNumber as error:
                self.fail(codes(texts) == error.index, column, str(error))
        self.check(np.isinf(values), column, "{} is not finite. Correct it or delete the row")
        if not optional:
            problem = "the number is missing. Fill it in or delete the row"
            self.check(np.isnan(values), column, problem)
        return values

    def counts(self) -> Floats:
        if "count" not in self:
            return np.ones(len(self))
        counts = self.numbers("count")
        self.check(counts < 0, "count", "{} is negative. Give the number of times it occurred")
        problem = "{} is not a whole number up to 1e12. Give counts, not shares or percentages"
        self.check((counts != np.round(counts)) | (counts > 1e12), "count", problem)
        return counts

    def _marks(self) -> set[str]:
        texts = (
            str(text)
            for name, cells in self.frame.items()
            if isinstance(cells.dtype, pd.CategoricalDtype) and name not in LABELS
            for text in cells.cat.categories[:1000]
        )
        return decimal_marks(texts) or set(self.usual_mark or "")
