"""From one group's held-out predictions to its rows of the result tables."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from l2bench.arrays import Bools, Floats, Ints, log, normalise, peak, sum_by
from l2bench.scoring.ceiling import Bounds, bounds
from l2bench.scoring.folds import Folds
from l2bench.scoring.held_out import Performance
from l2bench.statistics.bootstrap import interval, resampled_totals
from l2bench.statistics.contrasts import holm, paired
from l2bench.statistics.correlation import spearman
from l2bench.tasks.trials import UnitKind, Units

Row = dict[str, Any]


@dataclass(frozen=True)
class Scoreboard:
    folds: Folds
    performances: Mapping[str, Performance]
    seed: int
    observed: Ints  # the cells that the performances' jackknives are of

    @classmethod
    def of(cls, folds: Folds, performances: Mapping[str, Performance], seed: int) -> "Scoreboard":
        return cls(folds, performances, seed, np.flatnonzero(folds.counts))

    def only(self, items: "Bools | pd.Series[bool]") -> "Scoreboard":
        """The same predictions, scored on one group or phase."""
        return self if items.all() else replace(self, folds=self.folds.only(items))

    @property
    def learners(self) -> list[str]:
        return [name for name, one in self.performances.items() if one.baseline_of is None]

    @cached_property
    def bounds(self) -> Bounds:
        return bounds(self.folds.trials)

    @cached_property
    def _log_p(self) -> dict[str, Floats]:
        return {
            k: log(p.probabilities).ravel()[self.folds.cell] for k, p in self.performances.items()
        }

    @property
    def _resampled(self) -> Units:
        return next(iter(self.folds.trials.units.values()))

    @cached_property
    def by_unit(self) -> dict[UnitKind, pd.DataFrame]:
        """Units x learners: the mean log likelihood of each unit's responses."""
        return {
            kind: pd.DataFrame({k: units.means(v) for k, v in self._log_p.items()}, units.names)
            for kind, units in self.folds.trials.units.items()
        }

    def scores(self) -> list[Row]:
        trials, units = self.folds.trials, self._resampled
        total = trials.count.sum()
        terms = np.column_stack(
            [
                units.totals(v)
                for v in (self.bounds.chance, self.bounds.ceiling, *self._log_p.values())
            ]
        )
        chance, ceiling, *fits = terms.sum(axis=0) / total
        resampled = resampled_totals(terms[:, 1:] - terms[:, :1], self.seed)
        rows = []
        for i, (name, performance) in enumerate(self.performances.items()):
            explained = low = high = np.nan
            if not self.bounds.doubt:
                explained = (fits[i] - chance) / (ceiling - chance)
                ratios = resampled[:, i + 1] / np.maximum(resampled[:, 0], 1e-12)
                low, high = interval(ratios, len(units.names))
            rows.append(
                {
                    "learner": name,
                    "log_likelihood": fits[i],
                    "chance": chance,
                    "ceiling": ceiling,
                    "explained": explained,
                    "explained_low": low,
                    "explained_high": high,
                    "match": float((performance.matching * self.folds.counts).sum() / total),
                    "fitted": performance.fitted,
                    **(performance.overall[0].estimates if performance.overall else {}),
                    **self._exposure_interval(performance),
                    "baseline": performance.baseline_of is not None,
                    "listeners": trials.listener_count or None,
                    "items": len(trials.units["item"].names),
                    "responses": int(total),
                }
            )
        return rows

    def _exposure_interval(self, performance: Performance) -> Row:
        """Which share fits resampled units best, widened halfway to the next shares tried."""
        if len(performance.overall) < 2:
            return {}
        trials, units = self.folds.trials, self._resampled
        shares, terms = self._by_share(performance)
        totals = resampled_totals(terms, self.seed)
        best = totals >= totals.max(axis=1, keepdims=True) - 1e-6 * trials.count.sum()
        edges = np.concatenate([shares[:1], (shares[1:] + shares[:-1]) / 2, shares[-1:]]).round(6)
        low = interval(edges[best.argmax(axis=1)], len(units.names))[0]
        high = interval(edges[len(shares) - best[:, ::-1].argmax(axis=1)], len(units.names))[1]
        return {"exposure_low": low, "exposure_high": high}

    def contrasts(self) -> list[Row]:
        """Holm's correction runs over the pairs of learners, and apart over those with baselines."""
        total = {name: log_p @ self.folds.trials.count for name, log_p in self._log_p.items()}
        learners = sorted(self.learners, key=lambda name: (-total[name], name))
        families = [
            list(combinations(learners, 2)),
            [
                (a, b)
                for a in learners
                for b, one in self.performances.items()
                if one.baseline_of in ("", a)
            ],
        ]
        rows: list[Row] = []
        for pairs, (kind, scores) in product(families, self.by_unit.items()):
            tests = [
                paired((scores[a] - scores[b]).to_numpy(), self._jackknife(a, b, kind))
                for a, b in pairs
            ]
            rows += [
                {
                    "unit": kind,
                    "learner": a,
                    "against": b,
                    **asdict(test),
                    "p_holm": p,
                    "baseline": b not in learners,
                }
                for (a, b), test, p in zip(
                    pairs, tests, holm(np.array([t.p for t in tests])), strict=True
                )
            ]
        return rows

    def _jackknife(self, a: str, b: str, kind: UnitKind) -> Floats | None:
        """Simulated listener i of both learners heard the same tokens, so they leave together."""
        weights = self.folds.unit_weights[kind].ravel()[self.observed]
        sides = ((1, self.performances[a].jackknife), (-1, self.performances[b].jackknife))
        means = [sign * (log_p @ weights) for sign, log_p in sides if log_p is not None]
        return np.sum(means, axis=0) if means else None

    def exposure_of_listeners(self, name: str) -> "pd.Series[float]":
        """Each listener's own share of L2: the mean of the shares, weighted by their likelihood."""
        shares, totals = self._by_share(self.performances[name])
        return pd.Series(normalise(np.exp(totals - peak(totals))) @ shares, self._resampled.names)

    def _by_share(self, performance: Performance) -> tuple[Floats, Floats]:
        """The shares tried, and each unit's log likelihood under each."""
        trials, units = self.folds.trials, self._resampled
        fits = sorted(performance.overall, key=lambda fit: fit.estimates["exposure"])
        terms = [units.totals(log(fit.predict(trials.guess)).ravel()[trials.cell]) for fit in fits]
        return np.array([fit.estimates["exposure"] for fit in fits]), np.column_stack(terms)

    def parameters(self) -> list[Row]:
        return [
            {"learner": name, "fold": fold, "parameter": parameter, "value": value}
            for name, performance in self.performances.items()
            for fold, estimates in enumerate(performance.by_fold, 1)
            for parameter, value in estimates.items()
        ]

    def expected(self, name: str) -> dict[str, Floats]:
        """Items x options: the responses that a learner expects, from its held-out predictions;
        and the same under probability matching, without a lapse."""
        heard, own = self.folds.counts.sum(axis=2, keepdims=True), self.performances[name]
        rules = {"predicted": own.probabilities, "matching": own.matching}
        return {rule: (p * heard).sum(axis=0) for rule, p in rules.items()}

    def discrimination(self, right: Bools) -> dict[str, Row]:
        """For ABX: the share of right answers, and how triplets rank for listeners and learners."""
        trials = self.folds.trials
        known, unit = right.any(axis=1), trials.unit_of_item
        n = sum_by(unit, trials.counts.sum(axis=1) * known)
        if not n.any():
            return {}

        def by_triplet(counts: Floats) -> Floats:
            return sum_by(unit, (counts * right).sum(axis=1))[n > 0] / n[n > 0]

        humans, weight = by_triplet(trials.counts), n[n > 0] / n.sum()
        models = {name: by_triplet(self.expected(name)["predicted"]) for name in self.performances}
        return {
            name: {
                "accuracy": float(model @ weight),
                "human_accuracy": float(humans @ weight),
                "rank_correlation": np.nan
                if self.performances[name].baseline_of == ""
                else spearman(model, humans)[0],
            }
            for name, model in models.items()
        }
