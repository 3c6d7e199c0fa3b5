"""From the files of an experiment to a study folder."""

import glob
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from l2bench.analyses.entries import names
from l2bench.errors import InputError, listing, unknown
from l2bench.exchange.account import COLUMNS, FILES, SKIPPED, Account
from l2bench.exchange.catalogue import Summary, summarise
from l2bench.exchange.columns import ALIASES, adopt, assigned, renamed, text
from l2bench.exchange.joining import joined, stacked
from l2bench.exchange.request import Request
from l2bench.exchange.study_folder import write_study
from l2bench.exchange.trial_files import read_trials
from l2bench.exchange.trigraphs import from_trigraphs
from l2bench.exposure.languages import Languages
from l2bench.plugin.registry import Plugin, Registry
from l2bench.report.folder import check_is_new
from l2bench.report.formats import to_text
from l2bench.report.sheet import Block, Sheet
from l2bench.study.config import FORMAT, Config, validate
from l2bench.study.loading import open_study
from l2bench.study.one_table import familiar_cues, find_cues, is_simulated, split_stimuli
from l2bench.study.responses import split_options
from l2bench.study.study import FRAME_COLUMNS, Study, assemble
from l2bench.tables.table import Table, clean_label, clean_name
from l2bench.tasks.meanings import meanings_of
from l2bench.tasks.trials import trials_of

Names = str | Sequence[str]  # a list, or separated by commas
PER_FILE = ("listener", "group", "condition", "phase")
TRIPLETS = ("abx", "axb", "xab")
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".json", ".arff", ".table", ".resultsmfc")


@dataclass(frozen=True, eq=False, repr=False)
class Imported:
    study: Study  # as it was read back from the new folder
    files: pd.DataFrame
    columns: pd.DataFrame
    skipped: pd.DataFrame
    summary: Summary
    notes: list[str]

    def blocks(self) -> Iterator[Block]:
        for title, table, by in (
            ("Read", self.files, "format"),
            ("Skipped", self.skipped, "reason"),
        ):
            rows = [
                [str(key), listing(part["file"], 2), f"{part['rows'].sum():,}"]
                for key, part in table.groupby(by, sort=False)
            ]
            if rows:
                yield Sheet(title, [by, "files", "rows"], rows, labels=2)
        yield Sheet("Understood", ["column", "taken from"], self.columns.to_numpy().tolist(), 2)
        yield from self.summary.blocks()

    def __repr__(self) -> str:
        return to_text(self.blocks())


