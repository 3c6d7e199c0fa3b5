"""The unit of work: train one simulated listener and put questions to it."""

from dataclasses import dataclass
from typing import Protocol

from l2bench.arrays import Floats
from l2bench.errors import blame
from l2bench.exposure.schedule import Schedule
from l2bench.learning.adapter import Listener
from l2bench.learning.fingerprint import digest
from l2bench.learning.spec import LearnerSpec

Answers = tuple[Floats, ...]


class Question(Protocol):
    def __call__(self, listener: Listener, /) -> Floats: ...


class Work(Protocol):
    """What the runner runs."""

    @property
    def code(self) -> str | None:
        """A digest of the source that it depends on; None if that is unknown."""

    def key(self) -> str:
        """A digest of everything else that it depends on."""

    def run(self) -> Answers: ...


@dataclass(frozen=True)
class Job:
    learner: LearnerSpec
    seed: int
    schedule: Schedule
    questions: tuple[Question, ...]

    @property
    def code(self) -> str | None:
        return self.learner.code

    def key(self) -> str:
        return digest(self.learner.identity, self.seed, self.schedule, self.questions)

    def train(self) -> Listener:
        with blame(f"The learner {self.learner.name}"):
            listener = Listener(self.learner.make(self.seed), self.seed)
            listener.hear(self.schedule)
            return listener

    def ask(self, listener: Listener) -> Answers:
        with blame(f"The learner {self.learner.name}"):
            return tuple(question(listener) for question in self.questions)

    def run(self) -> Answers:
        return self.ask(self.train())
