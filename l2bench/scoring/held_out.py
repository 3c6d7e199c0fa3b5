"""Runs a contestant or a baseline through the folds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from l2bench.arrays import Floats
from l2bench.scoring.contestant import Contestant
from l2bench.scoring.fitter import Fit, Model, fit
from l2bench.scoring.folds import Folds, Split
from l2bench.tasks.rule import with_lapse


@dataclass(frozen=True)
class Performance:
    """Held-out predictions, as listener folds x items x options."""

    probabilities: Floats
    matching: Floats  # the same under probability matching, without a lapse
    fitted: int
    by_fold: Sequence[dict[str, float]] = ()  # the estimates that made these predictions
    overall: Sequence[Fit] = ()  # each setting fitted to all responses, best first; never scored
    # The log probability of each cell that has responses, without each simulated listener in turn.
    jackknife: Floats | None = None
    baseline_of: str | None = None  # "" for a baseline of every learner


def cross_validate(
    folds: Folds,
    models: Callable[[Split], list[Model]],
    without_each: Callable[[Split, dict[str, float]], list[Floats]] | None = None,
) -> Performance:
    guess = folds.trials.guess
    probabilities, matching = np.tile(guess, (2, len(folds.counts), 1, 1))
    fold, item, option = np.nonzero(folds.counts)
    by_fold, jackknife = [], None
    for split in folds.splits:
        best = fit(models(split), folds.training(split))[0]
        tested = folds.tested(split)
        at = (split.listeners or 0, tested)
        probabilities[at] = best.predict(guess)[tested]
        matching[at] = best.model.predict({**best.values, "sharpness": 1.0})[tested]
        by_fold.append(best.estimates)
        if without_each:
            cells = (fold == at[0]) & tested[item]
            p = np.array(
                [one[item[cells], option[cells]] for one in without_each(split, best.estimates)]
            )
            jackknife = np.empty((len(p), len(fold))) if jackknife is None else jackknife
            jackknife[:, cells] = np.log(
                with_lapse(p, best.lapse, guess[item[cells], option[cells]])
            )
    overall = fit(models(Split()), folds.trials.counts, every=True)
    fitted = len(overall[0].estimates) + max(one.model.also_fitted for one in overall)
    return Performance(probabilities, matching, fitted, by_fold, overall, jackknife)


def perform(contestant: Contestant) -> Performance:
    folds, cohort = contestant.folds, contestant.cohort
    order = [*folds.splits, Split()]
    if not contestant.is_tuned:
        cohort.train(contestant.shares, [x for split in order for x in folds.sources(split)])

    def models(split: Split) -> list[Model]:
        if cohort.runner.progress:
            cohort.runner.progress(f"{cohort.title}, folds", order.index(split), len(order))
        return contestant.models(split)

    return cross_validate(folds, models, contestant.without_each if cohort.size > 1 else None)
