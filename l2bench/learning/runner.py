"""The one runner of jobs. It never runs one twice, and saves each as soon as it is done."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from l2bench.errors import InputError
from l2bench.learning import workers
from l2bench.learning.cache import Cache
from l2bench.learning.fingerprint import digest
from l2bench.learning.job import Answers, Work

# Told what is being worked on, how many of its jobs are done, and how many it has.
Progress = Callable[[str, int, int], None]
REMEMBERED = 200_000_000  # bytes of answers kept in memory between batches


@dataclass
class Runner:
    cores: int = 1
    scheduler: str | None = None
    cache: Cache | None = None
    progress: Progress | None = None
    _memory: dict[str, Answers] = field(default_factory=dict, init=False)
    _client: Any = field(default=None, init=False)

    def __post_init__(self) -> None:
        if self.cores < 1 and self.cores != -1:
            raise InputError("--jobs must be at least 1, or -1 for every core.")

    def run(self, title: str, jobs: Iterable[Work], count: int) -> list[Answers]:
        keys: list[str] = []
        started: dict[str, str | None] = {}  # with its name in the cache, if it may have one

        def missing() -> Iterator[tuple[str, Work]]:
            for job in jobs:
                keys.append(key := job.key())
                if key in self._memory or key in started:
                    continue
                name = digest(key, job.code) if self.cache and job.code else None
                if self.cache and name and (found := self.cache.get(name)):
                    self._memory[key] = found
                else:
                    started[key] = name
                    yield key, job

        for done, (key, answers) in enumerate(self._dispatch(missing(), count), 1):
            self._memory[key] = answers
            if self.cache and (name := started[key]):
                self.cache.put(name, answers)
            if self.progress:
                self.progress(title, done + len(keys) - len(started), count)
        results = [self._memory[key] for key in keys]
        self._forget()
        return results

    def _dispatch(
        self, jobs: Iterator[tuple[str, Work]], count: int
    ) -> Iterator[tuple[str, Answers]]:
        if self.scheduler:
            self._client = self._client or workers.connect(self.scheduler)
            return workers.on_cluster(jobs, self._client)
        return (
            workers.on_cores(jobs, self.cores)
            if self.cores != 1 and count > 1
            else workers.here(jobs)
        )

    def _forget(self) -> None:
        size = 0
        for key in reversed(list(self._memory)):
            size += sum(answer.nbytes for answer in self._memory[key])
            if size > REMEMBERED:
                del self._memory[key]

    def close(self) -> None:
        if self._client:
            self._client.close()
