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


@dataclass(frozen=True)
class Job:
    learner: LearnerSpec
    seed: int
    schedule: Schedule
    questions: tuple[Question, ...]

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


def run_job(job: Job) -> Answers:
    return job.ask(job.train())
