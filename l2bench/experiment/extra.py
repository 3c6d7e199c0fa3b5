"""The experiment's libraries are an optional part of the installation."""

from collections.abc import Iterator
from contextlib import contextmanager

from l2bench.errors import InputError


@contextmanager
def needs_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"The experiment needs {error.name}. In l2bench's source folder, run: "
            'pip install ".[experiment]"'
        ) from error
