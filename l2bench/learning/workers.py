"""Where jobs run: here, on this machine's cores, or on a Dask cluster. The answers are the same."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from typing import Any

from threadpoolctl import ThreadpoolController

from l2bench.errors import InputError, blame
from l2bench.learning.job import Answers, Work

Keyed = tuple[str, Work]


@contextmanager
def one_thread() -> Iterator[None]:
    """Threads slow our small matrix products down, and would make results depend on their number."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _work(keyed: Keyed) -> tuple[str, Answers]:
    with one_thread():
        return keyed[0], keyed[1].run()


def here(jobs: Iterable[Keyed]) -> Iterator[tuple[str, Answers]]:
    return ((key, job.run()) for key, job in jobs)


def on_cores(jobs: Iterable[Keyed], workers: int) -> Iterator[tuple[str, Answers]]:
    from joblib import Parallel, delayed

    with blame("A worker process"):
        parallel = Parallel(
            workers, backend="loky", return_as="generator_unordered", max_nbytes=None
        )
        yield from parallel(map(delayed(_work), jobs))


def connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            '--scheduler needs Dask. Install l2bench with the extra "cluster".'
        ) from None
    try:
        return Client(address, set_as_default=False, timeout=10)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error


def on_cluster(jobs: Iterable[Keyed], client: Any) -> Iterator[tuple[str, Answers]]:
    """Dask gives a dead worker's jobs to the others. Jobs travel as cloudpickle, for plugin files."""
    import cloudpickle
    from distributed import as_completed

    waiting = iter(jobs)
    running: Any = as_completed(loop=client.loop)  # type: ignore[no-untyped-call]

    def submit(count: int) -> None:
        for keyed in islice(waiting, count):
            running.add(client.submit(_unpack_and_work, cloudpickle.dumps(keyed), pure=False))

    with blame("A cluster worker"):
        submit(max(64, 4 * sum(client.nthreads().values())))
        for future in running:
            submit(1)
            yield future.result()


def _unpack_and_work(pickled: bytes) -> tuple[str, Answers]:
    import cloudpickle

    return _work(cloudpickle.loads(pickled))
