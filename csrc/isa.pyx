"""Chooses the instruction set that the kernels run on."""

from cpython.pycapsule cimport PyCapsule_New
from loops cimport supported_loops

import os

_NAMES = ("portable", "avx2", "avx512")


def available():
    """The instruction sets of this processor, slowest first."""
    return [name for level, name in enumerate(_NAMES) if supported_loops(level) != NULL]


def use(name):
    global active, loops
    if name not in available():
        raise ValueError(f"instruction set {name!r} is not one of {', '.join(available())}")
    loops = PyCapsule_New(<void *> supported_loops(_NAMES.index(name)), NULL, NULL)
    active = name


use(os.environ.get("L2BENCH_ISA") or available().pop())
