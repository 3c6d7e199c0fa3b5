"""The one fitter: maximum likelihood over discrete settings, continuous parameters and the lapse."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import least_squares
from scipy.special import kl_div

from l2bench._kernels.response import best_lapse
from l2bench.arrays import Floats, Ints
from l2bench.tasks.rule import with_lapse
from l2bench.tasks.trials import Trials

# A setting whose scan ends this far behind the best, in nats a response, cannot win once refined.
HOPELESS = 0.004
STEP = 1e-4  # of finite differences; large enough for learners that compute in single precision


@dataclass(frozen=True)
class Parameter:
    """A continuous parameter with bounds. It is searched on a log scale if they are above 0."""

    name: str
    low: float
    high: float
    start: float
    scan: tuple[float, ...] = ()  # equally spaced values to try first, against local optima

    def encode(self, value: float) -> float:
        return float(np.log(value) if self.low > 0 else 10 * value / (self.high - self.low))

    def decode(self, value: float) -> float:
        return float(np.exp(value) if self.low > 0 else value * (self.high - self.low) / 10)


@dataclass(frozen=True)
class Observed:
    """The cells of an items x options array that anyone chose; no other affects a likelihood."""

    items: Ints
    options: Ints
    guess: Floats  # items x options

    @classmethod
    def of(cls, trials: Trials) -> "Observed":
        items, options = np.nonzero(trials.counts)
        return cls(items, options, trials.guess)

    def __call__(self, table: Floats) -> Floats:
        return table[self.items, self.options]


@dataclass(frozen=True)
class Model:
    """One choice of the discrete settings. Only its first parameter may have a scan."""

    settings: Mapping[str, float]
    parameters: Sequence[Parameter]
    predict: Callable[[Mapping[str, float]], Floats]  # items x options, before the lapse
    observed: Observed
    also_fitted: int = 0  # parameters that a mapping took from the responses

    @cached_property
    def starts(self) -> list[dict[str, float]]:
        start = {parameter.name: parameter.start for parameter in self.parameters}
        scan = self.parameters[0].scan if self.parameters else ()
        return [start | {self.parameters[0].name: value} for value in scan] or [start]

    @cached_property
    def scanned(self) -> Floats:
        """The predictions at each start. They know no response, so all folds share them."""
        return np.array([self.observed(self.predict(values)) for values in self.starts])


@dataclass(frozen=True)
class Fit:
    model: Model
    values: Mapping[str, float]
    lapse: float
    log_likelihood: float  # per training response

    @property
    def estimates(self) -> dict[str, float]:
        return {**self.model.settings, **self.values, "lapse": self.lapse}

    def predict(self, guess: Floats) -> Floats:
        return with_lapse(self.model.predict(self.values), self.lapse, guess)


def fit(models: Sequence[Model], counts: Floats, *, every: bool = False) -> list[Fit]:
    """The models fitted to items x options counts, best first; unless `every`, only contenders."""
    observed = models[0].observed
    table, counts = counts, observed(counts)
    used = np.flatnonzero(counts)
    guess, counts = observed(observed.guess)[used], counts[used]

    def attempt(model: Model, values: Mapping[str, float], near: Fit) -> Fit:
        p = observed(model.predict(values))[used]
        return Fit(model, values, *best_lapse(p, guess, counts, near.lapse))

    def scan(model: Model) -> Fit:
        tried: list[Fit] = []
        for values, p in zip(model.starts, model.scanned, strict=True):
            lapse = tried[-1].lapse if tried else 0.1
            tried.append(Fit(model, values, *best_lapse(p[used], guess, counts, lapse)))
        score = [one.log_likelihood for one in tried]
        best = int(np.argmax(score))
        if not 0 < best < len(score) - 1:
            return tried[best]
        # The vertex of a parabola through the top three.
        left, right, first = (
            score[best] - score[best - 1],
            score[best] - score[best + 1],
            model.parameters[0],
        )
        here, there = first.encode(first.scan[best]), first.encode(first.scan[best + 1])
        vertex = first.decode(here + (there - here) * (left - right) / (2 * (left + right)))
        return _best(
            [tried[best], attempt(model, {**tried[best].values, first.name: vertex}, tried[best])]
        )

    def refine(rough: Fit, free: int | None = None) -> Fit:
        parameters, tried = rough.model.parameters[:free], [rough]
        if not (parameters and len(used)):
            return rough
        low, high, start = np.array(
            [[p.encode(x) for x in (p.low, p.high, rough.values[p.name])] for p in parameters]
        ).T

        def misfit(point: Floats) -> Floats:
            values = {**rough.values}
            values |= {p.name: p.decode(x) for p, x in zip(parameters, point, strict=True)}
            p = rough.model.predict(values)
            lapse, score = best_lapse(observed(p)[used], guess, counts, tried[-1].lapse)
            tried.append(Fit(rough.model, values, lapse, score))
            return _deviances(table, with_lapse(p, lapse, observed.guess))

        def slopes(point: Floats) -> Floats:
            steps = np.where(point + STEP > high, -STEP, STEP)
            here = misfit(point)
            return ((np.array([misfit(x) for x in point + np.diag(steps)]) - here).T) / steps

        least_squares(
            misfit, start.clip(low, high), slopes, (low, high), ftol=1e-5, xtol=1e-4, max_nfev=40
        )
        return _best(tried)

    fits = [scan(model) for model in models]
    leader = _best(fits)
    if len(leader.model.parameters) <= 2:
        bar = (
            -np.inf
            if every or len(leader.model.parameters) == 2
            else leader.log_likelihood - HOPELESS
        )
        fits = [refine(one) for one in fits if one.log_likelihood >= bar]
    else:  # Refining many parameters is dear, so the other settings borrow the leader's values.
        leader = refine(leader)
        others = [model for model in models if model is not leader.model]
        fits = [refine(attempt(model, leader.values, leader), free=1) for model in others]
        fits = [refine(one) if one is _best([leader, *fits]) else one for one in fits] + [leader]
    return sorted(fits, key=lambda one: -one.log_likelihood)


def _best(fits: Sequence[Fit]) -> Fit:
    return max(fits, key=lambda one: one.log_likelihood)


def _deviances(counts: Floats, p: Floats) -> Floats:
    """Their squares sum to -2 log likelihood plus a constant, so least squares is Fisher scoring."""
    n = counts.sum(axis=1, keepdims=True)
    rows = n[:, 0] > 0
    expected, counts = (n * p)[rows], counts[rows]
    return np.ravel(np.sign(expected - counts) * np.sqrt(2 * kl_div(counts, expected).clip(0)))
