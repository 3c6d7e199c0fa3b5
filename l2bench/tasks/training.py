"""Turns a task into one in which each simulated listener hears what each human heard."""

from dataclasses import replace

import numpy as np
import pandas as pd

from l2bench.errors import listing
from l2bench.exposure.schedule import Exposure
from l2bench.exposure.tokens import Tokens
from l2bench.learning.questions import Discriminate, Identify, Relive, Session
from l2bench.study.responses import TRAINING
from l2bench.tables.table import Table, codes
from l2bench.tasks.task import Task, stimulus_rows
from l2bench.tasks.trials import Trials


def training_tokens(rows: pd.DataFrame, exposure: Exposure) -> Tokens:
    """The sounds of training rows, labelled by their feedback, if any."""
    study, labels = exposure.languages.study, exposure.languages.labels
    table = Table(study.tables["responses"].source, rows)
    first, sizes = stimulus_rows(study, rows["stimulus"])
    table.check(
        sizes > 1, "stimulus", "{} has stand-ins, which cannot be trained on. Give it one row"
    )
    names = []
    for feedback in rows["feedback"].cat.categories:
        language, label = study.config.meaning(feedback)
        language = language or exposure.group.answer_languages[-1]
        if feedback and (language not in exposure.group.languages or label not in labels[language]):
            known = f"{language} ({listing(labels[language])})"
            problem = f"{{}} is no category of {known}. Give the label shown, or nothing"
            table.check(rows["feedback"] == feedback, "feedback", problem)
        names.append(feedback and exposure.name(language, label))
    return Tokens(
        exposure.space.stimuli[first], np.array(names)[codes(rows["feedback"])], np.ones(len(rows))
    )


def with_training(task: Task, trials: Trials, tokens: Tokens) -> Task:
    """`tokens` are those of the trials' training rows."""
    assert isinstance(task.question, Identify | Discriminate)
    who = ["group", "listener"]
    heard_by = trials.training.groupby(who, observed=True).indices
    sounds = trials.items.iloc[task.item_of_sound]
    heard, is_online = sounds["heard"].to_numpy(), (sounds["phase"] == TRAINING).to_numpy()
    sessions = []
    for person, rows in sounds.groupby(who, observed=True).indices.items():
        if person in heard_by:
            rows = np.asarray(rows)
            online, tested = rows[is_online[rows]], rows[~is_online[rows]]
            at = [(int(n), tested[heard[tested] == n]) for n in np.unique(heard[tested])]
            tests = tuple((n, task.answer_of_sound[to], to) for n, to in at)
            sessions.append(
                Session(tokens[np.asarray(heard_by[person])], tests, (heard[online], online))
            )
    question = Relive(task.question, tuple(sessions), task.answer_of_sound)
    return replace(task, question=question, answer_of_sound=np.arange(len(sounds)))
