"""Runs a contestant or a baseline through the folds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from l2bench.arrays import Floats
from l2bench.scoring.contestant import Contestant
from l2bench.scoring.fitter import Fit, Model, fit
from l2bench.scoring.folds import Folds, Split
from l2bench.tasks.rule import with_lapse
from l2bench.tasks.trials import UnitKind


@dataclass(frozen=True)
class Performance:
    """Held-out predictions, as listener folds x items x options."""

    probabilities: Floats
    matching: Floats  # the same under probability matching, without a lapse
    fitted: int
    by_fold: Sequence[dict[str, float]] = ()  # the estimates that made these predictions
    overall: Sequence[Fit] = ()  # each setting fitted to all responses, best first; never scored
    # The mean log likelihood over units, without each simulated listener in turn.
    jackknife: dict[UnitKind, Floats] = field(default_factory=dict)


def cross_validate(
    folds: Folds,
    models: Callable[[Split], list[Model]],
    without_each: Callable[[Split, dict[str, float]], list[Floats]] | None = None,
) -> Performance:
    guess = folds.trials.guess
    probabilities, matching = np.tile(guess, (2, len(folds.counts), 1, 1))
    by_fold = []
    jackknife: dict[UnitKind, Floats] = {}
    for split in folds.splits:
        best = fit(models(split), folds.training(split))[0]
        tested = folds.tested(split)
        at = (split.listeners or 0, tested)
        probabilities[at] = best.predict(guess)[tested]
        matching[at] = best.model.predict({**best.values, "sharpness": 1.0})[tested]
        by_fold.append(best.estimates)
        if without_each:
            offered = folds.trials.offered[tested]
            p = np.array(without_each(split, best.estimates))[:, tested][:, offered]
            log_p = np.log(with_lapse(p, best.lapse, guess[tested][offered]))
            for kind, weights in folds.unit_weights.items():
                jackknife[kind] = jackknife.get(kind, 0) + log_p @ weights[at][offered]
    overall = fit(models(Split()), folds.trials.counts, every=True)
    return Performance(probabilities, matching, len(by_fold[0]), by_fold, overall, jackknife)


def perform(contestant: Contestant) -> Performance:
    folds, cohort = contestant.folds, contestant.cohort
    sources = [withheld for split in (*folds.splits, Split()) for withheld in folds.sources(split)]
    cohort.train(cohort.shares, sources)
    return cross_validate(
        folds, contestant.models, contestant.without_each if cohort.size > 1 else None
    )
