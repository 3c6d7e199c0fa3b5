"""A checked study, and how one is put together from its tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from l2bench.arrays import Sounds
from l2bench.errors import InputError, listing, unknown
from l2bench.sounds.frames import FRAME_COLUMNS as FRAME_COLUMNS
from l2bench.sounds.frames import Source, frames_hash, locations, read_frames
from l2bench.sounds.textgrids import with_intervals
from l2bench.study.config import MAX_CATEGORIES, Config, validate
from l2bench.study.responses import OptionSet, check_responses
from l2bench.tables.table import Table

# The columns by which each file's header is recognised.
FILES = {
    "stimuli": ("stimulus",),
    "responses": ("stimulus", "response"),
    "exposure": ("language", "category"),
    "listeners": ("listener",),
    "talkers": ("talker",),
}
_YES, _NO = ("1", "true", "yes", "y", "t", "x"), ("", "0", "false", "no", "n", "f")
_NO_STIMULI = pd.DataFrame(columns=["stimulus", "talker", "category"], dtype=str).astype("category")
_NO_RESPONSES = pd.DataFrame({"count": []})


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Label columns are categoricals, with "" where a label is not given."""

    config: Config
    stimuli: pd.DataFrame
    responses: pd.DataFrame
    exposure: pd.DataFrame
    listeners: pd.DataFrame
    option_sets: tuple[OptionSet, ...]
    tables: Mapping[str, Table]  # as they were read
    folder: Path = field(default_factory=Path)  # which the paths in the tables start from
    notes: tuple[str, ...] = ()
    arrays: Mapping[str, ArrayLike] = field(default_factory=dict)  # in place of feature files

    @property
    def name(self) -> str:
        return self.config.name

    @property
    def cues(self) -> list[str]:
        return list(self.config.cues)

    @property
    def stimulus_ids(self) -> pd.Index:
        return self.stimuli["stimulus"].cat.categories

    @property
    def has_stand_ins(self) -> bool:
        return len(self.stimuli) > len(self.stimulus_ids)

    @property
    def has_frames(self) -> bool:
        first = self.stimuli if len(self.stimuli) else self.exposure
        return any(column in first for column in FRAME_COLUMNS)

    @cached_property
    def frames(self) -> dict[str, Sounds]:
        """The frames of each row of the stimuli and of the exposure, computed on first use."""
        sounds = {"stimuli": self.stimuli, "exposure": self.exposure}
        tables = {k: Table(self.tables[k].source, rows) for k, rows in sounds.items() if len(rows)}
        return read_frames(tables, Source(self.folder, self.arrays))

    def __repr__(self) -> str:
        return (
            f"<Study {self.name}: {len(self.config.groups)} group(s), "
            f"{len(self.stimulus_ids):,} stimuli, {self.responses['count'].sum():,.0f} responses>"
        )

    def with_cues(self, cues: Sequence[str]) -> "Study":
        config = validate(Config, {**self.config.model_dump(), "cues": cues}, "--cues")
        return assemble(config, self.tables, self.folder, arrays=self.arrays)

    def learning(self, l1: str, l2: str) -> "Study":
        """The exposure alone, for one group that has `l1` and learns `l2`."""
        for name in {l1, l2} - set(self.config.spoken):
            raise unknown(f"language of {self.name}:", name, self.config.spoken)
        groups = {name: {"l1": name} for name in self.config.spoken}
        groups[f"{l1} learning {l2}"] = {"l1": l1, "l2": l2}
        settings = self.config.model_dump() | {"groups": groups}
        return replace(
            self,
            config=validate(Config, settings, "The languages"),
            stimuli=_NO_STIMULI,
            responses=_NO_RESPONSES,
            notes=(),
        )

    def hashes(self) -> dict[str, str]:
        """SHA-256 of the settings and of each table's checked contents, and of the sounds' files."""
        frames = {name: getattr(self, name, table.frame) for name, table in self.tables.items()}
        contents = {"config": self.config.model_dump_json().encode()} | {
            name: repr(list(frame)).encode()
            + pd.util.hash_pandas_object(frame, index=False).to_numpy().tobytes()
            for name, frame in frames.items()
        }
        hashes = {name: sha256(content).hexdigest() for name, content in contents.items()}
        if self.has_frames:
            source = Source(self.folder, self.arrays)
            hashes["sounds"] = frames_hash([self.stimuli, self.exposure], source)
        return hashes


