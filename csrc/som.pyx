"""Kohonen maps. The nodes are a rows x columns x cues array."""

from cpython.exc cimport PyErr_CheckSignals
from libc.string cimport memcpy
from loops cimport WIDEST, Loops, Map, loops_in

import numpy as np

from l2bench._kernels import isa


cdef class _Map:
    cdef Map c
    cdef double[:, ::1] storage

    def __init__(self, const double[:, :, ::1] nodes not None, const double[:, ::1] tokens):
        cdef Py_ssize_t rows = nodes.shape[0], columns = nodes.shape[1], cues = nodes.shape[2]
        if not (nodes.size and tokens.shape[0] and tokens.shape[1] == cues):
            raise ValueError("nodes and tokens must be present, and have the same cues")
        if not (np.abs(nodes).max() < 1e100 and np.abs(tokens).max() < 1e100):
            raise ValueError("nodes and tokens must be finite")
        cdef Py_ssize_t stride = (rows * columns + WIDEST - 1) // WIDEST * WIDEST
        storage = np.full((cues + 6, stride), 1e150)
        storage[:cues, : rows * columns] = np.reshape(nodes, (-1, cues)).T
        self.storage = storage
        self.c = Map(&self.storage[0, 0], &self.storage[cues, 0], rows, columns, cues, stride)


def winners(nodes, const double[:, ::1] tokens not None):
    """The flat index of each token's nearest node."""
    cdef _Map m = _Map(nodes, tokens)
    cdef const Loops *loops = loops_in(isa.loops)
    cdef Py_ssize_t[::1] found = np.empty(tokens.shape[0], np.intp)
    cdef Py_ssize_t first, i
    for first in range(0, tokens.shape[0], 4096):
        with nogil:
            for i in range(first, min(first + 4096, tokens.shape[0])):
                found[i] = loops.map_winner(&m.c, &tokens[i, 0])
        PyErr_CheckSignals()
    return np.asarray(found)


def train(
    nodes, const double[:, ::1] tokens not None,
    const double[::1] radius not None, const double[::1] rate not None, bint history=False,
):
    """The nodes after one step for each radius and rate, going round the tokens in order.

    With `history`, the nodes before each step and after the last.
    """
    cdef _Map m = _Map(nodes, tokens)
    if not (radius.shape[0] == rate.shape[0] and np.min(radius) > 1e-9 and 0 <= np.min(rate) <= np.max(rate) <= 1):
        raise ValueError("each step needs a positive radius, and a rate from 0 to 1")
    cdef const Loops *loops = loops_in(isa.loops)
    cdef Py_ssize_t first, step, at = 0
    cdef double[:, :, ::1] kept = np.empty((history * rate.shape[0] + 1, m.c.cues, m.c.stride))
    cdef size_t size = m.c.cues * m.c.stride * sizeof(double)
    for first in range(0, rate.shape[0], 4096):
        with nogil:
            for step in range(first, min(first + 4096, rate.shape[0])):
                if history:
                    memcpy(&kept[step, 0, 0], m.c.planes, size)
                loops.map_step(&m.c, &tokens[at, 0], radius[step], rate[step])
                at = at + 1 if at + 1 < tokens.shape[0] else 0
        PyErr_CheckSignals()
    memcpy(&kept[kept.shape[0] - 1, 0, 0], m.c.planes, size)
    maps = np.asarray(kept)[:, :, : m.c.rows * m.c.columns].swapaxes(1, 2).copy().reshape(-1, *np.shape(nodes))
    return maps if history else maps[0]
