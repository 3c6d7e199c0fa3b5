"""How well listeners predict each other, and how well a guess does."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar

from l2bench.arrays import Floats, Ints, sum_by
from l2bench.tables.rows import number_rows
from l2bench.tasks.trials import Trials

MIN_LISTENERS = 5
# The ceiling is clearly above chance if it is so by this many standard errors, and nats.
CLEAR_ERRORS, CLEAR_NATS = 3, 0.01


@dataclass(frozen=True)
class Bounds:
    """Log probabilities of each row's response."""

    chance: Floats
    ceiling: Floats
    doubt: str | None  # why the share explained cannot be given


def bounds(trials: Trials) -> Bounds:
    options = trials.offered.sum(axis=1)[trials.item]
    chance, ceiling = -np.log(options), _ceiling(trials, options)
    gain = ceiling - chance
    if "listener" in trials.units:
        gain, weight = trials.units["listener"].means(gain), np.ones(trials.listener_count)
    else:
        weight = trials.count
    mean = np.average(gain, weights=weight)
    error = np.sqrt(np.average((gain - mean) ** 2, weights=weight) / max(weight.sum() - 1, 1))
    doubt = None
    if 0 < trials.listener_count < MIN_LISTENERS:
        doubt = f"a ceiling needs at least {MIN_LISTENERS} listeners"
    elif mean < max(CLEAR_ERRORS * error, CLEAR_NATS):
        doubt = "the ceiling is not clearly above chance"
    return Bounds(chance, ceiling, doubt)


def _total_of(key: Ints, count: Floats) -> Floats:
    return sum_by(key, count)[key]


def _ceiling(trials: Trials, options: Floats) -> Floats:
    """Each listener from all others; with pooled counts, each response from all others."""
    item, width = trials.shared[0][trials.item], len(trials.options)
    same = _total_of(item * width + trials.option, trials.count)
    others = _total_of(item, trials.count)
    if "listener" in trials.units:
        visit = number_rows(pd.DataFrame({"listener": trials.listener, "item": item}, copy=False))[
            0
        ]
        same -= (
            _total_of(visit * width + trials.option, trials.count)
            if len(trials.training)
            else trials.count
        )
        others -= _total_of(visit, trials.count)
    else:
        same, others = same - 1, others - 1

    # log((same + s) / (others + K s)), summed over the few distinct values of its two parts.
    (top_code, top), (bottom_code, bottom) = pd.factorize(same), pd.factorize(others / options)
    top_weight, bottom_weight = sum_by(top_code, trials.count), sum_by(bottom_code, trials.count)

    def loss(log_smoothing: float) -> float:
        s = np.exp(log_smoothing)
        return float(bottom_weight @ np.log(bottom + s) - top_weight @ np.log(top + s))

    rough = min(np.arange(-14.0, 15), key=loss)
    s = np.exp(minimize_scalar(loss, bounds=(rough - 1, rough + 1), method="bounded").x)
    ceiling: Floats = np.log(top + s)[top_code] - np.log((bottom + s)[bottom_code] * options)
    return ceiling
