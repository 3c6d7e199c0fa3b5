"""Two predictors that learn nothing about sound. A learner is worth something if it beats them."""

from dataclasses import replace

import numpy as np

from l2bench.arrays import Bools, Floats, normalise
from l2bench.scoring.fitter import Model, Observed
from l2bench.scoring.folds import Folds
from l2bench.scoring.held_out import Performance, cross_validate
from l2bench.study.study import Study
from l2bench.tasks.meanings import Meanings
from l2bench.tasks.task import stimulus_rows
from l2bench.tasks.trials import Trials

BASELINES = ("frequencies", "intended")


def baselines(study: Study, folds: Folds, meanings: Meanings | None) -> dict[str, Performance]:
    found = {"frequencies": _frequencies(folds)}
    trials = folds.trials
    right = intended_options(study, trials, meanings)
    if right.any():
        p = np.where(
            right.any(axis=1, keepdims=True), normalise(right.astype(np.float64)), trials.guess
        )
        models = [Model({}, (), lambda _: p, Observed.of(trials))]
        found["intended"] = cross_validate(folds, lambda _: models)
    return {name: replace(one, baseline_of="") for name, one in found.items()}


def _frequencies(folds: Folds) -> Performance:
    """The training responses' rates, plus one, among the trials that had the same options."""
    trials = folds.trials
    _, first, menu = np.unique(trials.items["option_set"], return_index=True, return_inverse=True)
    probabilities = np.tile(trials.guess, (len(folds.counts), 1, 1))
    for split in folds.splits:
        rates: Floats = trials.offered[first].astype(np.float64)
        np.add.at(rates, menu, folds.training(split))
        tested = folds.tested(split)
        probabilities[split.listeners or 0, tested] = normalise(rates)[menu[tested]]
    return Performance(probabilities, probabilities, int(trials.offered[first].sum()) - len(first))


def intended_options(study: Study, trials: Trials, meanings: Meanings | None) -> Bools:
    """Items x options: which answer is right, where the stimuli have a category."""

    def category(column: str) -> list[str]:
        return list(study.stimuli["category"].iloc[stimulus_rows(study, trials.items[column])[0]])

    x = np.array(category("stimulus"))
    if meanings is None:
        same: Bools = np.column_stack([x == np.array(category(side)) for side in "ab"])
        same[(x == "") | same.all(axis=1)] = False
        return same
    names, code = np.unique(x, return_inverse=True)
    targets = [meanings.targets[i] for i in meanings.of_option]
    meant = [study.config.meaning(name) for name in names.tolist()]
    fits = np.array([[own in ((None, t[1]), t) for t in targets] for own in meant])
    right: Bools = fits[code] & trials.offered
    return right
