"""The one way in which l2bench reads a text file or a table from disk."""

from codecs import BOM_UTF8
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from l2bench.errors import InputError
from l2bench.tables.arff import arff_cells
from l2bench.tables.delimited import delimited_cells
from l2bench.tables.praat_tables import praat_cells
from l2bench.tables.praat_text import SIGNATURE
from l2bench.tables.records import record_cells
from l2bench.tables.table import MAX_BYTES, Table, clean_label
from l2bench.tables.workbook import sheet_text

_READERS = {"Praat": praat_cells, "ARFF": arff_cells, "JSON": record_cells}


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of 1 GB a file. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def _decode(path: Path, encoding: str | None) -> CharsetMatch:
    allowed = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    match = from_bytes(read_bytes(path), cp_isolation=allowed, threshold=1.0).best()
    if match is None or (b"\0" in match.raw and "\0" in str(match)):
        raise InputError(
            f"{path} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Save it as UTF-8 text (in Praat, 'Save as text file'), or name its encoding."
        )
    return match


def read_text(path: Path, encoding: str | None = None) -> str:
    return str(_decode(path, encoding))


def read_table(
    path: Path, expected: Collection[str], encoding: str | None = None, text: Collection[str] = ()
) -> Table:
    """Reads a table whose header has the expected columns, below any title rows.

    Cells stay text. Only long columns of measurements that are not named in `expected` or `text`
    are converted at once, which is faster.
    """
    cells = read_cells(path, expected, encoding, text)
    named = Table.of(cells.source, cells.frame.drop(columns="", errors="ignore"))
    return replace(cells, frame=named.frame.set_axis(cells.frame.index))


def read_cells(
    path: Path,
    expected: Collection[str],
    encoding: str | None = None,
    text: Collection[str] = (),
    sheet: str | None = None,
) -> Table:
    """As `read_table`, but the header stays as it is spelled, for it may hold labels."""
    source, suffix = str(path), path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: {suffix} files are not supported. Save it as .xlsx or CSV.")
    if suffix in (".xlsx", ".xlsm"):
        content = sheet_text(source, read_bytes(path), expected, sheet).encode()
        return replace(
            delimited_cells(source, content, expected, text), usual_mark=".", kind="Excel"
        )
    match = _decode(path, encoding)
    start = bytes(match.raw[:1000]).decode(match.encoding, "ignore").removeprefix("\ufeff")
    kind = "Praat" if SIGNATURE.match(start) else suffix[1:].upper()
    if kind in _READERS:
        frame = _READERS[kind](source, str(match)).astype("category")
        return Table(source, frame.rename(columns=clean_label), ".", kind)
    as_it_is = match.encoding == "utf_8"
    content = bytes(match.raw).removeprefix(BOM_UTF8) if as_it_is else str(match).encode()
    del match  # and with it the decoded copy
    return delimited_cells(source, content, expected, text)