def import_study(
    files: str | Path | Iterable[str | Path],
    out: str | Path,
    *,
    stimuli: str | Path | None = None,
    exposure: str | Path | None = None,
    listeners: str | Path | None = None,
    rename: Mapping[str, str] | None = None,
    codes: Mapping[Any, Any] | None = None,
    only: Mapping[str, Names] | None = None,
    skip: Mapping[str, Names] | None = None,
    missing: Names = (),
    options: Names = (),
    cues: Names = (),
    keep: Names = (),
    units: Mapping[str, str] | None = None,
    l1: str | None = None,
    l2: str | None = None,
    groups: Mapping[str, Names] | None = None,
    inventories: Mapping[str, str] | None = None,
    wide: bool = False,
    per_file: str = "listener",
    triplet: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    simulated: bool = False,
    plugins: Iterable[Plugin] = (),
) -> Imported:
    """Makes a study folder from tables of trials or counts. Nothing is written unless it is valid.

    `rename` and `codes` go from your names to l2bench's: {"key_resp.keys": "response"} and
    {"f": "i"}. `groups` gives each group's languages, as in {"learners": ["es", "nl"]}.
    """
    folder, account, registry = Path(out).expanduser(), Account(), Registry(plugins)
    check_is_new(folder)
    if per_file not in PER_FILE:
        raise unknown("value for --per-file:", per_file, PER_FILE)
    if triplet not in (None, *TRIPLETS):
        raise unknown("order of a triplet", str(triplet), TRIPLETS)
    request = Request(
        rename=rename or {},
        codes={clean_label(code): clean_label(label) for code, label in (codes or {}).items()},
        only={column: _labels(values) or [""] for column, values in (only or {}).items()},
        skip={column: _labels(values) or [""] for column, values in (skip or {}).items()},
        missing=_labels(missing),
        options=_labels(options),
        cues=[clean_name(cue) for cue in names(cues)],
        keep=names(keep),
        wide=wide,
        triplet=triplet,
        sheet=sheet,
        encoding=encoding,
        account=account,
    )
    given = {"stimuli": stimuli, "exposure": exposure, "listeners": listeners}
    tables = {k: _side_table(k, Path(v).expanduser(), request) for k, v in given.items() if v}
    others = {Path(table.source).resolve() for table in tables.values()}
    read = {path: read_trials(path, request) for path in _paths(files, others)}
    request.check_all_was_used()
    trials = stacked(read, per_file, request.cues, account)
    chosen = _describe_sounds(tables, trials, request)
    trials = tables["responses"]
    settings = {
        "format": FORMAT,
        "name": folder.resolve().name,
        "simulated": simulated or is_simulated(trials),
        "cues": chosen,
        "options": list(map(from_trigraphs, request.options)) or _shared_options(trials),
        "units": units,
        "groups": _groups(trials, l1, l2, groups or {}),
    }
    if settings["options"] == _shared_options(trials):
        tables["responses"] = replace(
            trials, frame=trials.frame.drop(columns="options", errors="ignore")
        )
    settings["languages"] = _languages(settings["groups"], tables, inventories or {}, registry)
    config = validate(Config, {k: v for k, v in settings.items() if v}, "The options")
    study = assemble(config, tables, folder)
    _check(study, registry, request)
    write_study(study, folder)
    study = open_study(folder, None, registry)
    summary = summarise(study, registry)
    return Imported(
        study,
        pd.DataFrame(account.files, columns=FILES),
        pd.DataFrame(list(dict.fromkeys(account.columns)), columns=COLUMNS),
        pd.DataFrame(account.skipped, columns=SKIPPED),
        summary,
        list(dict.fromkeys([*account.notes, *summary.notes])),
    )


def _labels(values: Names) -> list[str]:
    return names(clean_label(values) if isinstance(values, str) else map(clean_label, values))


def _paths(files: str | Path | Iterable[str | Path], others: set[Path]) -> list[Path]:
    """A folder stands for its tables. Patterns are expanded here, as Windows' shell does not."""
    found: list[Path] = []
    for given in [files] if isinstance(files, str | Path) else files:
        path = Path(given).expanduser()
        if path.is_dir():
            tables = (p for p in path.iterdir() if p.suffix.lower() in _TABLE_SUFFIXES)
            found += sorted(p for p in tables if not p.name.startswith((".", "~$")))
        else:
            matches = [] if path.exists() else sorted(glob.glob(str(path)))  # noqa: PTH207
            found += map(Path, matches or [str(path)])
    if len(found) > 1:
        found = [path for path in found if path.resolve() not in others]
    if not found:
        raise InputError("There are no tables to import. Name files, or a folder that has some.")
    return list({path.resolve(): path for path in found}.values())


def _side_table(name: str, path: Path, request: Request) -> Table:
    role = {"stimuli": "stimulus", "listeners": "listener"}.get(name)
    table = request.table(path, [role, *ALIASES[role]] if role else ["language", "category"])
    if role:
        table = renamed(adopt(table, role), "", role)
        table.require([role])
    table = request.in_unicode(adopt(table, "talker"))
    table = replace(table, frame=table.frame.drop(columns="", errors="ignore"))
    for column in (c for c in (*FRAME_COLUMNS, "textgrid") if c in table):
        places = text(table, column).str.replace("\\", "/")
        full = places.map(lambda place: place and (path.parent / place).resolve().as_posix())
        table = assigned(table, **{column: full})
    return table


