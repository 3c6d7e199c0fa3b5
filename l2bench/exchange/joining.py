"""Puts the files of an import together: trials with trials, and trials with their cues."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from l2bench.cues.kinds import units_differ
from l2bench.errors import InputError, listing
from l2bench.exchange.account import Account
from l2bench.exchange.columns import AUDIO_SUFFIX, assigned, text
from l2bench.study.one_table import familiar_cues
from l2bench.tables.table import Table, clean_label

SOUNDS = ("stimulus", "a", "b")


def stacked(
    files: Mapping[Path, Table], per_file: str, cues: Sequence[str], account: Account
) -> Table:
    """One table. Where a file does not say who listened, its name does."""
    tables = [table for table in files.values() if len(table)]
    if not tables:
        raise InputError(
            f"No trial with a response is left in {next(iter(files))}"
            f"{' or the other files' * (len(files) > 1)}. Skipped: "
            f"{', '.join(dict.fromkeys(s[1] for s in account.skipped)) or 'nothing'}. If a column "
            "was not found, name it with --rename COLUMN=response or --rename COLUMN=stimulus."
        )
    if len(files) == 1:
        return tables[0]
    _check_units(tables, cues)
    frames = []
    seen: dict[bytes, str] = {}
    nameless: dict[bytes, str] = {}
    for name, table in zip(_names(list(files)), files.values(), strict=True):
        if not len(table):
            account.notes.append(f"{table.source} has no trials.")
            continue
        if (text(table, per_file) == "").all():
            if (twin := nameless.setdefault(_fingerprint(table), table.source)) != table.source:
                account.notes.append(f"{twin} and {table.source} are alike. Is one a copy?")
            table = assigned(table, **{per_file: name})
            account.columns.append((per_file, "the name of the file"))
        frames.append(
            table.frame.set_axis([f"{row} of {table.source}" for row in table.frame.index])
        )
        if (twin := seen.setdefault(_fingerprint(table), table.source)) != table.source:
            raise InputError(f"{twin} and {table.source} hold the same trials. Leave one out.")
    homes = Counter(who for table in tables for who in text(table, "listener").unique() if who)
    if per_file == "listener" and (spread := sorted(who for who in homes if homes[who] > 1)):
        account.notes.append(f"An id in several files is one person: {listing(spread, 5)}.")
    return Table("The trials", pd.concat(frames), ".", spelled=tables[0].spelled)


def _fingerprint(table: Table) -> bytes:
    """Equal for a copy of a file that names its listener, and for its export in another format."""
    columns = [*SOUNDS, "listener", "group", "condition", "phase", "response", "count"]
    cells = pd.DataFrame({column: text(table, column) for column in columns})
    return pd.util.hash_pandas_object(cells, index=False).to_numpy().tobytes()


def _names(paths: Sequence[Path]) -> list[str]:
    """As short as tells the files apart."""
    full = [path.resolve().with_suffix("") for path in paths]
    if len({path.name for path in full}) == len(set(full)):
        return [clean_label(path.name) for path in full]
    return [clean_label(path.relative_to(os.path.commonpath(full)).as_posix()) for path in full]


def _check_units(tables: Sequence[Table], cues: Sequence[str]) -> None:
    for cue in cues or familiar_cues(tables[0].frame.columns):
        samples = [(t.source, t.frame[cue].dropna().to_numpy()) for t in tables if cue in t]
        for (one, x), (other, y) in pairwise(s for s in samples if len(s[1])):
            if units_differ(x, y):
                raise InputError(
                    f"Column {cue!r} seems to be in different units: about {np.median(x):.3g} in "
                    f"{one}, and {np.median(y):.3g} in {other}. Convert one."
                )


def joined(
    trials: Table, stimuli: Table, cues: Sequence[str], account: Account
) -> tuple[Table, Table]:
    """The stimuli that were played, and the trials with these stimuli's ids."""
    trials.require(["stimulus"])
    stimuli = stimuli.where(~stimuli.frame.duplicated())
    ids = stimuli.labels("stimulus").astype(str)
    played = {column: text(trials, column) for column in SOUNDS if column in trials}
    match = _match({name for names in played.values() for name in names.unique()} - {""}, set(ids))
    for column, names in played.items():
        problem = f"{{}} is not in {stimuli.source}. Add it there, or leave it out with --skip"
        trials.check(~names.isin([*match, ""]), column, problem)
    trials = assigned(trials, **{c: names.map(match | {"": ""}) for c, names in played.items()})
    if any(name != found for name, found in match.items()):
        account.notes.append("Stimuli are matched by file name, without folder and extension.")
    stimuli = account.skip(stimuli, ~ids.isin(match.values()), "a stimulus that nobody heard")
    ids = text(stimuli, "stimulus")
    problem = "{} is listed twice with different values. Keep one row for each stimulus"
    stimuli.check(ids.duplicated(), "stimulus", problem)

    described = [c for c in dict.fromkeys([*cues, "talker", "category"]) if c in trials]
    for column in (c for c in described if c not in stimuli):
        values = trials.frame[["stimulus", column]].drop_duplicates()
        clash = trials.frame.index.isin(values.index[values["stimulus"].duplicated()])
        trials.check(clash, column, "{} differs from this stimulus's earlier value. Correct it")
        stimuli = assigned(stimuli, **{column: ids.map(values.set_index("stimulus")[column])})
    return stimuli, replace(trials, frame=trials.frame.drop(columns=described))


def _match(played: set[str], ids: set[str]) -> dict[str, str]:
    """By id, or else by a file name that only one id and only one of the sounds played have."""
    candidates, rivals = defaultdict(list), defaultdict(set)
    for name in ids:
        for ending in _endings(name):
            candidates[ending].append(name)
    for name in played:
        for ending in _endings(name):
            rivals[ending].add(_endings(name)[0])
    match = {name: name for name in played & ids}
    for name in played - ids:
        ending = next((ending for ending in _endings(name) if ending in candidates), "")
        if ending and len(candidates[ending]) == len(rivals[ending]) == 1:
            found = candidates[ending][0]
            if ending in (_endings(name)[0], _endings(found)[0]):  # no folder contradicts it
                match[name] = found
    return match


def _endings(name: str) -> list[str]:
    """For sounds/f/a.wav: sounds/f/a, f/a and a."""
    parts = AUDIO_SUFFIX.sub("", name).replace("\\", "/").removeprefix("./").split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
