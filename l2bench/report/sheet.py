"""A report is a list of headings, paragraphs and sheets. Each format draws these three."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    strong: bool = False


@dataclass(frozen=True)
class Sheet:
    """A table of finished text. The first `labels` columns are names, the others numbers."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    caption: str = ""

    def trimmed(self) -> "Sheet":
        """Without the columns that are empty."""
        kept = [i for i in range(len(self.header)) if any(row[i] for row in self.rows)]
        rows = [[row[i] for i in kept] for row in self.rows]
        labels = sum(i < self.labels for i in kept)
        return Sheet(self.title, [self.header[i] for i in kept], rows, labels, self.caption)


Block = Heading | Paragraph | Sheet


def text(value: Any) -> str:
    return "" if pd.isna(value) else str(value)


def number(value: Any, digits: int = 2) -> str:
    return "" if pd.isna(value) else f"{value:z.{digits}f}"


def span(low: Any, high: Any, digits: int = 2) -> str:
    ends = (re.sub(r"^(-?)0\.", r"\1.", number(end, digits)) for end in (low, high))
    return "" if pd.isna(low) else f"[{', '.join(ends)}]"


def p_value(p: Any) -> str:
    return "<.001" if p < 0.001 else number(p, 3).removeprefix("0")


def once(rows: list[list[str]], columns: int = 1) -> list[list[str]]:
    """Blanks the leading cells that repeat the row above."""
    return [
        [
            "" if i < columns and row[: i + 1] == above[: i + 1] else cell
            for i, cell in enumerate(row)
        ]
        for row, above in zip(rows, [[], *rows], strict=False)
    ]
