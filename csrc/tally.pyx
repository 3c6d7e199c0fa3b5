"""One-pass summaries of tokens: distinct rows, ranges and moments."""

from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memcpy

import numpy as np


cdef inline uint64_t _word(const uint32_t *row, Py_ssize_t i) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, row + i, 8)
    return word


cdef inline uint64_t _hash(const uint32_t *row, Py_ssize_t width, uint64_t h) noexcept nogil:
    cdef Py_ssize_t i
    if width & 1:
        h = h << 32 | row[width - 1]
    for i in range(0, width - 1, 2):
        h = (h ^ _word(row, i)) * 0x9E3779B97F4A7C15ULL
        h ^= h >> 32
    return h * 0x9E3779B97F4A7C15ULL


cdef inline bint _same(const uint32_t *a, const uint32_t *b, Py_ssize_t width) noexcept nogil:
    cdef uint64_t difference = a[width - 1] ^ b[width - 1]
    cdef Py_ssize_t i
    for i in range(0, width - 1, 2):
        difference |= _word(a, i) ^ _word(b, i)
    return difference == 0


cdef _by_equality(values):
    cdef dict seen = {}
    cdef list items = values.tolist()
    cdef int32_t[::1] codes = np.empty(len(items), np.int32)
    cdef Py_ssize_t i
    for i in range(len(items)):
        codes[i] = seen.setdefault(items[i], len(seen))
    return codes


def distinct(values, const int32_t[::1] tags=None):
    """Numbers the rows that differ in their bytes or their tag, in order of first appearance.

    Returns each row's number, and the first row of each number.
    """
    values = np.ascontiguousarray(values)
    if not values.size or len(values) >= 2**30:
        raise ValueError("needs 1 to 2^30 rows")
    if values.dtype.hasobject:
        values = np.asarray(_by_equality(values))
    if values.itemsize % 4:
        values = values.view(np.uint8).astype(np.uint32).reshape(len(values), -1)
    cdef const uint32_t[:, ::1] words = values.reshape(len(values), -1).view(np.uint32)
    cdef Py_ssize_t count = words.shape[0], width = words.shape[1], found = 0, i = 0, j
    if tags is not None and tags.shape[0] != count:
        raise ValueError("each row needs one tag")
    cdef int32_t[::1] codes = np.empty(count, np.int32), first = np.empty(count, np.int32)
    cdef const uint32_t *rows = &words[0, 0]
    cdef const int32_t *tag = NULL
    if tags is not None:
        tag = &tags[0]
    cdef int32_t[::1] slots
    cdef int bits = 8
    cdef uint64_t slot, mask
    while i < count:
        # A table that fits the cache comes first; most inputs repeat a few rows.
        bits = 13 if bits == 8 and count > 64 else max(9, int(3 * count).bit_length())
        slots, mask = np.full(1 << bits, -1, np.int32), (1ULL << bits) - 1
        found = i = 0
        with nogil:
            while i < count and 3 * found <= <Py_ssize_t> mask:
                slot = _hash(rows + i * width, width, tag[i] if tag else 0) >> (64 - bits)
                while True:
                    j = slots[slot]
                    if j < 0:
                        slots[slot], codes[i], first[found] = i, found, i
                        found += 1
                        break
                    if _same(rows + i * width, rows + j * width, width) and (not tag or tag[i] == tag[j]):
                        codes[i] = codes[j]
                        break
                    slot = (slot + 1) & mask
                i += 1
    return np.asarray(codes), np.asarray(first)[:found]


def extent(const double[:, ::1] points not None):
    """The lowest and the highest value of each column."""
    if points.size == 0:
        raise ValueError("needs at least one value")
    cdef double[::1] low = np.array(points[0]), high = np.array(points[0])
    cdef Py_ssize_t i, cue
    with nogil:
        for i in range(points.shape[0]):
            for cue in range(points.shape[1]):
                if points[i, cue] != points[i, cue]:
                    raise ValueError("a value is NaN")
                low[cue], high[cue] = min(low[cue], points[i, cue]), max(high[cue], points[i, cue])
    return np.asarray(low), np.asarray(high)


def rescaled(const double[:, ::1] points not None, const double[::1] low not None, const double[::1] span not None):
    """(points - low) / span, which NumPy is slow at when the rows are short."""
    if not 0 < points.shape[1] == low.shape[0] == span.shape[0]:
        raise ValueError("each column needs one low and one span")
    cdef double[:, ::1] out = np.empty((points.shape[0], points.shape[1]))
    cdef Py_ssize_t i, cue
    with nogil:
        for i in range(points.shape[0]):
            for cue in range(points.shape[1]):
                out[i, cue] = (points[i, cue] - low[cue]) / span[cue]
                if out[i, cue] != out[i, cue]:
                    raise ValueError("a value is NaN")
    return np.asarray(out)


def moments(
    const double[:, ::1] points not None, const int32_t[::1] category not None,
    const double[::1] weight not None, Py_ssize_t categories,
):
    """Each category's total weight, and the mean and variance of each of its cues."""
    cdef Py_ssize_t count = points.shape[0], cues = points.shape[1], i, cue, c
    if not (cues and 0 < count == category.shape[0] == weight.shape[0]):
        raise ValueError("each token needs one category and one weight")
    if np.asarray(category).view(np.uint32).max() >= categories:
        raise ValueError("a token has a category out of range")
    cdef double[::1] total = np.zeros(categories)
    cdef double[:, ::1] mean = np.zeros((categories, cues)), squares = np.zeros((categories, cues))
    cdef double share, gap
    with nogil:  # West's update, which gives exactly 0 for a constant cue
        for i in range(count):
            c = category[i]
            total[c] += weight[i]
            share = weight[i] / total[c] if weight[i] > 0 else 0
            for cue in range(cues):
                gap = points[i, cue] - mean[c, cue]
                mean[c, cue] += share * gap
                squares[c, cue] += weight[i] * (1 - share) * gap * gap
    if np.isnan(np.sum(squares) + np.sum(total)):
        raise ValueError("a value or a weight is not finite")
    return np.asarray(total), np.asarray(mean), np.divide(squares, np.maximum(total, 1e-300)[:, None])
