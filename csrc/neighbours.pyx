"""Exact k-nearest-neighbour votes over weighted tokens."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, ceil, nextafter
from libc.stdint cimport int32_t, int64_t
from loops cimport MAX_DEPTH, PANEL, QUERY_BLOCK, WIDEST, Loops, Memory, Node, loops_in

import numpy as np

from l2bench._kernels import isa

cdef enum:
    SAMPLE = 7  # tokens whose median is a node's cut


cdef class _Tree:
    """A k-d tree whose nodes know their bounding boxes."""

    cdef const double[:, ::1] points
    cdef int32_t[::1] order
    cdef double[:, ::1] columns, boxes
    cdef object storage
    cdef Node *nodes
    cdef Py_ssize_t size, leaf

    def __init__(self, const double[:, ::1] points):
        cdef Py_ssize_t count = points.shape[0], cues = points.shape[1], i, cue
        self.points, self.order = points, np.arange(count, dtype=np.int32)
        self.leaf = 64 if cues <= 4 else 96
        cdef unsigned char[::1] storage = np.empty(2 * count * sizeof(Node), np.uint8)
        self.storage, self.nodes = storage, <Node *> &storage[0]
        self.columns = np.empty((cues, count + WIDEST))
        self.columns[:, count:] = INFINITY
        with nogil:
            self.grow(0, count, 0)
            for i in range(count):
                for cue in range(cues):
                    self.columns[cue, i] = points[self.order[i], cue]
        self.boxes = np.empty((self.size, 2 * cues))
        with nogil:
            self.bound()

    cdef int widest_cue(self, Py_ssize_t begin, Py_ssize_t end, Py_ssize_t step, double *low) noexcept nogil:
        """The cue that varies most over every step-th token, or -1 if none varies."""
        cdef double least, most, widest = 0
        cdef Py_ssize_t cue, i
        cdef int best = -1
        for cue in range(self.points.shape[1]):
            least, most, i = INFINITY, -INFINITY, begin
            while i < end:
                least = min(least, self.points[self.order[i], cue])
                most = max(most, self.points[self.order[i], cue])
                i += step
            if most - least > widest:
                best, widest, low[0] = cue, most - least, least
        return best

    cdef void grow(self, Py_ssize_t begin, Py_ssize_t end, int depth) noexcept nogil:
        cdef Node *node = self.nodes + self.size
        cdef Py_ssize_t step = (end - begin) // SAMPLE, middle = begin, i, j
        cdef double sample[SAMPLE]
        cdef double low = 0, value, cut
        self.size += 1
        node.begin, node.end, node.cue = begin, end, -1
        if end - begin <= self.leaf or depth == MAX_DEPTH:
            return
        node.cue = self.widest_cue(begin, end, step, &low)
        if node.cue < 0:
            node.cue = self.widest_cue(begin, end, 1, &low)
        if node.cue < 0:
            return
        for i in range(SAMPLE):
            value, j = self.points[self.order[begin + i * step], node.cue], i
            while j and sample[j - 1] > value:
                sample[j] = sample[j - 1]
                j -= 1
            sample[j] = value
        # Above the lowest value, so that neither side is empty.
        node.cut = cut = sample[SAMPLE // 2] if sample[SAMPLE // 2] > low else nextafter(low, INFINITY)
        cdef const double *values = &self.points[0, node.cue]
        cdef int32_t *order = &self.order[0]
        cdef Py_ssize_t cues = self.points.shape[1], token
        for i in range(begin, end):
            token = order[i]
            order[i] = order[middle]
            order[middle] = token
            middle += values[token * cues] < cut
        self.grow(begin, middle, depth + 1)
        node.right = self.size
        self.grow(middle, end, depth + 1)

    cdef void bound(self) noexcept nogil:
        cdef Py_ssize_t cues = self.points.shape[1], at, cue, i
        cdef double least, most
        cdef Node node
        for at in range(self.size - 1, -1, -1):
            node = self.nodes[at]
            for cue in range(cues):
                if node.cue < 0:
                    least, most = INFINITY, -INFINITY
                    for i in range(node.begin, node.end):
                        least, most = min(least, self.columns[cue, i]), max(most, self.columns[cue, i])
                else:
                    least = min(self.boxes[at + 1, cue], self.boxes[node.right, cue])
                    most = max(self.boxes[at + 1, cues + cue], self.boxes[node.right, cues + cue])
                self.boxes[at, cue], self.boxes[at, cues + cue] = least, most

    cdef int64_t[::1] by_leaf(self, const double[:, ::1] queries):
        """The queries in the order of their leaves, so that the caches and branches stay warm."""
        cdef Py_ssize_t count = queries.shape[0], first, i, moving, at, step
        cdef int32_t[::1] leaf = np.zeros(count, np.int32)
        cdef int64_t[::1] start = np.zeros(self.size + 1, np.int64), order = np.empty(count, np.int64)
        cdef Node *node
        with nogil:
            for first in range(0, count, 32):  # several descents at once hide each other's latency
                moving = 1
                while moving:
                    moving = 0
                    for i in range(first, min(first + 32, count)):
                        at = leaf[i]
                        node = self.nodes + at
                        step = 1 + ((node.right - at - 1) & -<Py_ssize_t> (queries[i, max(node.cue, 0)] >= node.cut))
                        step &= -<Py_ssize_t> (node.cue >= 0)
                        leaf[i] = at + step
                        moving |= step
            for i in range(count):
                start[leaf[i] + 1] += 1
            for i in range(self.size):
                start[i + 1] += start[i]
            for i in range(count):
                order[start[leaf[i]]] = i
                start[leaf[i]] += 1
        return order


cdef _panels(centred, double slack):
    count, cues = centred.shape
    padded = np.zeros(((count + PANEL - 1) // PANEL * PANEL, cues + 1), np.float32)
    padded[:count, :cues] = centred
    padded[:count, cues] = np.einsum("ij,ij->i", centred, centred) * (slack - 1) / 2
    return np.ascontiguousarray(padded.reshape(-1, PANEL, cues + 1).transpose(0, 2, 1))


cdef _check(const double[:, ::1] points):
    values = np.asarray(points)
    if not values.size or not -1e15 < values.min() <= values.max() < 1e15:
        raise ValueError("points must be present, finite and within 1e15 of 0")


def votes(
    const double[:, ::1] points not None, const int32_t[::1] category not None,
    const double[::1] weight not None, Py_ssize_t categories,
    const double[:, ::1] queries not None, double k, bint by_distance, tree=None,
):
    """Each category's share of the vote of each query's k nearest tokens.

    A token takes as many of the k places as it weighs. `tree` forces the choice of search.
    """
    cdef Py_ssize_t count = points.shape[0], cues = points.shape[1], total = queries.shape[0]
    _check(points)
    _check(queries)
    if not (count == category.shape[0] == weight.shape[0] and queries.shape[1] == cues and count < 2**30):
        raise ValueError("points, categories, weights and queries do not match in size")
    if np.asarray(category).view(np.uint32).max() >= categories:
        raise ValueError("a token has a category out of range")
    cdef double lightest = np.min(weight)
    if not (k > 0 and lightest > 0 and np.sum(weight) < INFINITY):
        raise ValueError("k and the weights must be positive")

    cdef const Loops *loops = loops_in(isa.loops)
    cdef Memory m
    m.count, m.cues, m.categories, m.k, m.by_distance = count, cues, categories, k, by_distance
    m.nearest = <ptrdiff_t> max(1, min(ceil(k / lightest), <double> count))
    if tree is None:
        tree = cues <= 4 or count >= 1000 * 2.0 ** (cues - 4) or 8 * m.nearest > count

    cdef _Tree index
    cdef const int64_t[::1] order
    cdef const float[:, :, ::1] panels
    cdef const double[::1] centre
    cdef bint use_tree = tree
    if use_tree:
        index = _Tree(points)
        order = index.by_leaf(queries)
        category, weight = np.take(category, index.order), np.take(weight, index.order)
        m.nodes, m.boxes, m.columns = index.nodes, &index.boxes[0, 0], &index.columns[0, 0]
    else:
        m.slack = (cues + 8) * 2.0 ** -22
        centre = np.mean(points, axis=0)
        panels = _panels(np.subtract(points, centre), m.slack)
        m.panels, m.points, m.centre = &panels[0, 0, 0], &points[0, 0], &centre[0]
    m.category, m.weight = &category[0], &weight[0]

    cdef double[:, ::1] shares = np.empty((total, categories))
    cdef Py_ssize_t first = 0, stint = 200_000_000 // (count * cues) + 1 if use_tree else QUERY_BLOCK
    cdef int ok
    while first < total:
        stint = min(stint, total - first)
        with nogil:
            if use_tree:
                ok = loops.search_tree(&m, &queries[0, 0], &order[first], stint, &shares[0, 0])
            else:
                ok = loops.search_panels(&m, &queries[first, 0], stint, &shares[first, 0])
        if not ok:
            raise MemoryError
        first += stint
        PyErr_CheckSignals()
    return np.asarray(shares)
