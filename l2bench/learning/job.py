"""The unit of work: train one simulated listener and put questions to it."""

from dataclasses import dataclass
from typing import Protocol

from l2bench.arrays import Floats
from l2bench.errors import blame
from l2bench.exposure.schedule import Schedule
from l2bench.learning.adapter import Listener
from l2bench.learning.spec import LearnerSpec


class Question(Protocol):
    def __call__(self, listener: Listener, /) -> Floats: ...


@dataclass(frozen=True)
class Job:
    learner: LearnerSpec
    seed: int
    schedule: Schedule
    questions: tuple[Question, ...]


def run_job(job: Job) -> tuple[Floats, ...]:
    with blame(f"The learner {job.learner.name}"):
        listener = Listener(job.learner.make(job.seed), job.seed)
        listener.hear(job.schedule)
        return tuple(question(listener) for question in job.questions)
