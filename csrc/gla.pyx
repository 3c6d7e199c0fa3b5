"""Stochastic OT on cue constraints: learning, noisy evaluation and exact probabilities.

A grammar is a rows x categories array of rankings, where a row is one step of one cue.
An input is one row number per cue.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, log
from libc.stdint cimport int32_t, int64_t
from loops cimport WIDEST, Grammar, Loops, Pairs, Quadrature, loops_in

import numpy as np

from l2bench._kernels import isa

include "noise.pxi"

# Constraints evaluated between two looks at Ctrl-C.
cdef int64_t STINT = 20_000_000


cdef class _Grammar:
    cdef Grammar c
    cdef double[:, ::1] rankings
    cdef float[:, ::1] rounded

    def __init__(self, rankings, Py_ssize_t cues, double noise):
        cdef Py_ssize_t rows = rankings.shape[0], categories = rankings.shape[1]
        stride = (categories + WIDEST - 1) // WIDEST * WIDEST
        rounded = _aligned((rows + 1) * stride, np.float32).reshape(-1, stride)
        rounded[:] = np.inf
        rounded[:rows, :categories] = rankings / noise
        self.rankings, self.rounded = rankings, rounded
        self.c = Grammar(
            &self.rankings[0, 0], &self.rounded[0, 0], &self.rounded[rows, 0],
            cues, categories, stride, noise,
        )


cdef _check(const double[:, ::1] rankings, const int32_t[:, ::1] inputs, double noise):
    if rankings is None or rankings.size == 0 or inputs.size == 0:
        raise ValueError("a grammar needs constraints and inputs")
    if not 0 < noise < INFINITY:
        raise ValueError("noise must be positive")
    if not np.abs(rankings).max() < 1e9 * noise:
        raise ValueError("rankings must be finite, and under 1e9 times the noise")
    if np.asarray(inputs).view(np.uint32).max() >= rankings.shape[0]:
        raise ValueError("an input names a row that the grammar lacks")


cdef _alias_table(weights):
    """Walker's alias method, built as in Vose (1991)."""
    cdef double[::1] keep = weights * (len(weights) / weights.sum())
    cdef Py_ssize_t n = keep.shape[0], light = 0, heavy = n, i
    cdef int32_t[::1] alias = np.arange(n, dtype=np.int32), queue = np.empty(n, np.int32)
    with nogil:
        for i in range(n):
            if keep[i] < 1:
                queue[light] = i
                light += 1
            else:
                heavy -= 1
                queue[heavy] = i
        i = 0
        while i < heavy < n:
            alias[queue[i]] = queue[heavy]
            keep[queue[heavy]] -= 1 - keep[queue[i]]
            heavy += keep[queue[heavy]] < 1
            i += 1
    return keep, alias


def learn(
    rankings, const int32_t[:, ::1] inputs not None, const int32_t[::1] outputs not None,
    const double[::1] weights not None, plasticities, int64_t replications, int64_t chews,
    double noise, double spread, rng,
):
    """The rankings after drawing `replications` pairs at each plasticity ("Symmetric all")."""
    _check(rankings, inputs, noise)
    if not inputs.shape[0] == outputs.shape[0] == weights.shape[0]:
        raise ValueError("each input needs one output and one weight")
    if np.asarray(outputs).view(np.uint32).max() >= rankings.shape[1]:
        raise ValueError("an output names a category that the grammar lacks")
    if not (np.min(weights) >= 0 and 0 < np.sum(weights) < INFINITY):
        raise ValueError("weights must be finite, not negative and not all 0")
    if replications < 0 or chews < 1 or not np.isfinite([spread, *plasticities]).all():
        raise ValueError("the schedule needs finite plasticities and at least one chew")
    cdef const Loops *loops = loops_in(isa.loops)
    # Centred, so that single precision is spent on the differences.
    centre = rankings.mean()
    cdef _Grammar grammar = _Grammar(rankings - centre, inputs.shape[1], noise)
    cdef int64_t constraints = grammar.c.cues * grammar.c.categories
    cdef _Noise source = _Noise(rng, constraints + 1)
    cdef const double[::1] keep
    cdef const int32_t[::1] alias
    keep, alias = _alias_table(np.asarray(weights))
    cdef Pairs pairs = Pairs(&inputs[0, 0], &outputs[0], &alias[0], &keep[0], inputs.shape[0])
    cdef int64_t left, stint = STINT // constraints // chews + 1
    cdef double plasticity
    for plasticity in plasticities:
        left = replications
        while left > 0:
            with nogil:
                loops.learn(&grammar.c, &pairs, &source.c, min(left, stint), chews, plasticity, spread)
            left -= stint
            PyErr_CheckSignals()
    return np.asarray(grammar.rankings) + centre


