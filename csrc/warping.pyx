"""Dynamic time warping."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY

import numpy as np


def mean_cost(const double[:, ::1] cost not None):
    """The least mean cost of a path from corner to corner, in Sakoe & Chiba's (1978) symmetric
    form: a diagonal step counts twice, so that every path weighs rows + columns."""
    cdef Py_ssize_t rows = cost.shape[0], columns = cost.shape[1], first, i, j
    if not (rows and columns and np.isfinite(cost).all()):
        raise ValueError("costs must be present and finite")
    cdef double[::1] best = np.full(columns, np.inf)
    cdef double diagonal, left, here
    for first in range(0, rows, 1024):
        with nogil:
            for i in range(first, min(first + 1024, rows)):
                diagonal, left = INFINITY if i else 0, INFINITY
                for j in range(columns):
                    here = cost[i, j]
                    left = min(min(diagonal + here, best[j]), left) + here
                    diagonal, best[j] = best[j], left
        PyErr_CheckSignals()
    return best[columns - 1] / (rows + columns)
