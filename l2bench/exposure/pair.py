"""Two languages without any listeners, as a study that has only exposure."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from l2bench.errors import unknown
from l2bench.plugin.registry import Registry
from l2bench.study.config import Config, validate
from l2bench.study.study import Study
from l2bench.tables.reading import read_table
from l2bench.tables.table import Table, as_labels, clean_name


def language_pair(
    l1: str | Path, l2: str | Path, cues: Sequence[str] | None, registry: Registry
) -> Study:
    """Each is a built-in inventory, a table of means and SDs, or a table of tokens."""
    cues = [clean_name(cue) for cue in cues or ("f1", "f2")]
    names = [Path(source).stem.replace(":", "-") for source in (l1, l2)]
    if names[0] == names[1]:
        names = ["L1", "L2"]
    inventories, recorded, sources = {}, [], []
    for name, source in zip(names, map(str, (l1, l2)), strict=True):
        if source not in registry.names("inventory"):
            if not Path(source).is_file():
                raise unknown("inventory or file", source, registry.names("inventory"))
            table = read_table(Path(source), ["category"], text=["talker"])
            if f"{cues[0]}_sd" not in table:
                recorded.append(_tokens(table.where(table.counts() > 0), name, cues))
                sources.append(source)
                continue
        inventories[name] = {"inventory": source}
    group = {f"{names[0]} learning {names[1]}": {"l1": names[0], "l2": names[1]}}
    settings = {"name": "-".join(names), "cues": cues, "languages": inventories, "groups": group}
    nothing = pd.DataFrame(
        {name: as_labels(pd.Series([], dtype=str)) for name in ("stimulus", "talker", "category")}
    )
    exposure = pd.concat(recorded, ignore_index=len(recorded) > 1) if recorded else pd.DataFrame()
    for column in {"language", "category", "talker"}.intersection(exposure):
        exposure[column] = as_labels(exposure[column])
    return Study(
        config=validate(Config, settings, "The languages"),
        stimuli=nothing,
        responses=pd.DataFrame({"count": []}),
        exposure=exposure,
        listeners=pd.DataFrame(),
        option_sets=(),
        tables={"exposure": Table(" and ".join(sources), exposure)} if recorded else {},
    )


def _tokens(table: Table, language: str, cues: Sequence[str]) -> pd.DataFrame:
    labels = {"category": table.labels("category"), "talker": table.labels("talker", optional=True)}
    return pd.DataFrame(labels).assign(
        language=language, count=table.counts(), **{cue: table.numbers(cue) for cue in cues}
    )
