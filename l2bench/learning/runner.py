"""Runs independent jobs, here or on several cores, with the same results either way."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from threadpoolctl import ThreadpoolController

from l2bench.arrays import Floats
from l2bench.errors import InputError, blame
from l2bench.learning.job import Job, run_job

# Told what is being worked on, how many of its jobs are done, and how many it has.
Progress = Callable[[str, int, int], None]


@contextmanager
def one_thread() -> Iterator[None]:
    """Threads slow our small matrix products down, and would make results depend on their number."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@dataclass(frozen=True)
class Runner:
    workers: int = 1
    progress: Progress | None = None

    def __post_init__(self) -> None:
        if self.workers < 1 and self.workers != -1:
            raise InputError("--jobs must be at least 1, or -1 for every core.")

    def run(self, title: str, jobs: Iterable[Job], count: int) -> list[tuple[Floats, ...]]:
        done = []
        for answer in (
            self._spread(title, jobs) if self.workers != 1 and count > 1 else map(run_job, jobs)
        ):
            done.append(answer)
            if self.progress:
                self.progress(title, len(done), count)
        return done

    def _spread(self, title: str, jobs: Iterable[Job]) -> Iterator[tuple[Floats, ...]]:
        from joblib import Parallel, delayed, parallel_config

        with blame(f"A worker on {title}"), parallel_config("loky", inner_max_num_threads=1):
            yield from Parallel(self.workers, return_as="generator")(map(delayed(run_job), jobs))
