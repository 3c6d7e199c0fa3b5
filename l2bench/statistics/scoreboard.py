"""From one group's held-out predictions to its rows of the result tables."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from l2bench.arrays import Floats, log
from l2bench.scoring.baselines import BASELINES
from l2bench.scoring.ceiling import Bounds, bounds
from l2bench.scoring.folds import Folds
from l2bench.scoring.held_out import Performance
from l2bench.statistics.bootstrap import interval, resampled_totals
from l2bench.statistics.contrasts import holm, paired
from l2bench.tasks.trials import UnitKind, Units

Row = dict[str, Any]


@dataclass(frozen=True)
class Scoreboard:
    folds: Folds
    performances: Mapping[str, Performance]
    seed: int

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
                    "baseline": name in BASELINES,
                    "listeners": len(trials.listeners) or None,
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
        fits = sorted(performance.overall, key=lambda fit: fit.estimates["exposure"])
        shares = np.array([fit.estimates["exposure"] for fit in fits])
        terms = [units.totals(log(fit.predict(trials.guess)).ravel()[trials.cell]) for fit in fits]
        totals = resampled_totals(np.column_stack(terms), self.seed)
        best = totals >= totals.max(axis=1, keepdims=True) - 1e-6 * trials.count.sum()
        edges = np.concatenate([shares[:1], (shares[1:] + shares[:-1]) / 2, shares[-1:]]).round(6)
        low = interval(edges[best.argmax(axis=1)], len(units.names))[0]
        high = interval(edges[len(shares) - best[:, ::-1].argmax(axis=1)], len(units.names))[1]
        return {"exposure_low": low, "exposure_high": high}

    def contrasts(self) -> list[Row]:
        """Holm's correction runs over the pairs of learners, and apart over those with baselines."""
        total = {name: log_p @ self.folds.trials.count for name, log_p in self._log_p.items()}
        learners = sorted(total.keys() - set(BASELINES), key=lambda name: (-total[name], name))
        families = [
            list(combinations(learners, 2)),
            list(product(learners, [name for name in BASELINES if name in total])),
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
                    "baseline": b in BASELINES,
                }
                for (a, b), test, p in zip(
                    pairs, tests, holm(np.array([t.p for t in tests])), strict=True
                )
            ]
        return rows

    def _jackknife(self, a: str, b: str, kind: UnitKind) -> Floats | None:
        """Simulated listener i of both learners heard the same tokens, so they leave together."""
        one, other = (self.performances[name].jackknife.get(kind) for name in (a, b))
        return other if one is None else one if other is None else one - other

    def parameters(self) -> list[Row]:
        return [
            {"learner": name, "fold": fold, "parameter": parameter, "value": value}
            for name, performance in self.performances.items()
            for fold, estimates in enumerate(performance.by_fold, 1)
            for parameter, value in estimates.items()
        ]

    def predictions(self) -> pd.DataFrame:
        """Each item's observed share of each option, beside each learner's held-out prediction."""
        trials = self.folds.trials
        item, option = np.nonzero(trials.offered)
        heard = self.folds.counts.sum(axis=2, keepdims=True)
        n = heard.sum(axis=0)
        cells = (
            trials.items.drop(columns="option_set")
            .iloc[item]
            .assign(
                response=pd.Categorical.from_codes(option, pd.Index(trials.options)),
                count=trials.counts[item, option].astype(np.int64),
                observed=(trials.counts / n)[item, option],
            )
        )
        return pd.concat(
            cells.assign(
                learner=name, predicted=((p.probabilities * heard).sum(axis=0) / n)[item, option]
            )
            for name, p in self.performances.items()
        )
