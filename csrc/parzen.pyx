"""Parzen estimates with Gaussian kernels: exact, or binned on a grid; and their peaks."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport M_LN2, M_PI, log, log2, sqrt
from libc.stdint cimport int32_t
from loops cimport PARZEN_BLOCK, WIDEST, Kernels, Loops, loops_in

import numpy as np

from l2bench._kernels import isa


cdef _tiled(tokens):
    """An order in which each block is compact: strips along the first cue, sorted by the second.

    The last block is filled up with repeats of a token, counted from the end.
    """
    cdef Py_ssize_t count = len(tokens), width = PARZEN_BLOCK * <Py_ssize_t> sqrt(count // PARZEN_BLOCK)
    order = np.argsort(tokens[:, 0]) if count > PARZEN_BLOCK else np.arange(count)
    if tokens.shape[1] > 1 and width > PARZEN_BLOCK:
        strips = order[: count // width * width].reshape(-1, width)
        strips[:] = np.take_along_axis(strips, np.take(tokens[:, 1], strips).argsort(), 1)
    return np.append(order, np.full(PARZEN_BLOCK - 1 - (count - 1) % PARZEN_BLOCK, order[count - 1] - count))


def log_density(
    const double[:, ::1] tokens not None, const double[::1] weight not None,
    const double[:, ::1] queries not None, bint exponential=False,
):
    """The log of the weighted mean of standard normal densities centred on the tokens.

    If `exponential`, of exp(-distance) with the same constant factor.
    """
    cdef Py_ssize_t count = tokens.shape[0], cues = tokens.shape[1], i, first
    if not (tokens.size and queries.size and count == weight.shape[0] and queries.shape[1] == cues):
        raise ValueError("tokens, weights and queries must be present, and match in size")
    if not (np.abs(tokens).max() < 1e15 and np.abs(queries).max() < 1e15):
        raise ValueError("tokens and queries must be finite, and within 1e15 bandwidths of 0")
    cdef double heaviest = np.max(weight)
    if not (np.min(weight) > 0 and heaviest < 1e300):
        raise ValueError("weights must be positive and finite")
    cdef double scale = 1 / M_LN2 if exponential else sqrt(0.5 / M_LN2)  # for powers of 2
    order = _tiled(np.asarray(tokens))
    packed = np.empty((cues + 1, len(order)))
    for i in range(cues):
        packed[i] = np.take(tokens[:, i], order) * scale
    packed[cues] = np.where(order >= 0, np.log2(np.take(weight, order) / heaviest), -np.inf)
    blocks = packed[:cues].reshape(cues, -1, PARZEN_BLOCK)
    extents = np.full((cues, 2, (blocks.shape[1] + WIDEST - 1) // WIDEST * WIDEST), np.inf)
    extents[:, 0, : blocks.shape[1]], extents[:, 1, : blocks.shape[1]] = blocks.min(axis=2), blocks.max(axis=2)
    cdef const double[:, ::1] columns = packed, scaled = np.multiply(queries, scale)
    cdef const double[:, :, ::1] boxes = extents
    cdef double[::1] bounds = np.empty(boxes.shape[2])
    # All that is left out comes to less than 2^-23 of the sum.
    cdef Kernels k = Kernels(
        &columns[0, 0], &columns[cues, 0], columns.shape[1], cues, 23 + log2(count),
        &boxes[0, 0, 0], &bounds[0], boxes.shape[2], exponential,
    )
    cdef const Loops *loops = loops_in(isa.loops)
    cdef double[::1] out = np.empty(queries.shape[0])
    cdef double constant = log(heaviest / np.sum(weight)) - cues * log(2 * M_PI) / 2
    for first in range(0, queries.shape[0], 64):
        with nogil:
            for i in range(first, min(first + 64, queries.shape[0])):
                out[i] = M_LN2 * loops.log_kernel_sum(&k, &scaled[i, 0]) + constant
        PyErr_CheckSignals()
    return np.asarray(out)


def summary(const double[:, ::1] tokens not None):
    """Four rows, for each cue: the lowest value, the highest, the mean and the variance."""
    cdef Py_ssize_t count = tokens.shape[0], cues = tokens.shape[1], cue, i, lane
    if not tokens.size:
        raise ValueError("needs at least one value")
    cdef double[:, ::1] out = np.empty((4, cues))
    cdef double low[4]
    cdef double high[4]
    cdef double sums[4]
    cdef double squares[4]
    cdef double origin, gap
    cdef const double *values
    with nogil:
        for cue in range(cues):
            origin, values = tokens[0, cue], &tokens[0, cue]
            for lane in range(4):
                low[lane] = high[lane] = sums[lane] = squares[lane] = 0
            for i in range(0, count, 4):  # four lanes, so that no sum waits for the one before
                for lane in range(4):
                    gap = values[(i + lane) * cues] - origin if i + lane < count else 0
                    low[lane], high[lane] = min(low[lane], gap), max(high[lane], gap)
                    sums[lane] += gap
                    squares[lane] += gap * gap
            gap = (sums[0] + sums[1] + sums[2] + sums[3]) / count
            out[0, cue] = origin + min(low[0], low[1], low[2], low[3])
            out[1, cue] = origin + max(high[0], high[1], high[2], high[3])
            out[2, cue] = origin + gap
            out[3, cue] = max((squares[0] + squares[1] + squares[2] + squares[3]) / count - gap * gap, 0)
            if gap != gap:
                raise ValueError("a value is not finite")
    return np.asarray(out)


def binned(
    const double[:, ::1] tokens not None, const double[:] weight not None,
    const double[::1] low not None, const double[::1] step not None, Py_ssize_t size,
):
    """Shares each token's weight linearly among the corners of its cell, on a grid of `size`
    points a cue. Tokens beyond the grid go to its edge."""
    cdef Py_ssize_t cues = tokens.shape[1], i, cue, corner, cell, at
    if not (1 <= cues == low.shape[0] == step.shape[0] <= 3 and tokens.shape[0] == weight.shape[0] and size > 1):
        raise ValueError("needs 1 to 3 cues, a weight for each token and two grid points")
    grid = np.zeros((size,) * cues)
    cdef double[::1] mass = grid.ravel()
    cdef double position, share, last = size - 1.000000001
    cdef double beyond[3]
    cdef double per_step[3]
    cdef Py_ssize_t index[3]
    with nogil:
        for cue in range(cues):
            per_step[cue] = 1 / step[cue]
        if cues == 1:
            _bin_line(tokens, weight, low[0], per_step[0], last, &mass[0])
        for i in range(tokens.shape[0] if cues > 1 else 0):
            for cue in range(cues):
                position = _place(tokens[i, cue], low[cue], per_step[cue], last)
                index[cue] = <Py_ssize_t> position
                beyond[cue] = position - index[cue]
            for corner in range(1 << cues):
                share, cell = weight[i], 0
                for cue in range(cues):
                    at = corner >> cue & 1
                    share *= beyond[cue] if at else 1 - beyond[cue]
                    cell = cell * size + index[cue] + at
                mass[cell] += share
    if np.isnan(grid.sum()):
        raise ValueError("a weight is not finite")
    return grid


cdef inline double _place(double value, double low, double per_step, double last) except -1 nogil:
    cdef double position = (value - low) * per_step
    if 0 <= position <= last:
        return position
    if position != position:
        raise ValueError("a token or the grid is not finite")
    return last if position > 0 else 0


cdef int _bin_line(
    const double[:, ::1] tokens, const double[:] weight, double low, double per_step, double last, double *mass
) except -1 nogil:
    cdef Py_ssize_t i, at
    cdef double position, share
    for i in range(tokens.shape[0]):
        position = _place(tokens[i, 0], low, per_step, last)
        at = <Py_ssize_t> position
        share = weight[i] * (position - at)
        mass[at] += weight[i] - share
        mass[at + 1] += share
    return 0


def peaks(const double[::1] height not None, const int32_t[:, ::1] neighbours not None, double prominence):
    """For each point of a graph, the peak that it belongs to.

    A peak counts if it rises at least `prominence` above the highest pass to a higher one.
    Neighbours out of range are ignored.
    """
    cdef Py_ssize_t count = height.shape[0], i, j, point, other, a, b
    if not (count == neighbours.shape[0] and neighbours.size) or not np.isfinite(height).all():
        raise ValueError("each point needs a finite height and a row of neighbours")
    cdef const Py_ssize_t[::1] order = np.argsort(np.negative(height), kind="stable")
    # `summit` joins all that is connected above the current level; `peak` stops at prominent ones.
    cdef Py_ssize_t[::1] summit = np.full(count, -1, np.intp), peak = np.empty(count, np.intp)
    with nogil:
        for i in range(count):
            point = order[i]
            summit[point] = peak[point] = point
            for j in range(neighbours.shape[1]):
                other = neighbours[point, j]
                if not 0 <= other < count or summit[other] < 0:
                    continue
                a, b = _root(&summit[0], point), _root(&summit[0], other)
                if a == b:
                    continue
                if a != point and height[a] > height[b]:
                    a, b, other = b, a, point
                summit[a] = b
                if a == point or height[a] - height[point] < prominence:
                    peak[a] = other
        for i in range(count):
            peak[i] = _root(&peak[0], i)
    return np.asarray(peak)


cdef inline Py_ssize_t _root(Py_ssize_t *parent, Py_ssize_t at) noexcept nogil:
    while parent[at] != at:
        parent[at] = parent[parent[at]]
        at = parent[at]
    return at
