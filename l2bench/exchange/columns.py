"""From the names that a user's columns have to the names that a study needs."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count

import pandas as pd

from l2bench.errors import InputError, listing
from l2bench.study.one_table import LISTENER_NAMES, familiar_cues
from l2bench.tables.table import LABELS, Table, as_labels, clean_label, clean_name

NUMBERS = ("count", "trial", "rating")
ALIASES = {
    "listener": (
        *(name + end for name in LISTENER_NAMES for end in ("", "_id", " id", "id")),
        "participant private id",
    ),
    "stimulus": ("stim", "sound", "soundfile", "file", "filename", "audio", "wav", "item"),
    "talker": ("speaker",),
}
AUDIO_SUFFIX = re.compile(r"\.(wav|mp3|ogg|flac|aiff?|m4a|webm|mp4)$", re.IGNORECASE)


def named(cells: Table, rename: Mapping[str, str]) -> Table:
    """Lower-case names, after the user's renaming. An exact spelling tells two names apart."""
    header = list(cells.frame.columns)
    chosen = {
        i: clean_name(new)
        for old, new in rename.items()
        for i, name in enumerate(header)
        if name == clean_label(old) or (old not in header and name.lower() == clean_name(old))
    }
    spelled: dict[str, str] = {}
    names = {}
    for i in sorted(range(len(header)), key=lambda i: i not in chosen):
        name = chosen.get(i, header[i].lower())
        if name in spelled:
            matters = name in (*LABELS, *NUMBERS) or familiar_cues([name])
            if i in chosen or (matters and name not in chosen.values()):
                raise InputError(
                    f"{cells.source}: the columns {spelled[name]!r} and {header[i]!r} would both "
                    f"be {name!r}. Give one another name with --rename, or in the file."
                )
            name = next(free for n in count(2) if (free := f"other {name} {n}") not in spelled)
        names[i], spelled[name] = name, header[i]
    frame = cells.frame.set_axis([names[i] for i in range(len(header))], axis=1)
    return replace(cells, frame=frame, spelled=spelled)


def renamed(table: Table, old: str, new: str) -> Table:
    """Unless there is no column `old`, or already a column `new`."""
    if old not in table or new in table:
        return table
    spelled = {**table.spelled, new: table.spelled.get(old, old)}
    return replace(table, frame=table.frame.rename(columns={old: new}), spelled=spelled)


def adopt(table: Table, role: str, candidates: Iterable[str] | None = None) -> Table:
    """Gives a missing role to the one column that could have it."""
    names = ALIASES[role] if candidates is None else candidates
    found = [] if role in table else [name for name in names if filled(table, name).any()]
    if len(found) > 1:
        theirs = [table.spelled.get(name, name) for name in found]
        raise InputError(
            f"{table.source}: the {role} could be in any of the columns {listing(theirs)}. "
            f'Choose, as in --rename "{theirs[0]}={role}".'
        )
    return renamed(table, found[0], role) if found else table


def text(table: Table, column: str) -> "pd.Series[str]":
    """Any column as clean text, which is empty if the table lacks it."""
    if column not in table:
        return pd.Series("", index=table.frame.index, dtype=str)
    return as_labels(table.frame[column]).astype(str)


def filled(table: Table, column: str) -> "pd.Series[bool]":
    return text(table, column) != ""


def assigned(table: Table, **columns: object) -> Table:
    return replace(table, frame=table.frame.assign(**columns))  # type: ignore[arg-type]


def emptied(table: Table, spellings: Iterable[str], columns: Iterable[str]) -> Table:
    """Empties the cells that spell "nothing"."""
    texts, nothing = {c: text(table, c) for c in columns if c in table}, list(spellings)
    return assigned(table, **{c: cells.mask(cells.isin(nothing), "") for c, cells in texts.items()})
