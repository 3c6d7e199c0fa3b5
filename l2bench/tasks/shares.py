"""Responses as a tidy table of shares, which is what plots and exports read."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from l2bench.arrays import Floats
from l2bench.study.study import Study
from l2bench.tasks.task import item_facts
from l2bench.tasks.trials import ITEM, Trials


def shares(
    study: Study, trials: Trials, expected: Mapping[str, Mapping[str, Floats]]
) -> pd.DataFrame:
    """A row for each item and option, with the `observed` share.

    With learners' expected counts, those rows come for each `learner`, with its shares too.
    """
    number, first = trials.shared

    def pooled(counts: Floats) -> Floats:
        total = np.zeros((len(first), len(trials.options)))
        np.add.at(total, number, counts)
        return total

    counts = pooled(trials.counts)
    n = counts.sum(axis=1)
    item, option = np.nonzero(trials.offered[first] & (n > 0)[:, None])
    items = trials.items.iloc[first][ITEM].drop(columns="option_set")
    items = items.join(item_facts(study, items)).assign(
        group=items["group"].astype(str).map(trials.titles)
    )
    cells = items.iloc[item].assign(
        study=study.name,
        response=pd.Categorical.from_codes(option, pd.Index(trials.options)),
        count=counts[item, option].astype(np.int64),
        observed=counts[item, option] / n[item],
    )
    parts = [
        cells.assign(learner=name, **{k: pooled(v)[item, option] / n[item] for k, v in own.items()})
        for name, own in expected.items()
    ]
    return pd.concat(parts or [cells], ignore_index=True)
