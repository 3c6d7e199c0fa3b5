"""A learner as the fitter sees it: one model for each exposure, from its cohort's answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from l2bench._kernels.response import powers
from l2bench.arrays import Floats, log, peak
from l2bench.exposure.schedule import Withheld
from l2bench.learning.cohort import Cohort
from l2bench.mapping.crossing import MappingSpec, onto_targets
from l2bench.scoring.fitter import Model, Observed, Parameter
from l2bench.scoring.folds import Folds, Split
from l2bench.tasks.meanings import Meanings
from l2bench.tasks.rule import FIXED_SHARPNESS, Choice, Rule
from l2bench.tasks.task import Task

LANGUAGE_BIAS = Parameter("language_bias", -10, 10, 0)


def average(answers: Floats, as_probabilities: bool, leave_one_out: bool) -> Floats:
    """The mean over simulated listeners, as a stack of one; or the mean without each in turn."""
    size = len(answers)
    if size == 1:
        return answers
    weights = (1 - np.eye(size)) / (size - 1) if leave_one_out else np.full((1, size), 1 / size)
    if as_probabilities:
        top = peak(answers, axis=0)
        return log(np.tensordot(weights, powers(answers - top), 1)) + top
    known = np.isfinite(answers)
    share = np.tensordot(weights, known, 1)
    total = np.tensordot(weights, np.where(known, answers, 0), 1)
    mean: Floats = np.divide(total, share, out=np.full_like(total, -np.inf), where=share > 0)
    return mean


@dataclass(frozen=True)
class Contestant:
    cohort: Cohort
    task: Task
    folds: Folds
    meanings: Meanings | None  # None in ABX
    mapping: MappingSpec
    rule: Rule
    _latest: dict[tuple[Withheld, ...], list[Model]] = field(default_factory=dict, init=False)
    _left_out: dict[tuple[float, Withheld], list[Choice]] = field(default_factory=dict, init=False)

    def models(self, split: Split) -> list[Model]:
        sources = self.folds.sources(split)
        if sources not in self._latest:
            self._latest.clear()
            self._left_out.clear()
            self._latest[sources] = [self._model(share, split) for share in self.cohort.shares]
        return self._latest[sources]

    def without_each(self, split: Split, estimates: Mapping[str, float]) -> list[Floats]:
        """The predictions for the tested items, before the lapse, leaving out each simulated listener."""
        share = estimates.get("exposure", self.cohort.shares[0])
        key = share, self._outer(split)
        if key not in self._left_out:
            answers = average(self.cohort.answers(*key), self._is_probability, leave_one_out=True)
            self._left_out[key] = [
                self._choice(answer[self.task.answer_of_sound], key[1], left_out)
                for left_out, answer in enumerate(answers)
            ]
        return [self._respond(choice)(estimates) for choice in self._left_out[key]]

    @property
    def _is_probability(self) -> bool:
        return self.meanings is not None and self.cohort.gives_probabilities

    def _outer(self, split: Split) -> Withheld:
        sources = self.folds.sources(split)
        return sources[(split.block or 0) % len(sources)]

    @cached_property
    def _observed(self) -> Observed:
        return Observed.of(self.folds.trials)

    def _model(self, share: float, split: Split) -> Model:
        task, sources = self.task, self.folds.sources(split)
        answers = [self.cohort.answers(share, withheld) for withheld in sources]
        stitched = answers[0][:, task.answer_of_sound]
        for block, answer in enumerate(answers[1:], 1):
            own = self.folds.of_item[task.item_of_sound] == block
            stitched[:, own] = answer[:, task.answer_of_sound[own]]
        evidence = average(stitched, self._is_probability, leave_one_out=False)[0]
        choice = self._choice(evidence, self._outer(split), None)
        parameters = [self._sharpness(choice)] if self.rule == "fitted" else []
        if self._is_l2 is not None:
            parameters.append(LANGUAGE_BIAS)
        settings = {"exposure": share} if len(self.cohort.shares) > 1 else {}
        return Model(settings, parameters, self._respond(choice), self._observed)

    def _sharpness(self, choice: Choice) -> Parameter:
        """Distances come in any unit, so their sharpness is sought around their typical size."""
        gaps = choice.evidence[np.isfinite(choice.evidence) & (choice.evidence < 0)]
        unit = 1.0 if self._is_probability or not len(gaps) else -1 / float(gaps.mean())
        return Parameter(
            "sharpness", 1e-4 * unit, 1e3 * unit, unit, tuple(unit * 2.0 ** np.arange(-7, 6))
        )

    @cached_property
    def _is_l2(self) -> Floats | None:
        """Which options are L2 labels, if both languages are on offer."""
        if self.meanings is None or len({x for x, _ in self.meanings.targets}) < 2:
            return None
        l2 = self.folds.trials.group.l2
        return np.array([self.meanings.targets[i][0] == l2 for i in self.meanings.of_option], float)

    def _respond(self, choice: Choice) -> Callable[[Mapping[str, float]], Floats]:
        def predict(values: Mapping[str, float]) -> Floats:
            bias = None if self._is_l2 is None else self._is_l2 * values["language_bias"]
            return choice.probabilities(values.get("sharpness") or FIXED_SHARPNESS[self.rule], bias)

        return predict

    def _choice(self, evidence: Floats, withheld: Withheld, left_out: int | None) -> Choice:
        task, meanings, exposure = self.task, self.meanings, self.cohort.exposure
        if meanings is None:
            return Choice.of(evidence, None, task.available, task.starts)

        def assimilation(language: str) -> Floats:
            answers = self.cohort.assimilation(language, withheld)
            means = average(answers, as_probabilities=True, leave_one_out=left_out is not None)
            return np.asarray(means[left_out or 0])

        live = np.flatnonzero(np.isfinite(evidence).any(axis=0))
        categories = list(exposure.categories.values())
        evidence = evidence[:, live]
        matrix = onto_targets(
            [categories[i] for i in live],
            meanings.targets,
            self.mapping,
            exposure.languages,
            assimilation,
        )
        onward = matrix[:, meanings.of_option]
        if np.isin(matrix, (0, 1)).all() and (matrix.sum(axis=0) <= 1).all():  # a mere renaming
            padded = np.column_stack([evidence, np.full(len(evidence), -np.inf)])
            source = np.vstack([onward, np.ones(onward.shape[1])]).argmax(axis=0)
            return Choice.of(padded[:, source], None, task.available, task.starts)
        choice = Choice.of(evidence, onward, task.available, task.starts)
        if self.mapping.before and choice.onward is not None:
            pooled = log(choice.onward @ powers(choice.evidence)).T
            return Choice.of(pooled, None, task.available, task.starts)
        return choice
