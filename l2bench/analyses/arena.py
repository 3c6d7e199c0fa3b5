"""One set of trials with its folds, ready for any learner to be scored on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from l2bench.analyses.analysis import Analysis, Hearer
from l2bench.analyses.material import Material
from l2bench.errors import listing
from l2bench.exposure.schedule import Exposure
from l2bench.learning.cohort import Cohort
from l2bench.mapping.crossing import MappingSpec
from l2bench.scoring.contestant import Contestant
from l2bench.scoring.folds import Folds, TooFewError, make_folds
from l2bench.scoring.held_out import Performance, perform
from l2bench.seeds import derive_seed
from l2bench.tasks.meanings import Meanings, meanings_of
from l2bench.tasks.rule import Rule
from l2bench.tasks.task import Task, abx, identification
from l2bench.tasks.training import training_tokens, with_training
from l2bench.tasks.trials import Trials, trials_of

UNTRAINED = "untrained"


@dataclass(frozen=True)
class Arena:
    analysis: Analysis
    material: Material
    trials: Trials
    folds: Folds
    meanings: Meanings | None  # None in ABX
    seed: int

    @classmethod
    def of(cls, analysis: Analysis, material: Material, trials: Trials) -> "Arena":
        languages = material.languages
        seed = derive_seed(analysis.seed, languages.study.name, trials.name)
        meanings = None if trials.is_abx else meanings_of(trials, languages, analysis.notes)
        if meanings and not trials.declared:
            analysis.notes.append(
                f"{trials.name}: the options are taken to be the labels used ({listing(trials.options)})."
            )
        return cls(analysis, material, trials, make_folds(trials, languages, seed), meanings, seed)

    @classmethod
    def each(cls, analysis: Analysis, material: Material) -> list["Arena"]:
        """A group that is too small is left out with a note, unless all are."""
        arenas, errors = [], []
        for trials in trials_of(material.languages.study):
            try:
                arenas.append(cls.of(analysis, material, trials))
            except TooFewError as error:
                errors.append(error)
        if errors and not arenas:
            raise errors[0]
        analysis.notes += [f"{error} It is left out." for error in errors]
        return arenas

    def tasks(self, hearer: Hearer, exposure: Exposure) -> dict[str, Task]:
        """The task itself; and without the training, if the learner can learn from that."""
        trials = self.trials
        task = (
            identification(trials, exposure, self.meanings)
            if self.meanings
            else abx(trials, exposure)
        )
        if len(trials.training):
            tokens = training_tokens(trials.training, exposure)
            if hearer.learner.untrained.learns_from(tokens).any():
                return {trials.name: with_training(task, trials, tokens), UNTRAINED: task}
            self.analysis.notes.append(
                f"{self.material.languages.study.name}: a learner that needs labels learns nothing "
                "from training without feedback."
            )
        return {trials.name: task}

    def cohort(
        self, hearer: Hearer, shares: tuple[float, ...] = (), **how: Any
    ) -> tuple[Cohort, dict[str, Task]]:
        exposure = self.analysis.exposure(
            self.material, hearer, self.trials.group, membership=self.folds.membership, **how
        )
        tasks = self.tasks(hearer, exposure)
        questions = {name: task.ask for name, task in tasks.items()}
        return self.analysis.cohort(
            self.trials.name, hearer, exposure, shares or exposure.shares, questions
        ), tasks

    def perform(
        self,
        cohort: Cohort,
        question: str,
        task: Task,
        mapping: MappingSpec,
        rule: Rule,
        shares: tuple[float, ...] = (),
    ) -> Performance:
        return perform(
            Contestant(
                cohort,
                question,
                task,
                self.folds,
                self.meanings,
                mapping,
                rule,
                shares or cohort.shares,
            )
        )

    def performances(
        self, mappings: Sequence[MappingSpec], rule: Rule
    ) -> Iterator[tuple[str, Performance, dict[str, Any]]]:
        """Each learner's name, held-out predictions, and what else its row should say."""
        group = self.trials.group
        mapped = self.meanings is not None and group.l2 is not None
        mappings = mappings if mapped else mappings[:1]
        for hearer in self.analysis.hearers(self.material):
            cohort, tasks = self.cohort(hearer)
            for mapping in mappings:
                tags = [mapping.name] * (len(mappings) > 1)
                facts: dict[str, Any] = {
                    "normalise": hearer.normalise,
                    "mapping": mapping.name if mapped else None,
                }
                if group.l2 and group.exposure is not None:
                    facts["exposure"] = group.exposure
                with self.analysis.forgiving():
                    name = hearer.name(*tags)
                    yield (
                        name,
                        self.perform(
                            cohort, self.trials.name, tasks[self.trials.name], mapping, rule
                        ),
                        facts,
                    )
                    if UNTRAINED in tasks:
                        fixed = self.perform(cohort, UNTRAINED, tasks[UNTRAINED], mapping, rule)
                        yield hearer.name(*tags, UNTRAINED), replace(fixed, baseline_of=name), facts
