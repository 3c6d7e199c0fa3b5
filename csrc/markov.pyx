"""Left-to-right hidden Markov models whose states emit mixtures of diagonal Gaussians.

A token is a frames x features array of float32. A path visits each of its states for at least one
frame, and leaves the last one after the last frame. Paths are summed in double precision.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, exp, expf, fabsf, log1p
from libc.stdint cimport int32_t
from loops cimport WIDEST, Loops, Token, loops_in

import numpy as np

from l2bench._kernels import isa

# A term whose log is this far below another's, or a posterior this small, is left out.
cdef double FAR = 30, NEGLIGIBLE = 1e-10


cdef class States:
    """Gaussian i belongs to `state[i]`, in rising order. `stay` is each state's self-transition."""

    cdef const float[:, ::1] packed
    cdef const int32_t[::1] first
    cdef const double[::1] log_stay, log_leave
    cdef Py_ssize_t size, features, widest

    def __init__(self, state, weight, mean, variance, stay):
        self.size, self.features = len(stay), len(mean.T)
        sizes = np.bincount(state, minlength=self.size)
        if not (
            mean.size
            and mean.shape == variance.shape == (len(state), self.features)
            and weight.shape == state.shape
            and np.array_equal(state, np.repeat(np.arange(self.size), sizes[: self.size]))
            and sizes.all()
        ):
            raise ValueError("each state needs Gaussians, in order, with a weight, means and variances")
        if not (weight.min() > 0 and variance.min() > 0 and 0 < stay.min() <= stay.max() < 1):
            raise ValueError("weights and variances must be above 0, and `stay` between 0 and 1")
        scale = (2 * variance) ** -0.5
        packed = np.empty((len(state), 2 * self.features + 1), np.float32)
        packed[:, :-1:2], packed[:, 1::2] = scale, -scale * mean
        packed[:, -1] = np.log(weight) - np.log(2 * np.pi * variance).sum(axis=1) / 2
        if not np.isfinite(packed).all():
            raise ValueError("a Gaussian is not finite")
        self.packed, self.widest = packed, sizes.max()
        self.first = np.append(0, np.cumsum(sizes)).astype(np.int32)
        self.log_stay, self.log_leave = np.log(stay), np.log1p(-stay)

    cdef check(self, states):
        if not (states.size and 0 <= states.min() and states.max() < self.size):
            raise ValueError("the states of a path must be some of the model's")


cdef int _check(const float[:, ::1] frames, Py_ssize_t features, Py_ssize_t fewest) except -1:
    """Every token passes here, so this is also where a long call is interrupted."""
    PyErr_CheckSignals()
    if frames is None or frames.shape[1] != features:
        raise ValueError(f"each token needs {features} features a frame")
    if frames.shape[0] < fewest:
        raise ValueError(f"a token of {frames.shape[0]} frames cannot pass {fewest} states")
    cdef const float *values = &frames[0, 0]
    cdef Py_ssize_t i
    cdef int usable = 1
    for i in range(frames.shape[0] * features):
        usable &= fabsf(values[i]) < <float> 1e15
    if not usable:
        raise ValueError("a token has a feature that is missing, infinite or over 1e15")
    return 0


