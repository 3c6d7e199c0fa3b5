"""The options that every analysis takes, and the start of its record."""

import platform
from collections.abc import Iterable
from typing import Any, TypedDict

import numpy
import pandas as pd
import scipy

import l2bench
from l2bench._kernels import isa
from l2bench.errors import InputError
from l2bench.learning.runner import Progress
from l2bench.plugin.registry import Plugin

RESULTS_FORMAT = 1


class RunOptions(TypedDict, total=False):
    """What every analysis also takes."""

    plugins: Iterable[Plugin]  # Python files, or objects with hook implementations
    seed: int  # 0
    simulated_listeners: int  # 10, where chance plays a part
    jobs: int  # 1 process; -1 for every core
    scheduler: str | None  # the address of a Dask cluster
    cache: bool  # False: whether finished jobs are kept on disk
    progress: Progress | None


def checked(command: str, options: RunOptions) -> tuple[int, int]:
    """The seed and the number of simulated listeners."""
    for name in options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"{command}() got an unexpected keyword argument {name!r}")
    if not 2 <= (listeners := options.get("simulated_listeners", 10)) <= 10_000:
        raise InputError("From 2 to 10,000 listeners can be simulated; their noise needs two.")
    return options.get("seed", 0), listeners


def provenance(command: str, seed: int) -> dict[str, Any]:
    versions = {module.__name__: module.__version__ for module in (l2bench, numpy, scipy, pd)}
    return {
        "format": RESULTS_FORMAT,
        "command": command,
        "versions": {"python": platform.python_version(), **versions},
        "instruction_set": isa.active,
        "seed": seed,
    }
