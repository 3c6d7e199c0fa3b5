"""How the user wants the files of an import to be read."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from l2bench.errors import unknown
from l2bench.exchange.account import Account
from l2bench.exchange.columns import ALIASES, assigned, named, text
from l2bench.exchange.trigraphs import from_trigraphs
from l2bench.tables.reading import read_cells
from l2bench.tables.table import LABELS, Table, clean_name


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

    def check_all_was_used(self) -> None:
        """A misspelt --skip would otherwise leave practice trials in, unnoticed."""
        met = self.account.headers
        met = met | {name.removeprefix("spreadsheet: ") for name in met}
        new = set(map(clean_name, self.rename.values()))
        for name in (*self.rename, *self.only, *self.skip, *self.keep):
            if clean_name(name) not in (met if name in self.rename else met | new):
                raise unknown("column", name, sorted(met))
        reasons = {reason.partition("=")[0] for _, reason, _, _ in self.account.skipped}
        for column in (c for c in self.skip if f"--skip {c}" not in reasons):
            self.account.notes.append(f"--skip {column} matched no row.")

    def in_unicode(self, table: Table) -> Table:
        """Praat's spellings of labels become IPA. Ids keep their backslashes, as paths have them."""
        for column in ("response", "category", "feedback", "options"):
            cells = text(table, column)
            for label in sorted({x for cell in cells.unique() for x in cell.split("|")}):
                if (symbols := from_trigraphs(label)) != label:
                    self.account.notes.append(f"Praat's {label} is read as {symbols}.")
            changes = {
                cell: "|".join(map(from_trigraphs, cell.split("|")))
                for cell in cells.unique()
                if "\\" in cell
            }
            if changes:
                table = assigned(table, **{column: cells.replace(changes)})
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
