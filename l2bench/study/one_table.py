"""One table of trials as a study of native listeners, whose language is learned from it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from l2bench.cues.kinds import is_familiar
from l2bench.errors import InputError, listing
from l2bench.study.config import Config, validate
from l2bench.study.responses import OPTIONAL_LABELS
from l2bench.study.rows import number_rows
from l2bench.study.study import Study, assemble
from l2bench.study.table import Table, clean_name

LABELS = ("group", "stimulus", "response", "options", "talker", "category", *OPTIONAL_LABELS)
LISTENER_NAMES = ("listener", "participant", "subject")
_NO_CUE = re.compile(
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
    others = [column for column in sorted(table.frame.columns) if column not in LABELS]
    familiar = [
        column for column in others if is_familiar(column) and not _NO_CUE.fullmatch(column)
    ]
    if cues is None:
        cues = familiar or [c for c in others if not _NO_CUE.fullmatch(c) and _is_cue(answered, c)]
        if not cues:
            raise InputError(f"{table.source} has no cue columns. Name them with --cues.")
        if unused := [column for column in others if column not in (*cues, "count", "trial")]:
            notes.append(f"Columns not used as cues: {listing(unused)}. --cues changes that.")
    cues = [clean_name(cue) for cue in cues]
    groups = answered.labels("group").cat.categories if "group" in table else ["native"]
    settings = {"name": name, "cues": cues, "groups": {group: {"l1": group} for group in groups}}
    config = validate(Config, settings, table.source)

    # A cue that is not chosen still tells the stimuli apart.
    sound = pd.DataFrame(
        {cue: answered.numbers(cue) for cue in cues}
        | {c: np.nan_to_num(answered.numbers(c, optional=True)) for c in familiar if c not in cues},
        index=answered.frame.index,
    )
    for column in ("talker", "category", "stimulus"):
        if column in table:
            sound[column] = answered.labels(column, optional=column != "stimulus")
    number, first = number_rows(sound.sort_index(axis=1))
    stimuli = sound.iloc[first]
    if "stimulus" in table:
        clash = np.zeros(len(answered), bool)
        clash[first] = stimuli["stimulus"].duplicated(keep=False)
        problem = "{} comes with different cues. Give each sound its own id, or drop the column"
        answered.check(clash, "stimulus", problem)
    else:
        ids = pd.Index([f"s{i:0{len(str(len(first)))}}" for i in range(1, len(first) + 1)])
        stimuli = stimuli.assign(stimulus=ids)
        of_trial = pd.Series(pd.Categorical.from_codes(number, ids), index=sound.index)
        table = replace(table, frame=table.frame.assign(stimulus=of_trial))
    trials = table.frame.drop(columns=[column for column in sound if column != "stimulus"])
    tables = {"stimuli": Table(table.source, stimuli), "responses": replace(table, frame=trials)}
    return assemble(config, tables, Path(), notes)


def _is_cue(table: Table, column: str) -> bool:
    """Numbers that vary within a listener. Others describe the listener, not the sound."""
    try:
        values = pd.Series(table.numbers(column, optional=True), index=table.frame.index)
    except InputError:  # a cue with a typo must be reported, not dropped
        return bool(table.labels(column, optional=True).str.match(r"-?[\d.,]+$").mean() > 0.5)
    listener = table.labels("listener", optional=True)
    return bool((values.groupby(listener, observed=True).nunique() > 1).any())
