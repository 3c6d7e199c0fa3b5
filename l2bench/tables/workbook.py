"""One sheet of an Excel workbook, as the text that a CSV file of it would hold."""

import csv
import io
import warnings
from collections.abc import Collection
from itertools import chain
from zipfile import BadZipFile, ZipFile

from l2bench.errors import InputError, listing, unknown
from l2bench.tables.table import MAX_BYTES, clean_label, clean_name


def sheet_text(source: str, content: bytes, expected: Collection[str], name: str | None) -> str:
    """The named sheet, or else the only one that shows most of the expected column names."""
    sheets = _sheets(source, content)
    if name is None:
        merit = {
            title: len({clean_name(cell) for cell in chain(*rows[:100])}.intersection(expected))
            for title, rows in sheets.items()
            if any(map(any, rows))
        }
        best = [title for title in merit if merit[title] == max(merit.values())]
        if len(best) > 1:
            raise InputError(
                f"{source} has several sheets that could be meant ({listing(best)}). Save one as "
                "a file of its own, or choose it with 'l2bench study import --sheet'."
            )
        if not best:
            return ""
        name = best[0]
    if name not in sheets:
        raise unknown(f"sheet of {source}:", name, sheets)
    text = io.StringIO()
    csv.writer(text).writerows(sheets[name])
    return text.getvalue()


def _sheets(source: str, content: bytes) -> dict[str, list[list[str]]]:
    from openpyxl import load_workbook

    sheets = {}
    try:
        if sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist()) > MAX_BYTES:
            raise InputError(f"{source} unpacks to more than the limit of 1 GB a file. Split it.")
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True):
                sheet.reset_dimensions()  # some programs state too small a size
                sheets[sheet.title] = [
                    ["" if cell is None else clean_label(cell) for cell in row]
                    for row in sheet.iter_rows(values_only=True)
                ]
    except InputError:
        raise
    except (BadZipFile, KeyError, OSError, SyntaxError, ValueError) as error:
        raise InputError(f"{source} is not an Excel workbook. Save it as .xlsx or CSV.") from error
    return sheets
