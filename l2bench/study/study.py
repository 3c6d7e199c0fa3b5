"""A checked study, and how one is put together from its tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from l2bench.errors import InputError, listing
from l2bench.study.config import MAX_CATEGORIES, Config, validate
from l2bench.study.responses import OptionSet, check_responses
from l2bench.study.table import Table

# The columns by which each file's header is recognised.
FILES = {
    "stimuli": ("stimulus",),
    "responses": ("stimulus", "response"),
    "exposure": ("language", "category"),
    "listeners": ("listener",),
    "talkers": ("talker",),
}
FRAME_COLUMNS = ("features",)
_YES, _NO = ("1", "true", "yes", "y", "t", "x"), ("", "0", "false", "no", "n", "f")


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

    def __repr__(self) -> str:
        return (
            f"<Study {self.name}: {len(self.config.groups)} group(s), "
            f"{len(self.stimulus_ids):,} stimuli, {self.responses['count'].sum():,.0f} responses>"
        )

    def with_cues(self, cues: Sequence[str]) -> "Study":
        config = validate(Config, {**self.config.model_dump(), "cues": cues}, "--cues")
        return assemble(config, self.tables, self.folder)

    def hashes(self) -> dict[str, str]:
        """SHA-256 of the settings and of each table's checked contents."""
        frames = {name: getattr(self, name, table.frame) for name, table in self.tables.items()}
        contents = {"config": self.config.model_dump_json().encode()} | {
            name: repr(list(frame)).encode()
            + pd.util.hash_pandas_object(frame, index=False).to_numpy().tobytes()
            for name, frame in frames.items()
        }
        return {name: sha256(content).hexdigest() for name, content in contents.items()}


def make_study(settings: Mapping[str, Any], **tables: pd.DataFrame) -> Study:
    """A study from what study.toml would hold, and a DataFrame for each of its files."""
    for name in tables.keys() - FILES.keys():
        raise InputError(f"A study has no table {name!r}. Its tables are {listing(FILES)}.")
    config = validate(Config, settings, "The study's settings")
    return assemble(config, {name: Table.of(name, frame) for name, frame in tables.items()}, Path())


def assemble(
    config: Config, tables: Mapping[str, Table], folder: Path, notes: Sequence[str] = ()
) -> Study:
    for name in sorted({"stimuli", "responses"} - tables.keys()):
        raise InputError(f"The study {config.name} has no {name}.csv. Add it.")
    notes = list(notes)
    stimuli = _sounds(tables["stimuli"], config.cues, stimulus=tables["stimuli"].labels("stimulus"))
    stimuli = stimuli.drop_duplicates().sort_values("stimulus", kind="stable")
    listeners = _listeners(tables.get("listeners"))
    responses, option_sets = check_responses(
        tables["responses"],
        config,
        stimuli["stimulus"].cat.categories,
        set(listeners["listener"][listeners["exclude"]]),
        notes,
    )
    for group in config.groups.keys() - set(responses["group"].cat.categories):
        notes.append(f"The group {group!r} has no responses.")
    exposure = _exposure(tables.get("exposure"), config, notes)
    return Study(
        config, stimuli, responses, exposure, listeners, option_sets, tables, folder, tuple(notes)
    )


def _sounds(table: Table, cues: Sequence[str], **columns: Any) -> pd.DataFrame:
    """The columns that stimuli and exposure share."""
    paths = {name: table.labels(name) for name in FRAME_COLUMNS if name in table}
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
