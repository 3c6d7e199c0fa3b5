"""Learning curves: how well simulated listeners identify tokens that they never heard."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from l2bench.arrays import Floats, sum_by
from l2bench.errors import InputError
from l2bench.exposure.stock import Withheld
from l2bench.exposure.tokens import Tokens
from l2bench.learning.cohort import Cohort
from l2bench.mapping.crossing import MappingSpec
from l2bench.mapping.route import route
from l2bench.tasks.rule import FIXED_SHARPNESS, Choice


@dataclass(frozen=True)
class Exam:
    """The cohort has a question "test X" for each language X, on the tokens that `tokens` gives."""

    cohort: Cohort
    tokens: Callable[[str, int], Tokens]
    mapping: MappingSpec
    rule: str
    only_counterparts: bool  # are scored, while all categories compete

    def curves(self) -> pd.DataFrame:
        """Means over simulated listeners, and a 95% t interval of the accuracy."""
        cohort, group, rows = self.cohort, self.cohort.exposure.group, []
        cohort.train(cohort.shares, [Withheld()])
        labels = cohort.exposure.languages.labels
        for share in cohort.shares:
            heard = cohort.exposure.heard(share, 0, Withheld())
            amounts = {
                f"{role}_tokens": heard[name].count.sum() / max(len(labels[name]), 1)
                if name in heard
                else 0.0
                for role, name in zip(("l1", "l2"), group.languages, strict=True)
            }
            for test, language in zip(("l2", "l1"), group.languages[::-1], strict=True):
                answers = cohort.answers(f"test {language}", share, Withheld())
                marks = np.array(
                    [self._mark(language, i, evidence) for i, evidence in enumerate(answers)]
                )
                # Listeners who are tested on the same block count as one.
                blocks = min(cohort.exposure.test_blocks or len(marks), len(marks))
                marks = np.array([marks[i::blocks].mean(axis=0) for i in range(blocks)])
                mean, n = marks.mean(axis=0), len(marks)
                reach = stdtrit(n - 1, 0.975) * marks[:, 0].std(ddof=1) / np.sqrt(n)
                rows.append(
                    {"test": test, "exposure": share, **amounts, "accuracy": mean[0]}
                    | {"low": max(mean[0] - reach, 0), "high": min(mean[0] + reach, 1)}
                    | dict(zip(("won_l1", "won_l2"), mean[1:3], strict=True))
                    | dict(
                        zip(("right_l1", "right_l2"), mean[3:5] / (mean[5] or np.nan), strict=True)
                    )
                )
        return pd.DataFrame(rows).sort_values("test", ascending=False, kind="stable")

    def _mark(self, language: str, listener: int, evidence: Floats) -> list[float]:
        """The accuracy; the answers won by L1's and by L2's categories; and the right answers won
        by each of them, and by any. Each category weighs the same."""
        cohort, exposure, tokens = (
            self.cohort,
            self.cohort.exposure,
            self.tokens(language, listener),
        )
        labels = exposure.languages.labels[language]
        label = np.searchsorted(labels, tokens.label)
        weight = (
            tokens.count / sum_by(label, tokens.count)[label] * self._is_scored(language)[label]
        )
        if not weight.any():
            raise InputError(
                f"No tested category of {language} has a counterpart. List some in study.toml."
            )
        weight /= weight.sum()

        live = np.asarray(np.isfinite(evidence).any(axis=0))
        categories = [
            meant
            for meant, is_live in zip(exposure.categories.values(), live, strict=True)
            if is_live
        ]
        matrix = route(
            categories,
            [(language, name) for name in labels],
            self.mapping,
            exposure.languages,
            lambda source: cohort.assimilation(source, Withheld())[listener],
        ).matrix
        # Distances have no scale to match probabilities on.
        sharpness = (
            FIXED_SHARPNESS[self.rule] if cohort.learner.untrained.names_categories else np.inf
        )
        evidence, each = evidence[:, live], np.arange(len(tokens))
        said = Choice.mapped(
            evidence, matrix, self.mapping.before, np.ones((len(each), len(labels))), each
        )
        won = Choice.of(evidence, None, np.ones(evidence.shape), each).probabilities(sharpness)
        right = weight @ (won * matrix.T[label])
        sides = [
            np.array([{x for x, _ in meant} == {name} for meant in categories])
            for name in exposure.group.languages
        ]
        accuracy = weight @ said.probabilities(sharpness)[each, label]
        return [
            min(float(accuracy), 1),
            *(weight @ won @ side for side in sides),
            *(right @ side for side in sides),
            right.sum(),
        ]

    def _is_scored(self, language: str) -> Floats:
        languages, pair = self.cohort.exposure.languages, self.cohort.exposure.group.languages
        if not self.only_counterparts:
            return np.ones(len(languages.labels[language]))
        paired = {both[pair.index(language)] for both in languages.counterparts(pair[0], pair[1])}
        return np.array([label in paired for label in languages.labels[language]], np.float64)
