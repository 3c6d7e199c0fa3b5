"""Posteriors under diagonal Gaussians."""

from cpython.exc cimport PyErr_CheckSignals
from loops cimport WIDEST, Gaussians, Loops, loops_in

import numpy as np

from l2bench._kernels import isa


def log_posteriors(const double[:, ::1] points not None, mean, precision, bias):
    """Points x components. `mean` and `precision` are components x cues; `bias` is each one's
    log prior plus the log of its normalising constant."""
    cdef Py_ssize_t count = points.shape[0], cues = points.shape[1], components = len(bias)
    if not (count and cues and components and mean.shape == precision.shape == (components, cues)):
        raise ValueError("points, means, precisions and biases do not match in size")
    cdef Py_ssize_t stride = (components + WIDEST - 1) // WIDEST * WIDEST
    packed = np.zeros((2 * cues + 2, stride))
    packed[2 * cues] = -np.inf
    packed[: 2 * cues + 1, :components] = np.vstack([mean.T, precision.T, bias])
    cdef double[:, ::1] rows = packed, out = np.empty((count, components))
    cdef Gaussians g = Gaussians(
        &rows[0, 0], &rows[cues, 0], &rows[2 * cues, 0], &rows[2 * cues + 1, 0], cues, components, stride, 0
    )
    cdef const Loops *loops = loops_in(isa.loops)
    cdef Py_ssize_t first = 0, stint = 50_000_000 // (cues * components) + 1
    while first < count:
        with nogil:
            loops.log_posteriors(&g, &points[first, 0], min(stint, count - first), &out[first, 0])
        first += stint
        PyErr_CheckSignals()
    if np.isnan(np.max(out)):
        raise ValueError("a point or a Gaussian is not finite, or they are too far apart")
    return np.asarray(out)
