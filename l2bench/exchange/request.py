"""How the user wants the files of an import to be read."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from l2bench.exchange.account import Account
from l2bench.exchange.columns import ALIASES, assigned, named, text
from l2bench.exchange.trigraphs import from_trigraphs
from l2bench.study.reading import read_cells
from l2bench.study.table import LABELS, Table, clean_name


@dataclass(frozen=True)
class Request:
    rename: Mapping[str, str]
    codes: Mapping[str, str]
    only: Mapping[str, Sequence[str]]
    skip: Mapping[str, Sequence[str]]
    missing: Sequence[str]
    options: Sequence[str]
    cues: Sequence[str]
    keep: Sequence[str]
    wide: bool
    triplet: str | None
    sheet: str | None
    encoding: str | None
    account: Account

    def names(self, role: str) -> bool:
        """Whether the user said which column this is."""
        return role in map(clean_name, self.rename.values())

    def cells(self, path: Path, expected: Collection[str], sheet: str | None = None) -> Table:
        known = {*expected, *self.cues, *map(clean_name, self.rename), "f1", "f2"}
        labels = {*LABELS, *ALIASES["listener"], *ALIASES["stimulus"]}
        cells = read_cells(path, known, self.encoding, labels, sheet)
        self.account.headers.update(name.lower() for name in cells.frame.columns)
        return cells

    def table(self, path: Path, expected: Collection[str]) -> Table:
        """A table other than one of trials."""
        table = named(self.cells(path, expected), self.rename)
        self.account.files.append((table.source, table.kind, len(table)))
        return table

    def chosen_rows(self, table: Table) -> Table:
        for column, values in self.only.items():
            unwanted = ~_matches(table, column, values)
            table = self.account.skip(table, unwanted, f"--only {column}={','.join(values)}")
        for column, values in self.skip.items():
            unwanted = _matches(table, column, values)
            table = self.account.skip(table, unwanted, f"--skip {column}={','.join(values)}")
        return table

    def in_unicode(self, table: Table) -> Table:
        """Praat's spellings of labels become IPA. Ids keep their backslashes, as paths have them."""
        for column in ("response", "category", "feedback", "options"):
            cells = text(table, column)
            changes = {x: y for x in sorted(cells.unique()) if (y := from_trigraphs(x)) != x}
            if changes:
                table = assigned(table, **{column: cells.replace(changes)})
            if column != "options":
                self.account.notes.extend(
                    f"Praat's {x} is read as {y}." for x, y in changes.items()
                )
        return table


def _matches(table: Table, column: str, values: Sequence[str]) -> "pd.Series[bool]":
    """By the column's old or new name. A * stands for any text, but never matches an empty cell."""
    own = {old.lower(): new for new, old in table.spelled.items() if new in table}
    name = clean_name(column)
    cells = text(table, name if name in table else own.get(name, name))
    patterns = (re.escape(value).replace(r"\*", ".*") for value in values)
    return cells.str.fullmatch("|".join(patterns), flags=re.DOTALL) & (
        (cells != "") | ("" in values)
    )