def _describe_sounds(tables: dict[str, Table], trials: Table, request: Request) -> list[str]:
    """Sets the tables of stimuli and responses, and returns the cues."""
    cues, stimuli = list(request.cues), tables.get("stimuli")
    if stimuli is None:
        if not (cues or familiar_cues(trials.frame.columns)) and "stimulus" in trials:
            raise InputError(
                f"{trials.source}: there are no columns of cues such as f1 and f2. Name them with "
                "--cues, or join a table of them with --stimuli FILE."
            )
        source, cues = trials, cues or find_cues(trials)
        tables["stimuli"], tables["responses"] = split_stimuli(trials, trials, cues)
    else:
        if not cues and not any(column in stimuli for column in FRAME_COLUMNS):
            cues = find_cues(stimuli)
        source, cues = stimuli, cues or familiar_cues(stimuli.frame.columns)
        tables["stimuli"], tables["responses"] = joined(trials, stimuli, cues, request.account)
    request.account.understood(source, [*cues, "talker", "category"])
    return cues


def _shared_options(trials: Table) -> list[str]:
    cells = text(trials, "options").unique()
    return list(split_options(cells[0])) if len(cells) == 1 else []


def _groups(
    trials: Table, l1: str | None, l2: str | None, given: Mapping[str, Names]
) -> dict[str, dict[str, str]]:
    if l2 and not l1:
        raise InputError("--l2 needs --l1.")
    found = ["learners" if l2 else "native"]
    if "group" in trials:
        found = list(trials.labels("group").cat.categories)
    elif len(given) == 1:
        found = list(map(clean_label, given))
    spoken = {clean_label(name): names(languages) for name, languages in given.items()}
    for name, languages in spoken.items():
        if name not in found:
            raise unknown("group", name, found)
        if not 1 <= len(languages) <= 2:
            raise InputError(f"Give the group {name!r} one or two languages, as in {name}=es,nl.")
    if spoken and not l1 and (rest := [name for name in found if name not in spoken]):
        raise InputError(f"The group(s) {listing(rest)} have no language. Add --group, or --l1.")
    return {
        name: dict(
            zip(("l1", "l2"), spoken.get(name, [l1 or name, *filter(None, [l2])]), strict=False)
        )
        for name in found
    }


def _languages(
    groups: Any, tables: dict[str, Table], inventories: Mapping[str, str], registry: Registry
) -> dict[str, dict[str, str]]:
    """A language that nothing else describes gets the built-in inventory of its name."""
    spoken = list(dict.fromkeys(x for group in groups.values() for x in group.values()))
    described = {group["l1"] for group in groups.values() if "l2" not in group}
    if (exposure := tables.get("exposure")) is not None:
        if "language" not in exposure and len(spoken) == 1:
            exposure = tables["exposure"] = assigned(exposure, language=spoken[0])
        described.update(exposure.labels("language").cat.categories)
    built_in = registry.names("inventory")
    for language, inventory in inventories.items():
        if language not in spoken:
            raise unknown("language", language, spoken)
        if inventory not in built_in:
            raise unknown("inventory", inventory, built_in)
    chosen = {x: x for x in spoken if x in built_in and x not in described} | dict(inventories)
    return {language: {"inventory": inventory} for language, inventory in chosen.items()}


def _check(study: Study, registry: Registry, request: Request) -> None:
    """Raises now what a comparison would raise later."""
    languages, notes = Languages(study, registry), request.account.notes
    try:
        languages.check_units()
    except InputError as error:
        hint = " Here, that is --units duration=s." if "[units]" in str(error) else ""
        raise InputError(f"{error}{hint}") from error
    try:
        for trials in trials_of(study):
            if not trials.is_abx:
                meanings_of(trials, languages, notes)
    except InputError as error:
        raise InputError(f"{error} Here, --code translates responses to categories.") from error
    if (study.responses["listener"] == "").any():
        notes.append("No column names the listeners, so their responses are pooled.")
    pairs = study.responses[["listener", "group"]].drop_duplicates()
    if shared := set(pairs["listener"][pairs["listener"].duplicated()]) - {""}:
        notes.append(f"An id in several groups is one person: {listing(sorted(shared), 5)}.")
    offered = {option for options in study.option_sets for option in options.options}
    if unused := {x for x in request.codes.values() if x[:1] not in ("", "{")} - offered:
        notes.append(f"Nobody chose {listing(sorted(unused))}. If offered, list it in --options.")
