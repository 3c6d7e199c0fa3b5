"""A task says what to ask a trained listener, and how the answers bear on each trial's options."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from l2bench.arrays import Floats, Ints
from l2bench.errors import InputError
from l2bench.exposure.schedule import Exposure
from l2bench.learning.job import Question
from l2bench.learning.questions import Discriminate, Identify
from l2bench.study.study import Study
from l2bench.tables.table import codes
from l2bench.tasks.meanings import Meanings
from l2bench.tasks.trials import Trials


@dataclass(frozen=True)
class Task:
    """An item has one sound, or one for each of its stand-ins."""

    question: Question
    answer_of_sound: Ints  # the row of the question's answer
    item_of_sound: Ints
    available: Floats  # sounds x options

    def ask(self, listener: int) -> Question:
        """Every simulated listener gets the same question."""
        return self.question

    @cached_property
    def starts(self) -> Ints:
        return np.flatnonzero(np.diff(self.item_of_sound, prepend=-1))


def stimulus_rows(study: Study, ids: "pd.Series[str]") -> tuple[Ints, Ints]:
    """The first row of the stimuli that has each id, and how many have it."""
    sizes = np.bincount(codes(study.stimuli["stimulus"]))
    which = study.stimulus_ids.get_indexer(ids.cat.categories)[codes(ids)]
    return (np.cumsum(sizes) - sizes)[which], sizes[which]


def identification(trials: Trials, exposure: Exposure, meanings: Meanings) -> Task:
    first, sizes = stimulus_rows(exposure.languages.study, trials.items["stimulus"])
    item = np.repeat(np.arange(len(first)), sizes)
    rows = np.arange(len(item)) + (first - (np.cumsum(sizes) - sizes))[item]
    asked, answer = np.unique(rows, return_inverse=True)
    question = Identify(exposure.space.stimuli[asked], tuple(exposure.categories))
    return Task(question, answer, item, meanings.available(trials.offered)[item])


def abx(trials: Trials, exposure: Exposure) -> Task:
    """The softmax of minus two distances is logistic(sharpness * (d(x, b) - d(x, a)))."""
    study = exposure.languages.study
    first, sizes = zip(
        *(stimulus_rows(study, trials.items[c]) for c in ("stimulus", "a", "b")), strict=True
    )
    if np.max(sizes) > 1:
        raise InputError(
            f"{study.tables['stimuli'].source}: a sound of an ABX trial has several rows. "
            "Stand-ins work only in identification; give each sound one row."
        )
    triplets, answer = np.unique(np.column_stack(first), axis=0, return_inverse=True)
    asked, rows = np.unique(triplets, return_inverse=True)
    question = Discriminate(exposure.space.stimuli[asked], rows.reshape(-1, 3))
    return Task(
        question, answer.ravel(), np.arange(len(trials.items)), np.ones((len(trials.items), 2))
    )


def item_facts(study: Study, items: pd.DataFrame) -> pd.DataFrame:
    """Each item's intended category and cues; for stand-ins, their mean."""
    facts = study.stimuli.groupby("stimulus", observed=False).agg(
        {"category": "first"} | dict.fromkeys(study.cues, "mean")
    )
    return facts.iloc[
        study.stimulus_ids.get_indexer(items["stimulus"].cat.categories)[codes(items["stimulus"])]
    ].set_axis(items.index)
