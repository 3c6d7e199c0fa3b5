"""Human and simulated responses in the formats of other programs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

import l2bench
from l2bench.analyses.compare import compare
from l2bench.analyses.entries import Learners, names
from l2bench.analyses.run import RunOptions
from l2bench.errors import InputError, PluginError, unknown
from l2bench.exchange.grammar_files import pairs_text
from l2bench.exchange.simulation import simulated_responses
from l2bench.exchange.study_folder import tidy
from l2bench.exchange.wide import ABX_SOUNDS
from l2bench.report.folder import RECORD, own_files, write_folder
from l2bench.report.formats import csv_file, printable, to_json
from l2bench.seeds import generator
from l2bench.study.loading import StudySource, load_study
from l2bench.study.study import Study
from l2bench.tables.arff import quoted
from l2bench.tasks.rule import Rule

FORMATS = ("long", "wide", "arff", "praat")
MAX_INSTANCES = 10_000_000  # in an ARFF file, which has a line for each response
_PARTS = ["source", "learner", "group", "condition", "phase"]


@dataclass(frozen=True, eq=False)
class Exported:
    long: pd.DataFrame
    wide: dict[str, pd.DataFrame]  # by the stem of its files
    files: list[Path]
    notes: list[str]


def export_study(
    study: StudySource,
    out: str | Path | None = None,
    learners: Learners = (),
    *,
    formats: str | Sequence[str] = FORMATS,
    cues: str | Sequence[str] | None = None,
    normalise: str | None = None,
    mapping: str = "acoustic",
    parameters: Mapping[str, Any] | None = None,
    rule: Rule = "fitted",
    **options: Unpack[RunOptions],
) -> Exported:
    """A study's responses, and those of simulated listeners on the same trials.

    They answer by the held-out predictions that `compare` scores. Files are written if `out` is given.
    """
    for name in sorted(set(names(formats)) - set(FORMATS)):
        raise unknown("format", name, FORMATS)
    if out is not None:
        own_files(Path(out).expanduser())  # refuse before the work, not after it
    opened = load_study(study, cues and names(cues), options.get("plugins", ()))
    if not len(opened.responses):
        raise InputError(f"{opened.name} has no responses to export.")
    source = "simulated" if opened.config.simulated else "human"
    parts = [_with_covariates(opened).assign(source=source, learner="")]
    run: dict[str, Any] = {
        "versions": {"l2bench": l2bench.__version__},
        "notes": list(opened.notes),
    }
    if learners:
        settings = {"mapping": mapping, "normalise": normalise, "parameters": parameters}
        result = compare(opened, learners, rule=rule, **settings, **options)  # type: ignore[arg-type]
        if result.failures:
            raise PluginError(" ".join(result.failures))
        run, scores = result.run, result.scores
        for name in scores["learner"][~scores["baseline"]].unique():
            own = result.predictions[result.predictions["learner"] == name]
            rng = generator(run["seed"], opened.name, name, "export")
            drawn = simulated_responses(opened, own, name, rng)
            parts.append(drawn.assign(source="simulated", learner=name))
    rows = pd.concat(parts, ignore_index=True)
    sounds, notes = _sounds(opened), list(run["notes"])
    if opened.has_stand_ins:
        notes.append("Where stand-ins describe a stimulus, the cues are their means.")
    long = _long(opened, rows, sounds)
    files, wide = {"long.csv": csv_file(long)} if "long" in names(formats) else {}, {}
    for stem, part in _parts(rows[rows["option_set"] >= 0]):
        counts = _counts(opened, part)
        wide[stem] = _wide(opened, part, counts, sounds)
        if "wide" in names(formats):
            files[f"{stem}.csv"] = csv_file(wide[stem])
        if part["a"].iloc[0]:
            notes.append("ABX trials are only in the long and the wide tables.")
            continue
        counts = counts.groupby("stimulus").sum()
        if "arff" in names(formats):
            files[f"{stem}.arff"] = _arff(opened, stem, part["source"].iloc[0], counts, sounds)
        if "praat" in names(formats):
            pairs = counts.melt(var_name="output", value_name="weight", ignore_index=False)
            pairs = pairs.sort_index(kind="stable").reset_index(names="input")
            files[f"{stem}.PairDistribution"] = pairs_text(pairs, f"{opened.name}: {stem}").encode()
    if out is None:
        return Exported(long, wide, [], list(dict.fromkeys(notes)))
    folder = Path(out).expanduser()
    record = to_json(run | {"command": "study export", "files": list(files)}).encode()
    write_folder(folder, files | {RECORD: record})
    return Exported(long, wide, [folder / name for name in files], list(dict.fromkeys(notes)))


def _beside(rows: pd.DataFrame, facts: pd.DataFrame, key: str) -> pd.DataFrame:
    """Adds the facts about each row's stimulus or listener. A name in use gets the key in front."""
    facts = facts.rename(columns=lambda name: f"{key}_{name}" if name in rows else name)
    return pd.concat([rows, facts.reindex(rows[key].astype(str)).set_axis(rows.index)], axis=1)


