"""One learner's simulated listeners for one group, each trained at most once per exposure."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from l2bench.arrays import Floats
from l2bench.exposure.schedule import Exposure
from l2bench.exposure.stock import Withheld
from l2bench.learning.adapter import Listener
from l2bench.learning.job import Answers, Job, Question
from l2bench.learning.questions import Assimilate
from l2bench.learning.runner import Runner
from l2bench.learning.spec import LearnerSpec
from l2bench.seeds import derive_seed

Key = tuple[float, Withheld]


@dataclass(frozen=True)
class Cohort:
    title: str
    learner: LearnerSpec
    exposure: Exposure
    shares: tuple[float, ...]
    questions: Mapping[str, Callable[[int], Question]]  # by name, for each simulated listener
    listeners: int  # if they differ at all
    seed: int
    runner: Runner
    _answers: dict[Key, list[Answers]] = field(default_factory=dict, init=False)
    _alive: dict[Key, list[tuple[Job, Listener]]] = field(default_factory=dict, init=False)

    @cached_property
    def size(self) -> int:
        differ = self.learner.is_stochastic or self.exposure.is_random(self.shares)
        return self.listeners if differ else 1

    def train(self, shares: Iterable[float], withheld: Iterable[Withheld]) -> None:
        """Runs all missing jobs together, so that they can run in parallel."""
        keys = [key for key in dict.fromkeys(product(shares, withheld)) if key not in self._answers]
        if keys:
            jobs = (self.job(*key, listener) for key in keys for listener in range(self.size))
            answers = self.runner.run(self.title, jobs, len(keys) * self.size)
            for i, key in enumerate(keys):
                self._answers[key] = answers[i * self.size : (i + 1) * self.size]

    def answers(self, question: str, share: float, withheld: Withheld) -> list[Floats]:
        """Each simulated listener's answer."""
        self.train([share], [withheld])
        place = list(self.questions).index(question)
        return [answers[place] for answers in self._answers[share, withheld]]

    def tuned_answers(
        self, question: Question, share: float, withheld: Withheld, tuned: Mapping[str, Any]
    ) -> list[Floats]:
        """The same with the learner's attributes changed, for which its listeners are kept here."""
        if (share, withheld) not in self._alive:
            jobs = (self.job(share, withheld, listener) for listener in range(self.size))
            self._alive[share, withheld] = [
                (replace(job, schedule=(), questions=()), job.train()) for job in jobs
            ]
        answers: list[Floats] = []
        for job, listener in self._alive[share, withheld]:
            for name, value in tuned.items():
                setattr(listener.learner, name, value)
            answers += replace(job, questions=(question,)).ask(listener)
        return answers

    def assimilation(self, language: str, withheld: Withheld) -> Floats:
        """How each monolingual listener of this language hears the other's tokens."""
        share = float(language == self.exposure.group.l2)
        self.exposure.tokens(
            self.exposure.group.languages[1 - int(share)], 0, withheld
        )  # or complains
        self.train([share], [withheld])
        return np.stack(
            [answers[len(self.questions)] for answers in self._answers[share, withheld]]
        )

    def job(self, share: float, withheld: Withheld, listener: int) -> Job:
        exposure, questions = self.exposure, [ask(listener) for ask in self.questions.values()]
        labels = exposure.languages.labels
        if (
            exposure.group.l2
            and share in (0, 1)
            and all(labels[x] for x in exposure.group.languages)
        ):
            own, other = exposure.group.languages[:: -1 if share else 1]
            categories = tuple(exposure.name(own, label) for label in labels[own])
            questions.append(
                Assimilate(exposure.tokens(other, listener, withheld), labels[other], categories)
            )
        seed = derive_seed(self.seed, self.learner.name, listener)
        return Job(
            self.learner, seed, exposure.schedule(share, listener, withheld), tuple(questions)
        )
