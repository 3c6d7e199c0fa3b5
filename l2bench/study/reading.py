"""The one way in which l2bench reads a text file or a table from disk."""

import csv
import io
import re
import warnings
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from l2bench.errors import InputError
from l2bench.study.table import Table, clean_name

MAX_BYTES = 10**9
TITLE_ROWS = 100  # in which the header is sought
SAMPLE = 1000  # rows from which the columns are sized up


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of 1 GB a file. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def read_text(path: Path, encoding: str | None = None) -> str:
    allowed = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    match = from_bytes(read_bytes(path), cp_isolation=allowed, threshold=1.0).best()
    if match is None or "\0" in str(match):
        raise InputError(
            f"{path} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Save it as UTF-8, or name its encoding in study.toml."
        )
    return str(match)


def read_table(
    path: Path, expected: Collection[str], encoding: str | None = None, text: Collection[str] = ()
) -> Table:
    """Reads a table whose header has the expected columns, below any title rows.

    Cells stay text. Only long columns of measurements that are not named in `expected` or `text`
    are converted at once, which is faster.
    """
    content = read_text(path, encoding)
    try:
        head = _find_header(content[:1_000_000], expected)
    except csv.Error as error:
        raise InputError(f"{path} is not a table: {error}.") from error
    if head is None:
        raise InputError(f"{path} is empty. It needs a header row and data.")
    measured = _measurements(head.names, head.rows) - {*expected, *text}
    width = max(map(len, [head.names, *head.rows]))
    as_text = [i >= len(head.names) or head.names[i] not in measured for i in range(width)]
    # A first row of text keeps pandas from reading labels such as 007 as numbers.
    guard = head.separator.join("text" if is_text else "0" for is_text in as_text)
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                io.BytesIO(f"{guard}\n{content[head.end :]}".encode()),
                sep=head.separator,
                header=None,
                dtype={i: "category" for i in range(width) if as_text[i]},
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
            )
    except pd.errors.ParserError as error:
        raise InputError(f"{path}{_explain(str(error), head.row)}") from error
    frame.index = pd.RangeIndex(head.row, head.row + len(frame))
    table = _name_columns(str(path), frame.iloc[1:], head.names)
    return replace(table, usual_mark="," if head.separator == ";" else None)


@dataclass(frozen=True)
class _Header:
    separator: str
    names: list[str]
    row: int  # counted from 1
    end: int  # in characters
    rows: list[list[str]]  # the first ones below it


def _find_header(text: str, expected: Collection[str]) -> _Header | None:
    """The separator and first row that show most of the expected names, then most cells."""
    best, merit = None, (0, 0)
    for separator in ",;\t":
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        for number, row in enumerate(islice(reader, TITLE_ROWS), 1):
            names = [clean_name(cell) for cell in row]
            found, cells = len(set(names).intersection(expected)), len(set(names) - {""})
            # Without known names, a wider row further down may be data with decimal commas.
            if (found, cells) > merit and (found or number == 1 or merit[1] < 2):
                best, merit = _Header(separator, names, number, lines.tell(), []), (found, cells)
    if best:
        lines = io.StringIO(text[best.end :], newline="")
        best.rows.extend(
            islice(csv.reader(lines, delimiter=best.separator, skipinitialspace=True), SAMPLE)
        )
    return best


def _measurements(header: list[str], rows: list[list[str]]) -> set[str]:
    """The columns of a long table that hold mostly different, plain decimal numbers."""
    if len(rows) < SAMPLE:
        return set()
    plain = re.compile(r"-?\d+(\.\d+)?")
    return {
        name
        for name, cells in zip(header, zip(*rows[:-1], strict=False), strict=False)
        if len(set(cells)) > 0.9 * len(cells)
        and all(map(plain.fullmatch, cells))
        and any(len(cell.partition(".")[2]) not in (0, 3) for cell in cells)
    }


def _explain(message: str, header_row: int) -> str:
    if wide := re.search(r"Expected \d+ fields in line (\d+)", message):
        return f", row {int(wide[1]) + header_row - 1}: {_TOO_WIDE}."
    if quote := re.search(r"EOF inside string starting at row (\d+)", message):
        return f', row {int(quote[1]) + header_row}: a " is never closed. Remove it, or write it as """".'
    return f" is not a table: {message.strip()}"


_TOO_WIDE = (
    "the row has more cells than the header. Put quotes around cells that hold the separator, "
    "such as numbers with a decimal comma"
)


def _name_columns(source: str, frame: pd.DataFrame, header: list[str]) -> Table:
    """Drops nameless columns, empty rows, and the header where it comes again."""
    named = [i for i, name in enumerate(header) if name]
    empty, repeated = np.ones(len(frame), bool), np.ones(len(frame), bool)
    for i in range(frame.shape[1]):
        if i > named[-1]:
            if not (blank := _equals(frame[i], "")).all():
                raise InputError(f"{source}, row {frame.index[~blank][0]}: {_TOO_WIDE}.")
        elif header[i]:
            empty &= empty.any() and _equals(frame[i], "")
            repeated &= repeated.any() and _equals(frame[i], header[i])
    table = Table.of(source, frame[named].set_axis([header[i] for i in named], axis=1))
    return Table(source, table.frame.set_axis(frame.index)).where(~(empty | repeated))


def _equals(cells: "pd.Series[Any]", name: str) -> Any:
    if cells.dtype.kind in "fiub":
        return np.zeros(len(cells), bool)
    cells = cells.astype("category")
    hits = np.array([*(clean_name(cell) == name for cell in cells.cat.categories), name == ""])
    return hits[cells.cat.codes.to_numpy()]
