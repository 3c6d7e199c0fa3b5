"""What an import understood and what it skipped."""

from dataclasses import dataclass, field

import pandas as pd

from l2bench.arrays import Bools
from l2bench.tables.table import Table

FILES = ["file", "format", "rows"]
SKIPPED = ["file", "reason", "rows", "first_row"]
COLUMNS = ["column", "taken_from"]


@dataclass(frozen=True)
class Account:
    files: list[tuple[str, str, int]] = field(default_factory=list)
    skipped: list[tuple[str, str, int, int]] = field(default_factory=list)
    columns: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    headers: set[str] = field(default_factory=set)  # every column name met, in lower case

    def skip(self, table: Table, rows: "Bools | pd.Series[bool]", reason: str) -> Table:
        """The table without those rows."""
        if rows.any():
            first = table.frame.index[rows][0]
            self.skipped.append((table.source, reason, int(rows.sum()), first))
        return table.where(~rows)

    def understood(self, table: Table, columns: list[str]) -> None:
        self.columns.extend((c, table.spelled.get(c, c)) for c in columns if c in table)
