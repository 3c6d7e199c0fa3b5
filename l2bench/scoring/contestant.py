"""A learner as the fitter sees it: one model for each exposure, from its cohort's answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache

import numpy as np

from l2bench._kernels.response import powers
from l2bench.arrays import Bools, Floats, Ints, log, peak
from l2bench.exposure.stock import Withheld
from l2bench.learning.cohort import Cohort
from l2bench.learning.questions import Identify
from l2bench.mapping.crossing import MappingSpec
from l2bench.mapping.route import Route, route
from l2bench.scoring.fitter import Model, Observed
from l2bench.scoring.folds import Folds, Split
from l2bench.scoring.parameters import ListenerParameters, Tuned, sharpness
from l2bench.tasks.meanings import Meanings
from l2bench.tasks.rule import FIXED_SHARPNESS, Choice, Rule
from l2bench.tasks.task import Task, item_facts


def average(answers: Floats, as_probabilities: bool, leave_one_out: bool = False) -> Floats:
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
    question: str  # the name of the task's question in the cohort
    task: Task
    folds: Folds
    meanings: Meanings | None  # None in ABX
    mapping: MappingSpec
    rule: Rule
    shares: tuple[float, ...]
    _latest: dict[tuple[Withheld, ...], list[Model]] = field(default_factory=dict, init=False)
    _left_out: dict[tuple[float, Withheld, Tuned], list[Choice]] = field(
        default_factory=dict, init=False
    )

    def models(self, split: Split) -> list[Model]:
        """Splits with the same sources share their models, unless a mapping was fitted."""
        sources = self.folds.sources(split)
        if sources not in self._latest or any(model.also_fitted for model in self._latest[sources]):
            self._latest.clear()
            self._left_out.clear()
            self._latest[sources] = [self._model(share, split) for share in self.shares]
        return self._latest[sources]

    def without_each(self, split: Split, estimates: Mapping[str, float]) -> list[Floats]:
        """The predictions before the lapse, leaving out each simulated listener in turn."""
        share, tuned = estimates.get("exposure", self.shares[0]), self._parameters.tuned(estimates)
        key = share, self._outer(split), tuned
        if key not in self._left_out:
            means = average(
                self._answers(share, split, tuned), self._is_probability, leave_one_out=True
            )
            live = np.asarray(np.isfinite(means).any(axis=(0, 1)))
            self._left_out[key] = [
                self._choice(mean, live, self._route(mean, live, split, i))
                for i, mean in enumerate(means)
            ]
        return [self._respond(choice, estimates) for choice in self._left_out[key]]

    @property
    def is_tuned(self) -> bool:
        return bool(self._parameters.own)

    @property
    def _is_probability(self) -> bool:
        return self.meanings is not None and self.cohort.learner.untrained.names_categories

    @cached_property
    def _parameters(self) -> ListenerParameters:
        taken = 1 + (self.rule == "fitted") + (len(self.shares) > 1)
        cues = self.cohort.exposure.languages.study.cues
        return ListenerParameters.of(self.cohort.learner, cues, self.folds, self.meanings, taken)

    @cached_property
    def _observed(self) -> Observed:
        return Observed.of(self.folds.trials)

    def _outer(self, split: Split) -> Withheld:
        sources = self.folds.sources(split)
        return sources[(split.block or 0) % len(sources)]

    def _answers(self, share: float, split: Split, tuned: Tuned) -> Floats:
        """Simulated listeners x sounds x categories, each block from the model that may predict it."""
        task, settings = self.task, self._parameters.settings(tuned)

        def answers(withheld: Withheld, rows: Ints, is_part: bool) -> Floats:
            if not settings:
                return np.stack(self.cohort.answers(self.question, share, withheld)).take(rows, 1)
            if is_part and isinstance(task.question, Identify):
                part = task.question.only(rows)
                return np.stack(self.cohort.tuned_answers(part, share, withheld, settings))
            whole = self.cohort.tuned_answers(task.question, share, withheld, settings)
            return np.stack(whole).take(rows, 1)

        sources = self.folds.sources(split)
        if len(sources) == 1:
            return answers(sources[0], task.answer_of_sound, False)
        block = self.folds.of_item[task.item_of_sound]
        parts = [answers(w, task.answer_of_sound[block == i], True) for i, w in enumerate(sources)]
        return np.concatenate(parts, axis=1).take(block.argsort(kind="stable").argsort(), 1)

    def _model(self, share: float, split: Split) -> Model:
        start = self._parameters.tuned({p.name: p.start for p in self._parameters.all})

        @lru_cache(1)
        def evidence(tuned: Tuned) -> Floats:
            return np.asarray(average(self._answers(share, split, tuned), self._is_probability)[0])

        live = np.asarray(np.isfinite(evidence(start)).any(axis=0))
        onward = self._route(evidence(start), live, split, None)

        @lru_cache(len(start) + 1)
        def choice(tuned: Tuned) -> Choice:
            return self._choice(evidence(tuned), live, onward)

        scale = None if self._is_probability else choice(start).evidence
        return Model(
            {"exposure": share} if len(self.shares) > 1 else {},
            [sharpness(scale)] * (self.rule == "fitted") + self._parameters.all,
            lambda values: self._respond(choice(self._parameters.tuned(values)), values),
            self._observed,
            onward.fitted if onward else 0,
        )

    def _respond(self, choice: Choice, values: Mapping[str, float]) -> Floats:
        steepness = values.get("sharpness") or FIXED_SHARPNESS[self.rule]
        return choice.probabilities(steepness, self._parameters.bias(values))

    def _choice(self, evidence: Floats, live: Bools, onward: Route | None) -> Choice:
        task = self.task
        if self.meanings is None or onward is None:
            return Choice.of(evidence, None, task.available, task.starts)
        matrix = onward.matrix[..., self.meanings.of_option]
        if matrix.ndim == 3:
            matrix = matrix[task.item_of_sound]
        return Choice.mapped(
            evidence[:, live], matrix, self.mapping.before, task.available, task.starts
        )

    def _route(
        self, evidence: Floats, live: Bools, split: Split, left_out: int | None
    ) -> Route | None:
        meanings, exposure, task = self.meanings, self.cohort.exposure, self.task
        if meanings is None:
            return None

        def assimilation(language: str) -> Floats:
            answers = self.cohort.assimilation(language, self._outer(split))
            return np.asarray(average(answers, True, left_out is not None)[left_out or 0])

        @cache
        def training() -> tuple[Floats, Floats, Mapping[str, Floats]]:
            heard = Choice.of(
                evidence[:, live], None, np.ones((len(evidence), live.sum())), task.starts
            )
            study = exposure.languages.study
            facts = item_facts(study, self.folds.trials.items)
            counts = self.folds.training(split) @ meanings.buttons
            return (
                counts,
                heard.probabilities(1),
                {cue: facts[cue].to_numpy() for cue in study.cues},
            )

        categories = [
            meant
            for meant, is_live in zip(exposure.categories.values(), live, strict=True)
            if is_live
        ]
        return route(
            categories, meanings.targets, self.mapping, exposure.languages, assimilation, training
        )