def make_study(
    settings: Mapping[str, Any],
    sounds: str | Path | Mapping[str, ArrayLike] = ".",
    /,
    **tables: pd.DataFrame,
) -> Study:
    """A study from what study.toml would hold, and a DataFrame for each of its files.

    `sounds` is the folder that paths start from, or the arrays that the column `features` names.
    """
    for name in tables.keys() - FILES.keys():
        raise InputError(f"A study has no table {name!r}. Its tables are {listing(FILES)}.")
    config = validate(Config, settings, "The study's settings")
    checked = {name: Table.of(name, frame) for name, frame in tables.items()}
    if isinstance(sounds, Mapping):
        return assemble(config, checked, Path(), arrays=sounds)
    return assemble(config, checked, Path(sounds))


def assemble(
    config: Config,
    tables: Mapping[str, Table],
    folder: Path,
    notes: Sequence[str] = (),
    arrays: Mapping[str, ArrayLike] | None = None,
) -> Study:
    """A study with only exposure has no stimuli and no responses; it still has learning curves."""
    is_heard = "exposure" not in tables or tables.keys() & {"stimuli", "responses"}
    for name in sorted({"stimuli", "responses"} - tables.keys()) if is_heard else ():
        raise InputError(f"The study {config.name} has no {name}.csv. Add it.")
    notes = list(notes)
    sounds = {
        name: with_intervals(tables[name], folder, config.encoding)
        for name in ("stimuli", "exposure")
        if name in tables
    }
    listeners = _listeners(tables.get("listeners"))
    stimuli, responses = _NO_STIMULI, _NO_RESPONSES
    option_sets: tuple[OptionSet, ...] = ()
    if is_heard:
        ids = sounds["stimuli"].labels("stimulus")
        stimuli = _sounds(sounds["stimuli"], config.cues, stimulus=ids)
        stimuli = stimuli.drop_duplicates().sort_values("stimulus", kind="stable")
        excluded = set(listeners["listener"][listeners["exclude"]])
        responses, option_sets = check_responses(
            tables["responses"], config, ids.cat.categories, excluded, notes
        )
        for group in config.groups.keys() - set(responses["group"].cat.categories):
            notes.append(f"The group {group!r} has no responses.")
    exposure = _exposure(sounds.get("exposure"), config, notes)
    checked = stimuli, responses, exposure, listeners, option_sets
    return Study(config, *checked, tables, folder, tuple(notes), arrays or {})


def _sounds(table: Table, cues: Sequence[str], **columns: Any) -> pd.DataFrame:
    """The columns that stimuli and exposure share."""
    paths = locations(table)
    if not cues and not paths:
        raise InputError(
            f"{table.source} describes no sounds. List its cue columns in study.toml, as in "
            f'cues = ["f1", "f2"], or add a column {" or ".join(FRAME_COLUMNS)}.'
        )
    columns = {
        "talker": table.labels("talker", optional=True),
        "category": table.labels("category", optional=True),
        **{cue: table.numbers(cue) for cue in cues},
        **paths,
        **columns,
    }
    extra = table.frame.drop(columns=list(columns), errors="ignore")
    return pd.concat([pd.DataFrame(columns, index=extra.index), extra], axis=1)


def _exposure(table: Table | None, config: Config, notes: list[str]) -> pd.DataFrame:
    if table is None or not len(table):
        return pd.DataFrame(columns=["language", "category", "talker", "count", *config.cues])
    table = table.where(table.counts() > 0)
    language = table.labels("language")
    if unused := [name for name in language.cat.categories if name not in config.spoken]:
        # A misspelling would have the language learned from responses instead, unnoticed.
        undeclared = language.isin([name for name in unused if name not in config.languages])
        problem = f"{{}} is no language of study.toml ({listing(config.spoken)}). Correct it"
        table.check(undeclared, "language", problem)
        notes.append(f"No group has the language(s) {listing(unused)} of {table.source}.")
    for name in language.cat.categories:
        if config.language(name).inventory:
            problem = "{} also has an inventory in study.toml. Keep the rows or the inventory"
            table.check(language == name, "language", problem)
    exposure = _sounds(table, config.cues, language=language, count=table.counts())
    if (size := exposure["category"].nunique()) > MAX_CATEGORIES:
        raise InputError(
            f"{table.source}, column 'category': {size:,} different labels are over the limit "
            f"of {MAX_CATEGORIES:,} categories."
        )
    return exposure


def _listeners(table: Table | None) -> pd.DataFrame:
    if table is None:
        return pd.DataFrame({"listener": [], "exclude": np.zeros(0, bool)})
    names = table.labels("listener")
    table.check(names.duplicated(), "listener", "{} is listed twice. Keep one row")
    exclude = table.labels("exclude", optional=True).astype(str).str.lower()
    table.check(~exclude.isin(_YES + _NO), "exclude", "{} is unclear. Write yes or no")
    return table.frame.assign(listener=names, exclude=exclude.isin(_YES))
