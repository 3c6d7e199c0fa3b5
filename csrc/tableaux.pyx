"""Stochastic OT and the Gradual Learning Algorithm on any tableaux."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t
from loops cimport Loops, loops_in

import numpy as np

from l2bench._kernels import isa

include "noise.pxi"


cdef class Tableaux:
    """Takes one candidates x constraints array of violation counts per input.

    Marks that all candidates share are cancelled, and only the constraints that remain in a
    tableau get noise.
    """

    cdef readonly Py_ssize_t constraints
    cdef object violations
    # Tableau t has candidates first_candidate[t]... and constraints used[first_used[t]...].
    cdef const Py_ssize_t[::1] first_candidate, first_used, used, first_mark
    # Candidate c has marks[first_mark[c]...] on these places among its tableau's constraints.
    cdef const Py_ssize_t[::1] place, marks

    def __init__(self, violations):
        used, place, marks, per_candidate = [], [], [], []
        tableaux = [np.asarray(tableau) for tableau in violations]
        if not tableaux or any(
            t.ndim != 2 or not t.size or t.dtype.kind not in "iub" or t.shape[1] != tableaux[0].shape[1]
            for t in tableaux
        ):
            raise ValueError("each tableau must be candidates x constraints, in whole numbers")
        for tableau in tableaux:
            least = tableau.min(axis=0)
            used.append(np.flatnonzero(tableau.max(axis=0) > least))
            left = tableau[:, used[len(used) - 1]].astype(np.intp) - least[used[len(used) - 1]].astype(np.intp)
            place.append(np.nonzero(left)[1])
            marks.append(left[left > 0])
            per_candidate.append(np.count_nonzero(left, axis=1))
        self.violations, self.constraints = tableaux, tableaux[0].shape[1]
        self.first_candidate, self.first_used, self.first_mark = (
            np.concatenate([[0], np.cumsum(sizes)]).astype(np.intp)
            for sizes in (list(map(len, tableaux)), list(map(len, used)), np.concatenate(per_candidate))
        )
        self.used, self.place, self.marks = (np.concatenate(part).astype(np.intp) for part in (used, place, marks))

    def __reduce__(self):
        return Tableaux, (self.violations,)

    def learn(
        self, rankings, const Py_ssize_t[::1] inputs not None, const Py_ssize_t[::1] outputs not None,
        rise, fall, int64_t chews, double noise, double spread, rng,
        const Py_ssize_t[:, ::1] fixed=None, double fixed_step=1,
    ):
        """The rankings after the pairs, in order; an output is a candidate's place in its tableau.

        On an error, a constraint that the wrong winner violates more goes up by its `rise`, and
        one that the right output violates more goes down by its `fall`, both times one draw from
        N(1, spread). With both equal to the plasticity, this is Praat's "Symmetric all".
        Each row of `fixed` is a higher and a lower constraint, and they must form no circle. After
        an error, the lower one sinks by noisy steps of `fixed_step` until it is below the higher.
        """
        cdef _Run run = _Run(self, rankings, noise, rng)
        cdef const double[::1] up = np.full(self.constraints, rise, float), down = np.full(self.constraints, fall, float)
        if inputs.shape[0] != outputs.shape[0] or chews < 1 or not np.isfinite(np.sum(up) + np.sum(down) + spread):
            raise ValueError("each input needs one output, a chew, and finite plasticities")
        self._check(inputs)
        if not (np.asarray(outputs).view(np.uintp) < np.diff(self.first_candidate)[inputs]).all():
            raise ValueError("an output is no candidate of its tableau")
        cdef bint restores = fixed is not None and fixed.shape[0] > 0
        if restores and not (
            fixed.shape[1] == 2 and fixed_step > 0 and (np.asarray(fixed).view(np.uintp) < self.constraints).all()
        ):
            raise ValueError("a fixed ranking needs two constraints and a step above 0")
        cdef Py_ssize_t i = 0, chew = 0, stint
        while i < inputs.shape[0]:
            with nogil:
                for stint in range(10_000):
                    if run.learn(self, inputs[i], outputs[i], &up[0], &down[0], spread) and restores:
                        run.restore(&fixed[0, 0], fixed.shape[0], fixed_step, spread)
                    chew += 1
                    if chew == chews:
                        i, chew = i + 1, 0
                        if i == inputs.shape[0]:
                            break
            PyErr_CheckSignals()
        return np.asarray(run.rankings)

    def evaluate(self, rankings, Py_ssize_t input, int64_t draws, double noise, rng):
        """How often each candidate of one tableau wins."""
        cdef _Run run = _Run(self, rankings, noise, rng)
        self._check(np.array([input], np.intp))
        cdef Py_ssize_t first = self.first_candidate[input], stint
        cdef int64_t[::1] wins = np.zeros(self.first_candidate[input + 1] - first, np.int64)
        while draws > 0:
            with nogil:
                for stint in range(min(draws, 10_000)):
                    wins[run.winner(self, input) - first] += 1
            draws -= 10_000
            PyErr_CheckSignals()
        return np.asarray(wins)

    cdef _check(self, inputs):
        if not (np.asarray(inputs).view(np.uintp) < self.first_used.shape[0] - 1).all():
            raise ValueError("an input has no tableau")


cdef class _Run:
    cdef double[::1] rankings, disharmony
    cdef Py_ssize_t[::1] excess
    cdef double noise
    cdef _Noise source
    cdef const Loops *loops

    def __init__(self, Tableaux tableaux, rankings, double noise, rng):
        self.rankings = np.array(rankings, np.float64)
        if self.rankings.shape[0] != tableaux.constraints or not np.isfinite(self.rankings).all():
            raise ValueError("each constraint needs one finite ranking")
        if not 0 < noise < INFINITY:
            raise ValueError("noise must be positive")
        self.disharmony, self.excess = np.empty(tableaux.constraints), np.zeros(tableaux.constraints, np.intp)
        self.noise, self.source, self.loops = noise, _Noise(rng, tableaux.constraints), loops_in(isa.loops)

    cdef inline const float *take(self, Py_ssize_t count) noexcept nogil:
        if self.source.c.used + count > self.source.c.size:
            self.loops.gaussians(&self.source.c)
        self.source.c.used += count
        return self.source.c.gaussians + self.source.c.used - count

    cdef inline void subtract(self, Tableaux t, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
        """Puts a's marks minus b's into excess, which its reader clears."""
        cdef Py_ssize_t m
        for m in range(t.first_mark[a], t.first_mark[a + 1]):
            self.excess[t.place[m]] += t.marks[m]
        for m in range(t.first_mark[b], t.first_mark[b + 1]):
            self.excess[t.place[m]] -= t.marks[m]

    cdef Py_ssize_t compare(self, Tableaux t, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
        """a's marks minus b's, on the highest constraint where they differ."""
        cdef Py_ssize_t m, side, candidate, verdict = 0
        cdef double highest = -INFINITY
        self.subtract(t, a, b)
        for side in range(2):
            candidate = b if side else a
            for m in range(t.first_mark[candidate], t.first_mark[candidate + 1]):
                if self.excess[t.place[m]] and self.disharmony[t.place[m]] > highest:
                    highest, verdict = self.disharmony[t.place[m]], self.excess[t.place[m]]
                self.excess[t.place[m]] = 0
        return verdict

    cdef Py_ssize_t winner(self, Tableaux t, Py_ssize_t input) noexcept nogil:
        cdef Py_ssize_t first = t.first_used[input], count = t.first_used[input + 1] - first
        cdef Py_ssize_t i, m, best = t.first_candidate[input], verdict
        cdef const float *gaussians = self.take(count)
        cdef double *disharmony = &self.disharmony[0]
        cdef double top, lowest = INFINITY, lot = INFINITY, drawn
        for i in range(count):
            disharmony[i] = self.rankings[t.used[first + i]] + self.noise * gaussians[i]
        for i in range(t.first_candidate[input], t.first_candidate[input + 1]):
            top = -INFINITY
            for m in range(t.first_mark[i], t.first_mark[i + 1]):
                top = max(top, disharmony[t.place[m]])
            if top < lowest:
                lowest, best, lot = top, i, INFINITY
            elif top == lowest:
                verdict = self.compare(t, i, best)
                if verdict < 0:
                    best, lot = i, INFINITY
                elif verdict == 0:  # equal candidates draw lots
                    if lot == INFINITY:
                        lot = self.take(1)[0]
                    drawn = self.take(1)[0]
                    if drawn < lot:
                        best, lot = i, drawn
        return best

    cdef void restore(self, const Py_ssize_t *fixed, Py_ssize_t count, double step, double spread) noexcept nogil:
        cdef Py_ssize_t i
        cdef bint moved = True
        while moved:
            moved = False
            for i in range(count):
                while self.rankings[fixed[2 * i]] <= self.rankings[fixed[2 * i + 1]]:
                    self.rankings[fixed[2 * i + 1]] -= step * (1 + spread * self.take(1)[0])
                    moved = True

    cdef bint learn(
        self, Tableaux t, Py_ssize_t input, Py_ssize_t output, const double *up, const double *down, double spread
    ) noexcept nogil:
        cdef Py_ssize_t wrong = self.winner(t, input), right = t.first_candidate[input] + output
        cdef Py_ssize_t side, candidate, m, constraint, excess
        if wrong == right:
            return False
        cdef double step = 1 + spread * self.take(1)[0]
        self.subtract(t, wrong, right)
        for side in range(2):
            candidate = right if side else wrong
            for m in range(t.first_mark[candidate], t.first_mark[candidate + 1]):
                constraint, excess = t.used[t.first_used[input] + t.place[m]], self.excess[t.place[m]]
                self.rankings[constraint] += step * ((excess > 0) * up[constraint] - (excess < 0) * down[constraint])
                self.excess[t.place[m]] = 0
        return True