def evaluate(rankings, const int32_t[:, ::1] inputs not None, int64_t draws, double noise, rng):
    """How often each category wins in `draws` noisy evaluations of each input."""
    _check(rankings, inputs, noise)
    cdef const Loops *loops = loops_in(isa.loops)
    cdef _Grammar grammar = _Grammar(rankings - rankings.mean(), inputs.shape[1], noise)
    cdef int64_t constraints = grammar.c.cues * grammar.c.categories
    cdef _Noise source = _Noise(rng, constraints)
    cdef int64_t[:, ::1] wins = np.zeros((inputs.shape[0], grammar.c.categories), np.int64)
    cdef int64_t left, stint = STINT // constraints + 1
    cdef Py_ssize_t i
    for i in range(inputs.shape[0]):
        left = draws
        while left > 0:
            with nogil:
                loops.evaluate(&grammar.c, &inputs[i, 0], &source.c, min(left, stint), &wins[i, 0])
            left -= stint
            PyErr_CheckSignals()
    return np.asarray(wins)


def probabilities(rankings, const int32_t[:, ::1] inputs not None, double noise):
    """Each category's chance of winning for each input, by the trapezoid rule."""
    _check(rankings, inputs, noise)
    cdef const Loops *loops = loops_in(isa.loops)
    cdef const double[:, ::1] scaled = (rankings - rankings.mean()) / noise
    cdef Py_ssize_t rows = scaled.shape[0], categories = scaled.shape[1], i, c, cue
    cdef Py_ssize_t count = inputs.shape[0], cues = inputs.shape[1]
    cdef double[:, ::1] span = np.empty((2, count)), mass = np.zeros((count, categories))
    cdef double[::1] table = _aligned((3 * rows + 2) * categories * WIDEST // 2, np.float64)
    cdef double[::1] tabled_at = np.full(rows, np.nan)
    cdef double top, lowest, highest, x = INFINITY
    with nogil:
        for i in range(count):
            lowest, highest = INFINITY, -INFINITY
            for c in range(categories):
                top = -INFINITY
                for cue in range(cues):
                    top = max(top, scaled[inputs[i, cue], c])
                lowest, highest = min(lowest, top), max(highest, top)
            # A loser's rare wins happen at most halfway up to it; past 27 SDs they underflow.
            span[0, i], span[1, i] = lowest - 6, lowest + min((highest - lowest) / 2, 27) + 5.5
            x = min(x, span[0, i])
    cdef Quadrature q = Quadrature(
        &scaled[0, 0], &inputs[0, 0], &span[0, 0], &span[1, 0], &table[categories * WIDEST],
        &tabled_at[0], &table[0], &mass[0, 0], count, cues, categories,
        # The integrand narrows as more constraints compete.
        1 / (0.8 + 0.6 * log(categories) + 0.3 * log(cues)),
    )
    while x < INFINITY:
        with nogil:
            x = loops.integrate(&q, x)
        PyErr_CheckSignals()
    result = np.asarray(mass)
    result /= result.sum(axis=1, keepdims=True)
    return result


def gaussians(Py_ssize_t count, rng):
    """The evaluation noise itself, so that its distribution can be tested."""
    cdef const Loops *loops = loops_in(isa.loops)
    cdef _Noise source = _Noise(rng, count // 4)
    loops.gaussians(&source.c)
    return np.asarray(source.buffer)[:count]
