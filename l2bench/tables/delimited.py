"""The cells of a table whose rows are lines: CSV and its relatives."""

import csv
import io
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from l2bench.errors import InputError
from l2bench.tables.table import Table, clean_label, clean_name, recoded

TITLE_ROWS = 100  # in which the header is sought
SAMPLE = 1000  # rows from which the columns are sized up
KINDS = {",": "CSV", ";": "CSV", "\t": "tab-separated"}
# The apostrophe with which l2bench keeps a spreadsheet from running a label such as @U.
_SHIELD = re.compile(r"^'(?='*[=+\-@].)")
# A first row of this keeps pandas from reading labels such as 007 as numbers.
_GUARD = "\x7ftext"
_PLAIN = re.compile(r"-?\d+(\.\d+)?")


def delimited_cells(
    source: str, content: bytes, expected: Collection[str], text: Collection[str]
) -> Table:
    """From UTF-8, with the header as it is spelled."""
    start = content[:1_000_000].decode(errors="ignore")
    try:
        head = _find_header(start, expected)
    except csv.Error as error:
        raise InputError(f"{source} is not a table: {error}.") from error
    if head is None:
        raise InputError(f"{source} is empty. It needs a header row and data.")
    kinds = _column_kinds(head, {*expected, *text})
    guard = head.separator.join("0" if kind == "number" else _GUARD for kind in kinds)
    types: Any = {i: kind for i, kind in enumerate(kinds) if kind != "number"}
    gaps: Any = {i: [""] for i in range(len(kinds)) if i not in types}
    body: Any = _Body(f"{guard}\n".encode(), content, len(start[: head.end].encode()))
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                body,
                sep=head.separator,
                header=None,
                dtype=types,
                na_values=gaps,
                keep_default_na=False,
                skip_blank_lines=False,
                # It is slow, and matters only before a quote: cells are stripped anyway.
                skipinitialspace=b" " in content and b' "' in content,
            )
    except pd.errors.ParserError as error:
        raise InputError(f"{source}{_explain(str(error), head.row)}") from error
    frame = frame.set_axis(pd.RangeIndex(head.row, head.row + len(frame))).iloc[1:]
    columns = {i: _labels(x) if x.dtype == "category" else x for i, x in frame.items()}
    header = [_SHIELD.sub("", name) for name in head.names]
    table = _name_columns(source, pd.DataFrame(columns, copy=False), header)
    return Table(source, table.frame, "," if head.separator == ";" else None, KINDS[head.separator])


def _labels(cells: "pd.Series[str]") -> "pd.Series[str]":
    given = cells.cat.categories.tolist()
    names = [clean_label(_SHIELD.sub("", name)) for name in given]
    return recoded(cells, names, (name != _GUARD for name in given))


class _Body:
    """A first line and then the content. Given a BytesIO, pandas would decode and encode it all."""

    def __init__(self, first: bytes, content: bytes, start: int) -> None:
        self._first, self._rest = first, io.BytesIO(content)
        self._rest.seek(start)

    def read(self, size: int = -1) -> bytes:
        first, self._first = self._first, b""
        return first or self._rest.read(size)

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.read, b"")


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
    for separator in KINDS:
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        for number, row in enumerate(islice(reader, TITLE_ROWS), 1):
            names = [clean_label(cell) for cell in row]
            found = len({name.lower() for name in names}.intersection(expected))
            cells = len(set(names) - {""})
            # Without known names, a wider row further down may be data with decimal commas.
            if (found, cells) > merit and (found or number == 1 or merit[1] < 2):
                best, merit = _Header(separator, names, number, lines.tell(), []), (found, cells)
    if best:
        lines = io.StringIO(text[best.end :], newline="")
        best.rows.extend(
            islice(csv.reader(lines, delimiter=best.separator, skipinitialspace=True), SAMPLE)
        )
    return best


def _column_kinds(head: _Header, labels: Collection[str]) -> list[str]:
    """Categories, except for the columns of a long table whose cells are mostly different."""
    kinds = ["category"] * max(map(len, [head.names, *head.rows]))
    if len(head.rows) < SAMPLE:
        return kinds
    for i, (name, column) in enumerate(zip(head.names, zip_longest(*head.rows[:-1]), strict=False)):
        cells = list(filter(None, column))
        if name.lower() in labels or len(set(cells)) <= max(0.9 * len(cells), SAMPLE / 4):
            continue
        # With three decimals throughout, the point may be a thousands mark.
        decimals = {len(cell.partition(".")[2]) for cell in cells}
        is_number = all(map(_PLAIN.fullmatch, cells)) and decimals - {0, 3}
        kinds[i] = "number" if is_number else "str"
    return kinds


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
    """Drops empty rows, the header where it comes again, and nameless columns but the first."""
    named = [i for i, name in enumerate(header) if name or not i]
    empty, repeated = np.ones(len(frame), bool), np.ones(len(frame), bool)
    for i in range(frame.shape[1]):
        if i > named[-1]:
            if not (blank := _equals(frame[i], "")).all():
                raise InputError(f"{source}, row {frame.index[~blank][0]}: {_TOO_WIDE}.")
        elif header[i]:
            for rows, cell in ((empty, ""), (repeated, header[i].lower())):
                if rows.any():
                    rows &= _equals(frame[i], cell)
    table = Table(source, frame[named].set_axis([header[i] for i in named], axis=1))
    return table.where(~(empty | repeated))


def _equals(cells: "pd.Series[Any]", name: str) -> Any:
    if cells.dtype.kind in "fiub":
        return cells.isna().to_numpy() & (name == "")
    cells = cells.astype("category")
    hits = np.array(
        [*(clean_name(cell) == name for cell in cells.cat.categories.tolist()), not name]
    )
    code = cells.cat.codes.to_numpy()
    return hits[code] if hits[:-1].any() else (code < 0) & hits[-1]
