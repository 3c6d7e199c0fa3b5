"""One table of trials as a study of native listeners, whose language is learned from it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from l2bench.cues.kinds import is_familiar
from l2bench.errors import InputError, listing
from l2bench.study.config import Config, validate
from l2bench.study.study import Study, assemble
from l2bench.tables.rows import number_rows
from l2bench.tables.table import LABELS as LABELS
from l2bench.tables.table import Table

LISTENER_NAMES = ("listener", "participant", "subject")
BOOKKEEPING = re.compile(
    r"(count|rating|trial|block|session|rep|repetition|order|list|age|correct|accuracy|id|index"
    r"|item|rt|latency|time|reaction|response|participant|subject|listener|unnamed)([\W_\d].*)?"
)


def one_table_study(table: Table, name: str, cues: Sequence[str] | None) -> Study:
    table.require(["response"])
    notes = []
    if alias := next((column for column in LISTENER_NAMES if column in table), None):
        table = replace(table, frame=table.frame.rename(columns={alias: "listener"}))
    else:
        notes.append(f"{table.source} has no column 'listener', so its responses are pooled.")
    answered = table.where(table.labels("response", optional=True) != "")
    if not len(answered):
        raise InputError(f"{table.source} has no responses to score.")
    if cues is None:
        cues = find_cues(answered)
        spare = [
            c for c in sorted(table.frame.columns) if c not in (*LABELS, *cues, "count", "trial")
        ]
        if spare:
            notes.append(f"Columns not used as cues: {listing(spare)}. --cues changes that.")
    groups = answered.labels("group").cat.categories if "group" in table else ["native"]
    settings = {"name": name, "cues": cues, "groups": {group: {"l1": group} for group in groups}}
    config = validate(Config, settings | {"simulated": is_simulated(answered)}, table.source)
    stimuli, trials = split_stimuli(table, answered, config.cues)
    return assemble(config, {"stimuli": stimuli, "responses": trials}, Path(), notes)


def is_simulated(table: Table) -> bool:
    """Whether the column `source` says so, as it does in an export."""
    if "source" not in table:
        return False
    simulated = table.labels("source", optional=True) == "simulated"
    if not simulated.all():
        problem = "these listeners are simulated, and others are not. Keep one kind"
        table.check(simulated, "source", problem)
    return bool(simulated.all())


def familiar_cues(columns: Iterable[str]) -> list[str]:
    return sorted(name for name in columns if is_familiar(name) and not BOOKKEEPING.fullmatch(name))


def find_cues(table: Table) -> list[str]:
    others = (
        c for c in sorted(table.frame.columns) if c not in LABELS and not BOOKKEEPING.fullmatch(c)
    )
    if not (cues := familiar_cues(table.frame.columns) or [c for c in others if _is_cue(table, c)]):
        raise InputError(f"{table.source} has no cue columns. Name them with --cues.")
    return cues


def split_stimuli(table: Table, heard: Table, cues: Sequence[str]) -> tuple[Table, Table]:
    """The distinct sounds of the rows `heard`, and the table with an id in place of each sound."""
    table.require(cues)
    # A cue that is not chosen still tells the stimuli apart.
    measures = list(dict.fromkeys([*cues, *familiar_cues(table.frame.columns)]))
    labels = [column for column in ("talker", "category", "stimulus") if column in table]
    # Each spelling of a sound is parsed once.
    spelling, first = number_rows(heard.frame[[*measures, *labels]])
    order = np.argsort(first)
    spellings = replace(heard, frame=heard.frame.iloc[first[order]])
    sound = pd.DataFrame(
        {cue: spellings.numbers(cue, optional=cue not in cues) for cue in measures}
        | {column: spellings.labels(column, optional=column != "stimulus") for column in labels},
        index=spellings.frame.index,
    )
    number, first = number_rows(sound.fillna(dict.fromkeys(measures, 0)).sort_index(axis=1))
    stimuli = sound.iloc[first]
    if "stimulus" in table:
        clash = np.zeros(len(sound), bool)
        clash[first] = stimuli["stimulus"].duplicated(keep=False)
        problem = "{} comes with different cues. Give each sound its own id, or drop the column"
        spellings.check(clash, "stimulus", problem)
    else:
        ids = pd.Index([f"s{i:0{len(str(len(first)))}}" for i in range(1, len(first) + 1)])
        stimuli = stimuli.assign(stimulus=ids)
        code = number[np.argsort(order)].astype(np.int32).take(spelling)
        of_trial = pd.Series(pd.Categorical.from_codes(code, ids), index=heard.frame.index)
        table = replace(table, frame=table.frame.assign(stimulus=of_trial))
    trials = table.frame.drop(columns=[column for column in sound if column != "stimulus"])
    return Table(table.source, stimuli), replace(table, frame=trials)


def _is_cue(table: Table, column: str) -> bool:
    """Numbers that vary within a listener. Others describe the listener, not the sound."""
    try:
        values = pd.Series(table.numbers(column, optional=True), index=table.frame.index)
    except InputError:  # a cue with a typo must be reported, not dropped
        return bool(table.labels(column, optional=True).str.match(r"-?[\d.,]+$").mean() > 0.5)
    listener = table.labels("listener", optional=True)
    return bool((values.groupby(listener, observed=True).nunique() > 1).any())