def _with_covariates(study: Study) -> pd.DataFrame:
    rows = study.responses
    rows = tidy(rows, study.tables["responses"]).assign(
        **{c: rows[c] for c in ("listener", "response", "condition", "phase", "a", "b")}
    )
    rows = rows.rename(columns={c: f"trial_{c}" for c in ("source", "learner", *study.cues)})
    if "listeners" not in study.tables:
        return rows
    facts = tidy(study.listeners.drop(columns="exclude"), study.tables["listeners"])
    return _beside(rows, facts.astype({"listener": str}).set_index("listener"), "listener")


def _sounds(study: Study) -> pd.DataFrame:
    """A row for each stimulus. Of stand-ins, the mean cues and what they all agree on."""
    rows = tidy(study.stimuli, study.tables["stimuli"]).astype({"stimulus": str})
    if not study.has_stand_ins:
        return rows.set_index("stimulus")
    each = rows.groupby("stimulus")
    agreed = each.first().loc[:, (each.nunique() <= 1).all()]
    return agreed.assign(**{cue: each[cue].mean() for cue in study.cues})


def _options(study: Study, option_set: "pd.Series[Any]") -> "pd.Series[str]":
    return option_set.map(
        {-1: ""} | dict(enumerate("|".join(s.options) for s in study.option_sets))
    )


def _long(study: Study, rows: pd.DataFrame, sounds: pd.DataFrame) -> pd.DataFrame:
    rows = rows.assign(options=_options(study, rows["option_set"])).drop(columns="option_set")
    table = tidy(_beside(rows, sounds, "stimulus"), None)
    first = [name for name in ("source", "learner") if name in table]
    return table[[*first, *table.columns.drop(first)]]


def _parts(rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """The rows that share files, and a name for these that is safe on any file system."""
    keys = rows[_PARTS].astype(str).assign(task=np.where(rows["a"] != "", "abx", ""))
    taken = {"long"}
    for key, part in rows.groupby([keys[column] for column in keys.columns], sort=False):
        wanted = re.sub(r"[\W_]+", "-", " ".join(map(str, key)).lower())[:60].strip("-")
        stem = next(x for n in count(1) if (x := wanted + f"-{n}" * (n > 1)) not in taken)
        taken.add(stem)
        yield stem, part


def _counts(study: Study, part: pd.DataFrame) -> pd.DataFrame:
    """Items x labels."""
    keys = [part[c].astype(str) for c in ("stimulus", "a", "b")]
    cells = part.groupby([*keys, part["option_set"], part["response"].astype(str)])["count"].sum()
    labels = {x for i in part["option_set"].unique() for x in study.option_sets[i].options}
    return (
        cells.unstack(fill_value=0).reindex(columns=sorted(labels), fill_value=0).astype(np.int64)
    )


def _wide(
    study: Study, part: pd.DataFrame, counts: pd.DataFrame, sounds: pd.DataFrame
) -> pd.DataFrame:
    items = counts.index.to_frame(index=False)
    if items["option_set"].nunique() > 1:
        items["options"] = _options(study, items["option_set"])
    items = part[_PARTS].iloc[:1].merge(items.drop(columns="option_set"), how="cross")
    described = sounds[[c for c in (*study.cues, "talker", "category") if c in sounds]]
    items = _beside(items, described, "stimulus").rename(columns=ABX_SOUNDS)
    items = items.loc[:, (items.astype(str) != "").any()]
    if any(label in items for label in counts.columns):
        counts = counts.add_prefix("chose ")
    return pd.concat([items, counts.reset_index(drop=True).rename_axis(columns=None)], axis=1)


def _arff(
    study: Study, stem: str, source: str, counts: pd.DataFrame, sounds: pd.DataFrame
) -> bytes:
    """The class is last. Ids are left out if there are cues, or WEKA would predict from them."""
    if counts.to_numpy().sum() > MAX_INSTANCES:
        raise InputError(
            f"{stem} has over {MAX_INSTANCES:,} responses, too many for ARFF. Choose other --formats."
        )

    def nominal(values: Any) -> str:
        return "{" + ",".join(map(quoted, values)) + "}"

    attributes = {"source": nominal([source])} | (
        dict.fromkeys(study.cues, "numeric") or {"stimulus": nominal(counts.index)}
    )
    lines = [f"@relation {quoted(printable(f'{study.name}: {stem}'))}\n"]
    for name, kind in (*attributes.items(), ("response", nominal(counts.columns))):
        lines.append(f"@attribute {quoted(name)} {kind}\n")
    lines.append("@data\n")
    for stimulus, cues, row in zip(
        counts.index,
        sounds.loc[counts.index, study.cues].to_numpy(float),
        counts.to_numpy(),
        strict=True,
    ):
        sound = ",".join(map(repr, cues.tolist())) or quoted(stimulus)
        lines += [
            f"{source},{sound},{quoted(x)}\n" * n for x, n in zip(counts.columns, row, strict=True)
        ]
    return "".join(lines).encode()
