"""Rows that stand for all the labelled intervals of a tier in a Praat TextGrid."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from l2bench.errors import InputError, unknown
from l2bench.sounds.audio import library
from l2bench.sounds.frames import paths_in
from l2bench.tables.reading import read_text
from l2bench.tables.table import Table, clean_label

# praatio's pattern for a time in the long format knows no exponent, but Praat writes 5e-05.
_EXPONENT = re.compile(r"(?m)^(\s*(?:xmin|xmax|number) ?= ?)([\d.]+e[-+]?\d+)")


class Interval(NamedTuple):
    start: float
    end: float
    text: str


def read_tiers(path: Path, encoding: str | None) -> dict[str, list[Interval]]:
    """The interval tiers, in order. Of two with one name, the first counts."""
    parser, errors = library("praatio.utilities.textgrid_io"), library("praatio.utilities.errors")
    text = _EXPONENT.sub(lambda m: f"{m[1]}{float(m[2]):.20f}", read_text(path, encoding))
    tiers: dict[str, list[Interval]] = {}
    try:
        for tier in parser.parseTextgridStr(text, includeEmptyIntervals=True)["tiers"]:
            if tier["class"] == "IntervalTier":
                found = [
                    Interval(float(a), float(b), clean_label(c)) for a, b, c in tier["entries"]
                ]
                if found[-1].end < tier["xmax"] - 1e-3:
                    raise ValueError("the intervals stop before their tier does")
                tiers.setdefault(clean_label(tier["name"]), found)
    except (ValueError, LookupError, AttributeError, errors.PraatioException) as error:
        raise InputError(
            f"{path} is cut short or not a TextGrid. Save it from Praat as a text file."
        ) from error
    return tiers


def _labelled(tiers: dict[str, list[Interval]], name: str) -> list[Interval]:
    if name not in tiers:
        raise unknown("interval tier", name, tiers)
    if not (found := [interval for interval in tiers[name] if interval.text]):
        raise InputError(
            f"the tier {name!r} has no labelled interval. Label it, or delete the row."
        )
    return found


def _tokens(tiers: dict[str, list[Interval]], tier: str, phone_tier: str) -> list[dict[str, Any]]:
    intervals = _labelled(tiers, tier)
    tokens: list[dict[str, Any]] = [{"start": a, "end": b, "category": c} for a, b, c in intervals]
    if phone_tier:
        phones = _labelled(tiers, phone_tier)
        middles = np.array([(phone.start + phone.end) / 2 for phone in phones])
        for token in tokens:
            first, last = np.searchsorted(middles, [token["start"], token["end"]])
            token["phones"] = " ".join(phone.text for phone in phones[first:last])
    return tokens


def with_intervals(table: Table, folder: Path, encoding: str | None) -> Table:
    """Replaces each row that names a `tier` by a row for each labelled interval of that tier."""
    if "audio" not in table or not ("tier" in table or "textgrid" in table):
        return table
    table.require(["tier"])
    columns = [table.labels(name, optional=True) for name in ("tier", "phone_tier", "textgrid")]
    rows, given = (
        {},
        zip(table.frame.to_dict("records"), paths_in(table, "audio"), *columns, strict=True),
    )
    for i, (row, audio, tier, phone_tier, grid) in enumerate(given):
        number = table.frame.index[i]
        if not tier:
            rows[str(number)] = row
            continue
        path = folder / (grid.replace("\\", "/") or f"{audio.rpartition('.')[0]}.TextGrid")
        try:
            tokens = _tokens(read_tiers(path, encoding), tier, phone_tier)
        except InputError as error:
            table.fail(np.arange(len(table)) == i, "tier", str(error).rstrip("."))
        for n, token in enumerate(tokens, 1):
            if len(tokens) > 1 and "stimulus" in row:
                token["stimulus"] = f"{clean_label(row['stimulus'])}_{n}"
            rows[f"{number} (token {n})"] = {**row, **token}
    return replace(table, frame=pd.DataFrame(list(rows.values()), list(rows)))