cdef class _Scorer:
    """Scores one token after the other in the same memory."""

    cdef States model
    cdef const Loops *loops
    cdef Token token
    cdef float[:, ::1] columns, by_gaussian, by_state
    cdef int32_t[::1] which

    def __init__(self, States model not None, tokens, Py_ssize_t most_states):
        cdef Py_ssize_t stride = (max(map(len, tokens), default=0) // WIDEST + 1) * WIDEST
        self.model, self.loops = model, loops_in(isa.loops)
        self.columns = np.zeros((model.features, stride), np.float32)
        self.by_gaussian = np.empty((most_states * model.widest, stride), np.float32)
        self.by_state = np.empty((most_states, stride), np.float32)
        self.which = np.empty(most_states * model.widest, np.int32)
        self.token = Token(&self.columns[0, 0], model.features, 0, 0)

    cdef Py_ssize_t take(self, const float[:, ::1] frames, Py_ssize_t fewest) except -1:
        _check(frames, self.model.features, fewest)
        cdef Py_ssize_t t, f, count = frames.shape[0], features = frames.shape[1]
        cdef Py_ssize_t stride = (count + WIDEST - 1) // WIDEST * WIDEST
        cdef float *columns = self.token.columns
        cdef const float *values = &frames[0, 0]
        with nogil:
            for f in range(features):
                for t in range(count):
                    columns[f * stride + t] = values[t * features + f]
        self.token.frames, self.token.stride = count, stride
        return count

    cdef inline float *of_state(self, Py_ssize_t row) noexcept nogil:
        return &self.by_state[0, 0] + row * self.token.stride

    cdef inline float *of_gaussian(self, Py_ssize_t row) noexcept nogil:
        return &self.by_gaussian[0, 0] + row * self.token.stride

    cdef void score(self, const int32_t *states, Py_ssize_t count) noexcept nogil:
        """Fills a row for each of these states, and for each of their Gaussians in turn."""
        cdef const int32_t *first = &self.model.first[0]
        cdef Py_ssize_t s, g, size, row = 0
        for s in range(count):
            for g in range(first[states[s]], first[states[s] + 1]):
                self.which[row] = g
                row += 1
        self.loops.score_gaussians(
            &self.token, &self.model.packed[0, 0], &self.which[0], row, self.of_gaussian(0)
        )
        row = 0
        for s in range(count):
            size = first[states[s] + 1] - first[states[s]]
            self.loops.log_sum_rows(&self.token, self.of_gaussian(row), size, self.of_state(s))
            row += size


cdef _finite(values):
    if not np.isfinite(values).all():
        raise ValueError("a token is too far from every Gaussian to be scored")
    return np.asarray(values)


def log_densities(States model not None, const float[:, ::1] frames not None):
    """Frames x states."""
    cdef _Scorer scorer = _Scorer(model, [frames], model.size)
    cdef int32_t[::1] states = np.arange(model.size, dtype=np.int32)
    cdef Py_ssize_t count = scorer.take(frames, 1)
    with nogil:
        scorer.score(&states[0], model.size)
    rows = np.ravel(scorer.by_state)[: model.size * scorer.token.stride].reshape(model.size, -1)
    return _finite(rows[:, :count].T.astype(np.float64, order="C"))


def moments(list tokens not None, const double[::1] weights not None):
    """The weighted number of frames, then their sums, then their sums of squares."""
    if not 0 < len(tokens) == weights.shape[0]:
        raise ValueError("each token needs a weight")
    cdef const Loops *loops = loops_in(isa.loops)
    cdef const float[:, ::1] frames
    cdef Py_ssize_t i, t, features = np.shape(tokens[0])[1]
    cdef double[::1] sums = np.zeros(2 * features + 1)
    for i in range(weights.shape[0]):
        frames = tokens[i]
        _check(frames, features, 1)
        with nogil:
            for t in range(frames.shape[0]):
                loops.add_moments(&frames[t, 0], features, weights[i], &sums[0])
    return np.asarray(sums)


cdef double _forward(
    _Scorer scorer, const int32_t *chain, Py_ssize_t length, double *alpha, double *stayed
) noexcept nogil:
    """The log likelihood. `stayed`, frames x length, gets the chance that a path which is in a
    state was there a frame earlier too."""
    cdef const double *stay = &scorer.model.log_stay[0]
    cdef const double *leave = &scorer.model.log_leave[0]
    cdef Py_ssize_t t, s, frames = scorer.token.frames
    cdef double old, new, odds
    for s in range(length):
        alpha[s] = -INFINITY
    alpha[0] = scorer.of_state(0)[0]
    for t in range(1, frames):
        for s in range(min(t, length - 1), max(0, length - frames + t) - 1, -1):
            old = alpha[s] + stay[chain[s]]
            new = alpha[s - 1] + leave[chain[s - 1]] if s else -INFINITY
            odds = min(old, new) - max(old, new)
            alpha[s] = max(old, new) + scorer.of_state(s)[t]
            if odds > -FAR:
                odds = exp(odds)
                alpha[s] += log1p(odds)
                stayed[t * length + s] = (1 if old > new else odds) / (1 + odds)
            else:
                stayed[t * length + s] = old > new
    return alpha[length - 1] + leave[chain[length - 1]]


cdef void _backward(
    _Scorer scorer, const int32_t *chain, Py_ssize_t length, double *gamma, const double *stayed,
    const float *frames, double weight, double *moments,
) noexcept nogil:
    """Hands each state's posterior back from frame to frame, and shares it among its Gaussians."""
    cdef const int32_t *first = &scorer.model.first[0]
    cdef Py_ssize_t t, s, g, row, features = scorer.token.features
    cdef double share
    for s in range(length):
        gamma[s] = s == length - 1
    for t in range(scorer.token.frames - 1, -1, -1):
        row = 0
        for s in range(length):
            if gamma[s] > NEGLIGIBLE:
                for g in range(first[chain[s] + 1] - first[chain[s]]):
                    share = gamma[s] * expf(scorer.of_gaussian(row + g)[t] - scorer.of_state(s)[t])
                    if share > NEGLIGIBLE:
                        scorer.loops.add_moments(
                            frames + t * features, features, weight * share,
                            moments + (first[chain[s]] + g) * (2 * features + 1),
                        )
                if t and s:
                    gamma[s - 1] += gamma[s] * (1 - stayed[t * length + s])
                    gamma[s] *= stayed[t * length + s]
            row += first[chain[s] + 1] - first[chain[s]]


def forward_backward(
    States model not None, list tokens not None, const int32_t[::1] chains not None,
    const Py_ssize_t[::1] lengths not None, const double[::1] weights not None,
):
    """Each token's log likelihood, and each Gaussian's expected frames, sums and sums of squares.

    `chains` holds the states that each token passes, one token after the other.
    """
    model.check(np.asarray(chains))
    if not (
        len(tokens) == lengths.shape[0] == weights.shape[0]
        and np.sum(lengths) == chains.shape[0]
        and 0 < np.min(lengths) <= np.max(lengths) <= chains.shape[0]
        and np.isfinite(weights).all()
    ):
        raise ValueError("each token needs a chain of states and a finite weight")
    cdef Py_ssize_t i, longest = np.max(lengths)
    cdef _Scorer scorer = _Scorer(model, tokens, longest)
    cdef double[:, ::1] moments = np.zeros((model.packed.shape[0], 2 * model.features + 1))
    cdef double[::1] stayed = np.zeros(scorer.columns.shape[1] * longest)
    cdef double[::1] by_state = np.empty(longest), likelihood = np.empty(len(tokens))
    cdef const int32_t *chain = &chains[0]
    cdef const float[:, ::1] frames
    for i in range(lengths.shape[0]):
        frames = tokens[i]
        scorer.take(frames, lengths[i])
        with nogil:
            scorer.score(chain, lengths[i])
            likelihood[i] = _forward(scorer, chain, lengths[i], &by_state[0], &stayed[0])
            _backward(
                scorer, chain, lengths[i], &by_state[0], &stayed[0], &frames[0, 0], weights[i],
                &moments[0, 0],
            )
            chain += lengths[i]
    return _finite(likelihood), np.asarray(moments)


cdef class _Network:
    """Slots in a row, each a choice among phones of `depth` states. A node is a state in a slot.

    Scores are kept between frames: entry t is that of the best path through t frames.
    """

    cdef _Scorer scorer
    cdef const int32_t[::1] used, row
    cdef const Py_ssize_t[::1] start
    cdef double[:, ::1] after_node, before_slot
    cdef Py_ssize_t depth, slots

    def __init__(self, States model not None, tokens, slots):
        if not (slots and all(s.ndim == 2 and s.size and s.shape[1] == slots[0].shape[1] for s in slots)):
            raise ValueError("each slot needs phones, all with the same number of states")
        used, row = np.unique(np.concatenate(slots).ravel(), return_inverse=True)
        model.check(used)
        self.used, self.row = used.astype(np.int32), row.astype(np.int32)
        self.start = np.cumsum([0, *[slot.size for slot in slots]], dtype=np.intp)
        self.depth, self.slots = slots[0].shape[1], len(slots)
        self.scorer = _Scorer(model, tokens, len(used))
        self.after_node = np.full((len(row), self.scorer.columns.shape[1] + 1), -np.inf)
        self.before_slot = np.full((self.slots + 1, self.after_node.shape[1]), -np.inf)
        self.before_slot[0, 0] = 0

    cdef void cross(self, Py_ssize_t slot, const double *before, double *after, int step) noexcept nogil:
        """Extends the best paths through a slot: forwards in time if `step` is 1, backwards if -1."""
        cdef Py_ssize_t phone, k, node, t, frames = self.scorer.token.frames
        cdef const double *entry
        cdef const float *density
        cdef double *out
        cdef double best, stay, leave
        for t in range(frames + 1):
            after[t] = -INFINITY
        for phone in range((self.start[slot + 1] - self.start[slot]) // self.depth):
            entry = before
            for k in range(self.depth):
                node = self.start[slot] + phone * self.depth + (k if step > 0 else self.depth - 1 - k)
                stay = self.scorer.model.log_stay[self.used[self.row[node]]]
                leave = self.scorer.model.log_leave[self.used[self.row[node]]]
                density = self.scorer.of_state(self.row[node]) + (0 if step > 0 else frames - 1)
                out, best = &self.after_node[node, 0], -INFINITY
                for t in range(frames):
                    best = max(best + (stay + density[t * step]), entry[t] + density[t * step])
                    out[t + 1] = best + leave
                entry = out
            for t in range(frames + 1):
                after[t] = max(after[t], entry[t])

    cdef void trace(self, int32_t *path, int32_t *ends) noexcept nogil:
        cdef Py_ssize_t slot, node, other, k, state, t = self.scorer.token.frames
        cdef const double *entry
        cdef double gain
        for slot in range(self.slots - 1, -1, -1):
            ends[slot] = t
            node = other = self.start[slot] + self.depth - 1
            while other < self.start[slot + 1]:
                if self.after_node[other, t] > self.after_node[node, t]:
                    node = other
                other += self.depth
            for k in range(self.depth - 1, -1, -1):
                state = self.used[self.row[node]]
                gain = self.scorer.model.log_stay[state] - self.scorer.model.log_leave[state]
                entry = &self.after_node[node - 1, 0] if k else &self.before_slot[slot, 0]
                while t:
                    t -= 1
                    path[t] = state
                    if entry[t] >= self.after_node[node, t] + gain:
                        break
                node -= 1

    cdef void decode(self, Py_ssize_t target, double *scores, int32_t *path, int32_t *ends) noexcept nogil:
        cdef Py_ssize_t slot, phone, t, frames = self.scorer.token.frames
        cdef const double *rest = &self.before_slot[0, 0]
        cdef const double *through
        cdef double *spare
        cdef double best
        self.scorer.score(&self.used[0], self.used.shape[0])
        for slot in range(self.slots):
            self.cross(slot, &self.before_slot[slot, 0], &self.before_slot[slot + 1, 0], 1)
        self.trace(path, ends)
        for slot in range(self.slots - 1, target, -1):
            spare = &self.before_slot[slot + 1, 0]
            self.cross(slot, rest, spare, -1)
            rest = spare
        for phone in range((self.start[target + 1] - self.start[target]) // self.depth):
            through = &self.after_node[self.start[target] + (phone + 1) * self.depth - 1, 0]
            best = -INFINITY
            for t in range(frames + 1):
                best = max(best, through[t] + rest[frames - t])
            scores[phone] = best


def viterbi(States model not None, list tokens not None, list slots not None, Py_ssize_t target):
    """Tokens x phones of the target slot: the log likelihood of the best path through that phone.
    Of the best path of all, also the state at each frame, one token after the other, and tokens x
    slots: the frames that it has passed when it leaves the slot.

    A slot is a phones x states array. A path takes any one phone of each slot, at no cost.
    """
    if not 0 <= target < len(slots):
        raise ValueError("the target must be one of the slots")
    cdef _Network network = _Network(model, tokens, slots)
    cdef double[:, ::1] scores = np.empty((len(tokens), len(slots[target])))
    cdef int32_t[::1] paths = np.empty(sum(map(len, tokens)), np.int32)
    cdef int32_t[:, ::1] ends = np.empty((len(tokens), len(slots)), np.int32)
    cdef Py_ssize_t i, frames, done = 0
    for i in range(scores.shape[0]):
        frames = network.scorer.take(tokens[i], network.slots * network.depth)
        with nogil:
            network.decode(target, &scores[i, 0], &paths[done], &ends[i, 0])
        done += frames
    return _finite(scores), np.asarray(paths), np.asarray(ends)
