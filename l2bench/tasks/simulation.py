"""Simulated listeners who sit through a study's own trials."""

from dataclasses import replace

import numpy as np
import pandas as pd

from l2bench.arrays import Floats, Ints, normalise
from l2bench.tables.table import as_labels, codes
from l2bench.tasks.trials import Trials


def _designs(trials: Trials) -> list[list[tuple[Ints, Floats]]]:
    """For each group, each listener's items and how often each was heard."""
    rows = pd.DataFrame(
        {"group": codes(trials.items["group"])[trials.item], "listener": trials.listener}
    ).assign(item=trials.item, count=trials.count)
    return [
        [
            (np.asarray(heard.index), heard.to_numpy())
            for _, own in group.groupby("listener")
            for heard in [own.groupby("item")["count"].sum()]
        ]
        for _, group in rows.groupby("group")
    ]


def simulate(trials: Trials, p: Floats, size: int | None, rng: np.random.Generator) -> Trials:
    """`size` listeners a group answer with the probabilities p, each on a real listener's trials.

    Without a size they are as many as the study has. Where that has pooled counts, so does the
    simulation; or else each simulated listener hears each item once.
    """
    chosen = [
        designs[i]
        for designs in _designs(trials)
        for i in np.resize(rng.permutation(len(designs)), size or len(designs))
    ]
    item, heard = (np.concatenate(part) for part in zip(*chosen, strict=True))
    listener = np.arange(len(chosen)).repeat([len(items) for items, _ in chosen])
    if size and not trials.listeners:
        heard = np.ones(len(item))
    counts = rng.multinomial(heard.round().astype(np.int64), normalise(p)[item])
    row, option = np.nonzero(counts)
    names = [f"simulated {i + 1}" for i in range(len(chosen))] if size or trials.listeners else []
    return replace(
        trials,
        listeners=names,
        listener=listener[row] * bool(names),
        item=item[row],
        option=option,
        count=counts[row, option].astype(np.float64),
    )


def as_responses(trials: Trials) -> pd.DataFrame:
    """The rows that a study would have for these trials."""
    who, said = np.array(trials.listeners or [""]), np.array(trials.options)
    return (
        trials.items.iloc[trials.item]
        .reset_index(drop=True)
        .assign(
            listener=as_labels(pd.Series(who[trials.listener])),
            response=as_labels(pd.Series(said[trials.option])),
            count=trials.count,
        )
    )
