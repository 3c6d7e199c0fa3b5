"""Sounds as sequences: a frames x features array for each row that names a file."""

import posixpath
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from l2bench.arrays import Sounds
from l2bench.errors import InputError
from l2bench.sounds.audio import library, read_audio
from l2bench.sounds.features import Frames, cepstra, token_features
from l2bench.sounds.matrices import as_frames, read_matrix
from l2bench.tables.reading import read_bytes
from l2bench.tables.table import Table, as_labels

FRAME_COLUMNS = ("features", "audio")  # learners get the first of these that the study has
SPAN = {"start": 0.0, "end": np.inf}  # in seconds, with what an empty cell means


def paths_in(table: Table, column: str) -> "pd.Series[str]":
    """One spelling for each path, so that a stimulus is recognised in the exposure."""
    return as_labels(table.labels(column).map(lambda p: posixpath.normpath(p.replace("\\", "/"))))


def locations(table: Table) -> dict[str, Any]:
    """The checked columns that say where each row's sound is."""
    columns: dict[str, Any] = {c: paths_in(table, c) for c in FRAME_COLUMNS if c in table}
    if not columns or not any(name in table for name in SPAN):
        return columns
    for name, default in SPAN.items():
        given = table.numbers(name, optional=True) if name in table else np.full(len(table), np.nan)
        columns[name] = np.where(np.isnan(given), default, given)
    table.check(columns["start"] < 0, "start", "{} is negative. Give seconds into the recording")
    table.check(columns["end"] <= columns["start"], "end", "{} is not after the start. Correct it")
    if "features" in columns:
        parts = pd.DataFrame({name: columns[name] for name in ("features", *SPAN)})
        problem = "{} has several spans, but only audio can be cut. Save a matrix for each token"
        table.check(parts.duplicated("features") & ~parts.duplicated(), "features", problem)
    return columns


@dataclass(frozen=True)
class Source:
    folder: Path
    arrays: Mapping[str, ArrayLike]

    def read(self, column: str, name: str) -> Frames:
        if column == "audio":
            return cepstra(read_audio(self.folder / name))
        if name in self.arrays:
            return as_frames(self.arrays[name], f"The array {name!r}")
        return read_matrix(self.folder / name)


def read_frames(tables: Mapping[str, Table], source: Source) -> dict[str, Sounds]:
    """The frames of each row of each table. Each file is read once."""
    column = next(c for c in FRAME_COLUMNS if c in next(iter(tables.values())))
    if column == "audio":  # a missing library is no row's fault
        library("soundfile"), library("kaldi_native_fbank")
    read: dict[str, Frames] = {}
    found = {}
    for key, table in tables.items():
        names, frames = table.labels(column), np.empty(len(table), object)
        spans = table.frame.reindex(columns=list(SPAN)).fillna(SPAN).to_numpy()
        for i, name in enumerate(names):
            try:
                if name not in read:
                    read[name] = source.read(column, name)
                    _check_width(name, read[name], next(iter(read.values())))
                frames[i] = (
                    token_features(read[name], *spans[i]) if column == "audio" else read[name]
                )
            except InputError as error:
                table.fail(np.arange(len(table)) == i, column, str(error).rstrip("."))
        found[key] = frames
    return found


def _check_width(name: str, frames: Frames, first: Frames) -> None:
    if frames.shape[1] != first.shape[1]:
        raise InputError(
            f"{name!r} has {frames.shape[1]} features a frame, the files before it "
            f"{first.shape[1]}. Save one row per frame."
        )


def frames_hash(tables: Iterable[pd.DataFrame], source: Source) -> str:
    """Of the files' contents. One that is unreadable matters only to a learner that needs it."""
    digest = sha256()
    for name in sorted({name for t in tables for c in FRAME_COLUMNS if c in t for name in t[c]}):
        with suppress(InputError):
            digest.update(
                source.read("features", name).tobytes()
                if name in source.arrays
                else read_bytes(source.folder / name)
            )
    return digest.hexdigest()
