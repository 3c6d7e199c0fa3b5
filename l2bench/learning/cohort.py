"""One learner's simulated listeners for one group, each trained at most once per exposure."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import numpy as np

from l2bench.arrays import Floats
from l2bench.exposure.schedule import Exposure, Withheld
from l2bench.learning.adapter import Listener
from l2bench.learning.job import Job, Question
from l2bench.learning.questions import Assimilate
from l2bench.learning.runner import Runner
from l2bench.learning.spec import LearnerSpec
from l2bench.seeds import derive_seed


@dataclass(frozen=True)
class Cohort:
    title: str
    learner: LearnerSpec
    exposure: Exposure
    shares: tuple[float, ...]
    question: Question
    listeners: int  # if they differ at all
    seed: int
    runner: Runner
    _answers: dict[tuple[float, Withheld], list[Floats]] = field(default_factory=dict, init=False)

    @cached_property
    def size(self) -> int:
        differ = self.learner.is_stochastic or self.exposure.is_random(self.shares)
        return self.listeners if differ else 1

    @property
    def gives_probabilities(self) -> bool:
        return Listener(self.learner.example, 0).names_categories

    def train(self, shares: Iterable[float], withheld: Iterable[Withheld]) -> None:
        """Runs all missing jobs together, so that they can run in parallel."""
        keys = [key for key in dict.fromkeys(product(shares, withheld)) if key not in self._answers]
        jobs = (self._job(*key, listener) for key in keys for listener in range(self.size))
        answers = self.runner.run(self.title, jobs, len(keys) * self.size)
        for key in reversed(keys):
            self._answers[key] = [np.stack(a) for a in zip(*answers[-self.size :], strict=True)]
            del answers[-self.size :]

    def answers(self, share: float, withheld: Withheld) -> Floats:
        """The answer to the question, for each simulated listener."""
        self.train([share], [withheld])
        return self._answers[share, withheld][0]

    def assimilation(self, language: str, withheld: Withheld) -> Floats:
        """How each monolingual listener of this language hears the other's tokens."""
        group = self.exposure.group
        self.exposure.tokens(self._other(language), 0, withheld)  # complains if there are none
        share = float(language == group.l2)
        self.train([share], [withheld])
        return self._answers[share, withheld][1]

    def _other(self, language: str) -> str:
        return next(other for other in self.exposure.group.languages if other != language)

    def _job(self, share: float, withheld: Withheld, listener: int) -> Job:
        exposure, questions = self.exposure, [self.question]
        if exposure.group.l2 and share in (0, 1):
            own = exposure.group.languages[int(share)]
            other = self._other(own)
            if exposure.languages.is_known(other) and exposure.categories:
                labels, categories = (
                    tuple(exposure.name(x, label) for label in exposure.languages.labels[x])
                    for x in (other, own)
                )
                if labels and categories:
                    tokens = exposure.tokens(other, listener, withheld)
                    questions.append(Assimilate(tokens, labels, categories))
        seed = derive_seed(self.seed, self.learner.name, listener)
        return Job(
            self.learner, seed, exposure.schedule(share, listener, withheld), tuple(questions)
        )
