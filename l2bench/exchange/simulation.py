"""Simulated listeners who sit through the same trials as a study's listeners."""

import numpy as np
import pandas as pd

from l2bench.study.study import Study
from l2bench.tables.rows import number_rows
from l2bench.tasks.trials import ITEM, trials_of

_KEYS = [column for column in ITEM if column != "option_set"]


def simulated_responses(
    study: Study, predictions: pd.DataFrame, learner: str, rng: np.random.Generator
) -> pd.DataFrame:
    """Draws each trial's response from one learner's rows of `Comparison.predictions`."""
    design = [*ITEM, *(c for c in ("listener", "trial", "count") if c in study.responses)]
    trials = study.responses.loc[study.responses["option_set"] >= 0, design]
    item, first = number_rows(trials[ITEM])
    group_of = {title: group for part in trials_of(study) for group, title in part.titles.items()}
    predictions = predictions.assign(group=predictions["group"].map(group_of))
    # Items that differ only in their options follow each other, as they do in `first`.
    shares = {
        key: iter(rows["predicted"].tolist())
        for key, rows in predictions.groupby(_KEYS, observed=True, sort=False)
    }
    rows_of = np.split(np.argsort(item, kind="stable"), np.cumsum(np.bincount(item))[:-1])
    asked = trials["count"].to_numpy(np.int64)
    parts = []
    for rows, (*key, options) in zip(rows_of, trials[ITEM].iloc[first].to_numpy(), strict=True):
        labels = np.array(study.option_sets[options].options)
        p = np.fromiter(shares[tuple(key)], float, len(labels))
        counts = rng.multinomial(asked[rows], p / p.sum())
        row, option = np.nonzero(counts)
        parts.append((rows[row], labels[option], counts[row, option]))
    row, response, count = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(row, kind="stable")
    drawn = trials.iloc[row[order]].assign(response=response[order], count=count[order])
    twins = {who: who and f"simulated {learner} {who}" for who in trials["listener"].unique()}
    return drawn.assign(listener=drawn["listener"].astype(str).map(twins))
