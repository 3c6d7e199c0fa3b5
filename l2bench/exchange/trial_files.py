"""One file of trials, of any kind, as the answered rows with the columns of a study."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from l2bench.errors import InputError, listing
from l2bench.exchange.columns import (
    ALIASES,
    NUMBERS,
    adopt,
    assigned,
    emptied,
    filled,
    named,
    renamed,
    text,
)
from l2bench.exchange.platforms import COLUMNS, PLATFORMS, platform_of
from l2bench.exchange.request import Request
from l2bench.exchange.wide import long_counts
from l2bench.study.one_table import familiar_cues
from l2bench.study.responses import TRAINING, split_options
from l2bench.tables.table import LABELS, Table, clean_name

_EXPECTED = {
    *("stimulus", "response", *ALIASES["listener"], *ALIASES["stimulus"]),
    *COLUMNS,
}


def read_trials(path: Path, request: Request) -> Table:
    """Its `kind` names the program that wrote it, if that is known."""
    account = request.account
    cells = request.cells(path, _EXPECTED, request.sheet)
    table = long_counts(cells, request) if request.wide else _trial_rows(cells, request)
    account.files.append((cells.source, table.kind, len(cells)))
    table = emptied(table, ["--undefined--", *request.missing], LABELS)
    table = adopt(adopt(table, "listener"), "talker")
    cues = [c for c in (*request.cues, *familiar_cues(table.frame.columns)) if c in table]
    # In a plain table, an answered row without cues is a mistake rather than an instruction screen.
    if "stimulus" in table or (cues and table.kind in [platform.name for platform in PLATFORMS]):
        sounds = ["stimulus"] if "stimulus" in table else cues
        played = np.any([filled(table, column) for column in sounds], axis=0)
        table = account.skip(table, ~played, "no stimulus")
    training = text(table, "phase").str.lower() == TRAINING
    _check_question_marks(table, cells.kind, request)
    table = _decoded(table, request)
    table = account.skip(table, ~filled(table, "response") & ~training, "no response")
    table = request.in_unicode(_triplets(table, request.triplet))
    # Parsed here, because each file has a decimal mark of its own.
    numbers = {c: table.numbers(c, optional=True) for c in (*cues, *NUMBERS) if c in table}
    account.understood(table, [*LABELS, *NUMBERS])
    return assigned(table, **numbers)


def _trial_rows(cells: Table, request: Request) -> Table:
    table = request.chosen_rows(named(cells, request.rename))
    if platform := platform_of(table):
        table = platform.trials(table, request)
        wanted = {*LABELS, *NUMBERS, *ALIASES["listener"], *ALIASES["talker"], *request.cues}
        wanted |= {*familiar_cues(table.frame.columns), *map(clean_name, request.keep)}
        wanted |= {*map(clean_name, request.rename.values()), *_code_columns(request).values()}
        frame = table.frame[[column for column in table.frame.columns if column in wanted]]
        # A session that was broken off early has no columns for its trials.
        return replace(table, frame=frame, kind=platform.name)
    if table.kind == "ARFF" and len(table.frame.columns):  # WEKA's class is the last attribute
        table = renamed(table, table.frame.columns[-1], "response")
    if "response" not in table:
        raise InputError(
            f"{table.source} has no column 'response'. Name one of {listing(cells.frame.columns)} "
            "with --rename COLUMN=response, or give --wide for a column of counts per label."
        )
    table = renamed(adopt(table, "stimulus"), "goodness", "rating")
    return replace(table, frame=table.frame.drop(columns="", errors="ignore"))


def _check_question_marks(table: Table, kind: str, request: Request) -> None:
    if kind in ("tab-separated", "Praat") and "?" not in (*request.options, *request.codes):
        problem = (
            "{} is what Praat writes for an empty cell, but also a SAMPA label. Give "
            '--missing "?" if it is no response, or list it in --options'
        )
        table.check((text(table, "response") == "?") & (not request.wide), "response", problem)


def _code_columns(request: Request) -> dict[str, str]:
    """The codes whose label is in a column, written as in f={left_label}."""
    found = {code: re.fullmatch(r"\{(.+)\}", label) for code, label in request.codes.items()}
    return {code: clean_name(match[1]) for code, match in found.items() if match}


def _decoded(table: Table, request: Request) -> Table:
    if not request.codes or "response" not in table:
        return table
    said, codes = text(table, "response"), {"": "", **request.codes}
    problem = (
        f"{{}} is none of the codes ({listing(request.codes)}). Add it to --code, with nothing "
        "after the = if it is no response"
    )
    table.check(~said.isin(codes), "response", problem)
    labels = said.map(codes)
    for code, column in _code_columns(request).items():
        used = table.where(said == code)
        labels[used.frame.index] = used.labels(column).astype(str)
    if "options" in table:
        cells = text(table, "options")
        each = {x: (codes.get(o, o) for o in split_options(x)) for x in cells.unique()}
        table = assigned(table, options=cells.map({x: "|".join(each[x]) for x in each}))
    return assigned(table, response=labels)


def _triplets(table: Table, order: str | None) -> Table:
    """ExperimentMFC joins the sounds of a trial with commas."""
    if order is None or not len(table):
        return table
    sounds = table.labels("stimulus").astype(str).str.split(",")
    table.check(sounds.map(len) != 3, "stimulus", "{} is not three sounds, as --triplet needs")
    columns = ["stimulus" if letter == "x" else letter for letter in order]
    return assigned(table, **{c: sounds.str[i].str.strip() for i, c in enumerate(columns)})
