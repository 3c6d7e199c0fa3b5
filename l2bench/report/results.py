"""What every analysis returns: DataFrames, the record of the run, and ways to show them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd
from rich.console import Console, RenderableType

from l2bench.errors import unknown
from l2bench.plots.grids import render
from l2bench.report.folder import RECORD, write_folder
from l2bench.report.formats import (
    csv_file,
    to_csv,
    to_json,
    to_latex,
    to_markdown,
    to_rich,
    to_text,
)
from l2bench.report.page import to_html
from l2bench.report.sheet import Block

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Results(ABC):
    run: dict[str, Any]
    # The tables that JSON shows. CSV shows the first.
    main_tables: ClassVar[tuple[str, ...]]

    @abstractmethod
    def blocks(self, detail: bool = False) -> Iterator[Block]:
        """The report."""

    @abstractmethod
    def methods(self) -> str:
        """A paragraph for a paper."""

    @abstractmethod
    def figures(self) -> "dict[str, Figure]":
        """By file name."""

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, pd.DataFrame)}

    @property
    def notes(self) -> list[str]:
        return list(self.run["notes"])

    @property
    def failures(self) -> list[str]:
        return list(self.run["failures"])

    def format(self, name: str = "table", detail: bool = False) -> str:
        """As table, json, csv, markdown or latex."""
        if name == "json":
            shown = self.tables if detail else self.main_tables
            return to_json({**{table: self.tables[table] for table in shown}, "run": self.run})
        if name == "csv":
            return to_csv(self.tables[self.main_tables[0]])
        if name in ("markdown", "latex"):
            return (to_markdown if name == "markdown" else to_latex)(self.blocks(detail))
        if name != "table":
            raise unknown("format", name, ["table", "json", "csv", "markdown", "latex"])
        return to_text(self.blocks(detail))

    def save(self, folder: str | Path) -> None:
        """Writes each table as CSV, the figures, the record of the run, and an HTML report."""
        files = {f"{k}.csv": csv_file(table) for k, table in self.tables.items()}
        pictures: dict[str, bytes] = {}
        for name, figure in self.figures().items():
            stem = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:80]
            stem += f"-{len(pictures) + 1}" * (f"{stem}.png" in files)
            files |= {f"{stem}.{kind}": render(figure, kind) for kind in ("png", "pdf")}
            pictures[name] = files[f"{stem}.png"]
        files["report.html"] = to_html(self.run, self.blocks(), pictures, self.methods()).encode()
        files[RECORD] = to_json(self.run | {"files": list(files)}).encode()
        write_folder(Path(folder).expanduser(), files)

    def __rich_console__(self, console: Console, _: object) -> Iterator[RenderableType]:
        return to_rich(self.blocks(), console.width)

    def __repr__(self) -> str:
        return self.format()
