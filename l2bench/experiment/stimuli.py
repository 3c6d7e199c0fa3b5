"""From the sets of a config to single stimuli, each with its row of stimuli.csv and its sound."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from l2bench.errors import InputError
from l2bench.experiment.config import MAX_STIMULI, StimulusSet
from l2bench.experiment.script import exportable
from l2bench.experiment.sources import Sources
from l2bench.experiment.synthesis import RATE, vowel
from l2bench.experiment.wav import recording_to_wav, to_wav
from l2bench.study.one_table import LABELS

UNITS = {"f1": "Hz", "f2": "Hz", "duration": "ms", "f0": "Hz"}
RANGES = {"f1": (200, 1200), "f2": (500, 3200), "duration": (30, 2000), "f0": (60, 400)}


@dataclass(frozen=True)
class Stimulus:
    row: dict[str, Any]
    place: str  # where it is defined, for messages
    recording: Path | None = None

    def __post_init__(self) -> None:
        if self.recording:
            return
        for cue, (low, high) in RANGES.items():
            if not low <= self.row.get(cue, low) <= high:
                raise InputError(
                    f"{self.place}: cannot synthesise {cue} = {self.row[cue]:g}. "
                    f"Give {low} to {high} {UNITS[cue]}."
                )
        if self.row["f2"] <= self.row["f1"]:
            raise InputError(f"{self.place}: f2 is not above f1. Correct either.")

    @property
    def id(self) -> str:
        return str(self.row["stimulus"])

    def wav(self, sources: Sources) -> bytes:
        if not self.recording:
            return to_wav(vowel(**{cue: self.row[cue] for cue in UNITS if cue in self.row}), RATE)
        content = sources.read(self.recording)
        try:
            return recording_to_wav(content)
        except ValueError as error:
            raise InputError(f"{self.place}: {self.recording} {error}.") from None


def stimuli_of(
    name: str, given: StimulusSet, cues: Sequence[str], sources: Sources
) -> list[Stimulus]:
    if given.table is not None:
        return list(_listed(given.table, cues, sources))
    place = f"{sources.config}: stimuli.{name}"
    rows = _combine(given, place)
    for cue in cues:
        if cue not in rows[0]:
            raise InputError(f"{place} has no {cue!r}. Add it, or take it out of study.cues.")
    categories = _stretch(given.category or [""], len(rows), f"{place}.category")
    return [
        Stimulus({"stimulus": f"{name}-{i}", "category": category, **row}, place)
        for i, (row, category) in enumerate(zip(rows, categories, strict=True), 1)
    ]


def _combine(given: StimulusSet, place: str) -> list[dict[str, float]]:
    """A grid crosses the cues' values; in a continuum they move together."""
    axes = {cue: values for cue in UNITS if (values := getattr(given, cue))}
    if not given.grid:
        size = max(map(len, axes.values()))
        columns = [_stretch(values, size, f"{place}.{cue}") for cue, values in axes.items()]
        return [dict(zip(axes, row, strict=True)) for row in zip(*columns, strict=True)]
    if prod(map(len, axes.values())) > MAX_STIMULI:
        raise InputError(f"{place} is over the limit of {MAX_STIMULI:,} stimuli. Take fewer steps.")
    crossed = (dict(zip(axes, row, strict=True)) for row in product(*axes.values()))
    if rows := [row for row in crossed if row["f2"] > row["f1"] + given.gap]:
        return rows
    raise InputError(f"{place} has no vowel with f2 above f1 + gap. Correct one of them.")


def _stretch(values: Sequence[Any], size: int, place: str) -> Sequence[Any]:
    if len(values) not in (1, size):
        raise InputError(
            f"{place} has {len(values)} values for {size} stimuli. Give one, or one for each. "
            "To cross the cues, add grid = true."
        )
    return list(values) * (size // len(values))


def _listed(file: str, cues: Sequence[str], sources: Sources) -> Iterator[Stimulus]:
    """A table of recordings, or without the column `audio`, of vowels to synthesise."""
    table = sources.table(file, "stimulus")
    if not 0 < len(table) <= MAX_STIMULI:
        raise InputError(f"{table.source} needs 1 to {MAX_STIMULI:,} rows.")
    for column in ("start", "end", "features"):
        if column in table:
            raise InputError(
                f"{table.source} has a column {column!r}, but participants hear whole files. "
                "Give each stimulus its own recording, and remove the column."
            )
    recorded = "audio" in table
    if not recorded and not all(cue in table for cue in ("f1", "f2", "duration")):
        raise InputError(f"{table.source} needs a column audio, or f1, f2 and duration.")
    numeric = [*cues, *(cue for cue in UNITS if cue in table and not recorded)]
    columns: dict[str, Any] = {
        name: table.labels(name, optional=True) for name in table.frame.columns
    }
    columns |= {name: table.labels(name) for name in ("stimulus", "audio")[: 1 + recorded]}
    columns |= {cue: table.numbers(cue) for cue in numeric}
    for name in columns.keys() - {*numeric, *LABELS, "audio"}:
        # As text, -30 would be exported as '-30, and could never serve as a cue.
        if columns[name].str.startswith(("-", "+")).any():
            with suppress(InputError):
                columns[name] = table.numbers(name, optional=True)
    for column in ("stimulus", "category", "talker"):
        for label in filter(None, columns.get(column, ())):
            try:
                exportable(label)
            except ValueError as error:
                table.fail(np.asarray(columns[column] == label), column, str(error))
    for number, *cells in zip(table.frame.index, *columns.values(), strict=True):
        row = dict(zip(columns, cells, strict=True))
        recording = sources.path(row.pop("audio"), sources.path(file).parent) if recorded else None
        yield Stimulus(row, f"{table.source}, row {number}", recording)
