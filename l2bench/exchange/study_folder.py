"""Writes a study as a folder of plain files."""

from pathlib import Path
from typing import Any

import pandas as pd

from l2bench.errors import InputError
from l2bench.report.folder import write_folder
from l2bench.report.formats import csv_file
from l2bench.study.study import Study
from l2bench.tables.table import LABELS, Table, as_labels

_FIRST = ("group", "listener", "stimulus", "response")


def tidy(frame: pd.DataFrame, read: Table | None) -> pd.DataFrame:
    """Without empty columns, and with numbers as numbers, whichever decimal mark they had."""
    table = Table("", frame, read.usual_mark if read else None)
    order = [*(name for name in _FIRST if name in table), *frame.columns]
    columns = {name: _typed(table, name) for name in order}
    used = {name: cells for name, cells in columns.items() if (cells.notna() & (cells != "")).any()}
    return pd.DataFrame(used, index=frame.index)


def _typed(table: Table, name: str) -> "pd.Series[Any]":
    cells = table.frame[name]
    if cells.dtype.kind in "iub":
        return cells
    labels = None if cells.dtype.kind == "f" else as_labels(cells)
    if labels is not None:
        texts = labels.cat.categories
        is_id = name in (*LABELS, "language") or texts.str.match(r"0\d|\d{16}").any()
        if is_id or not texts.str.contains(r"\d").any():
            return labels
    try:
        numbers = pd.Series(table.numbers(name, optional=True), table.frame.index)
    except InputError:
        return cells
    is_whole = ((numbers % 1 == 0) & (numbers.abs() < 1e15)) | numbers.isna()
    return numbers.astype("Int64") if is_whole.all() else numbers


def write_study(study: Study, folder: Path) -> None:
    files = {"study.toml": study.config.as_file()}
    for name in study.tables:
        frame = tidy(getattr(study, name), study.tables[name])
        spare = ["option_set"]
        if "count" in frame and (frame["count"] == 1).all():
            spare.append("count")
        files[f"{name}.csv"] = csv_file(frame.drop(columns=spare, errors="ignore"))
    write_folder(folder, files)
