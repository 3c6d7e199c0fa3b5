"""The inner loops of the response rule and of its fit."""

from libc.math cimport fabs, log
from loops cimport Loops, loops_in

import numpy as np

from l2bench._kernels import isa


def powers(log_p, double exponent=1):
    """exp(exponent * log_p), to a relative 1e-12, where that is at most about 1."""
    cdef const double[::1] flat = np.ascontiguousarray(log_p, np.float64).ravel()
    cdef double[::1] out = np.empty(flat.shape[0])
    cdef const Loops *loops = loops_in(isa.loops)
    if flat.shape[0]:
        with nogil:
            loops.powers(&flat[0], exponent, flat.shape[0], &out[0])
    return np.asarray(out).reshape(np.shape(log_p))


def best_lapse(
    const double[::1] p not None, const double[::1] guess not None,
    const double[::1] counts not None, double lapse,
):
    """The likeliest lapse of at least 1 / (n + 1), and the log likelihood per response with it.

    The lapse times the likelihood's slope is concave, so Newton's method finds its root from
    above. `lapse` is where to start.
    """
    cdef Py_ssize_t cells = p.shape[0], i
    if not cells == guess.shape[0] == counts.shape[0]:
        raise ValueError("each cell needs a prediction, a guess and a count")
    cdef double n = 0, slope, curve, ratio, better, total = 0
    with nogil:
        for i in range(cells):
            n += counts[i]
        lapse = min(max(lapse, 1 / (n + 1)), 1)
        for _ in range(100):
            slope = curve = 0
            for i in range(cells):
                ratio = (guess[i] - p[i]) / (p[i] + lapse * (guess[i] - p[i]))
                slope += counts[i] * ratio
                curve += counts[i] * ratio * ratio
            if slope < lapse * curve:
                better = lapse * (1 + slope / (lapse * curve - slope))
            else:
                better = 4 * lapse if slope > 0 else lapse
            better = min(max(better, 1 / (n + 1)), 1)
            ratio, lapse = fabs(better - lapse) / lapse, better
            if ratio < 1e-6:
                break
        for i in range(cells):
            total += counts[i] * log(p[i] + lapse * (guess[i] - p[i]))
    if total != total or n != n:
        raise ValueError("a prediction, guess or count is negative or NaN")
    return lapse, total / max(n, 1)
