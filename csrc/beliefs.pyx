"""An ideal observer's beliefs about categories, which each token heard revises."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, exp, log, sqrt
from libc.stdint cimport int32_t
from loops cimport WIDEST, Gaussians, Loops, loops_in

import numpy as np

from l2bench._kernels import isa

# In place of a token's category: it is only identified; or also learned, as the observer's own guess.
IGNORED, UNLABELLED = -2, -1


cdef class Beliefs:
    """Each category has a mean that is worth `kappa` tokens, and a covariance worth `nu`.

    A token is scored by Student's t with `tails` degrees of freedom, after `noise` is added to
    the variances. Means, covariances and their worth are revised in place, by the conjugate
    (normal-inverse-Wishart) update.
    """

    cdef double[:, ::1] mean
    cdef double[:, :, ::1] covariance
    cdef double[::1] kappa, nu, gap
    cdef const double[::1] log_prior, noise
    # The same with the categories along the rows, as the vector loop takes them.
    cdef double[:, :, ::1] factor
    cdef double[:, ::1] rows
    cdef Gaussians packed

    def __init__(self, mean, covariance, kappa, nu, log_prior, noise, double tails):
        cdef Py_ssize_t size, cues
        size, cues = np.shape(mean)
        if not (
            size and cues and np.shape(covariance) == (size, cues, cues) and np.shape(noise) == (cues,)
            and np.shape(kappa) == np.shape(nu) == np.shape(log_prior) == (size,)
        ):
            raise ValueError("the beliefs do not match in size")
        if not 0 < tails < INFINITY:
            raise ValueError("tails must be positive and finite")
        self.mean, self.covariance, self.kappa, self.nu = mean, covariance, kappa, nu
        self.log_prior, self.noise, self.gap = log_prior, noise, np.empty(cues)
        cdef Py_ssize_t stride = (size + WIDEST - 1) // WIDEST * WIDEST
        self.factor, self.rows = np.zeros((cues, cues, stride)), np.zeros((2 * cues + 2, stride))
        self.rows[cues, :] = -INFINITY
        self.packed = Gaussians(
            &self.rows[0, 0], &self.factor[0, 0, 0], &self.rows[cues, 0], &self.rows[cues + 1, 0],
            cues, size, stride, tails,
        )
        for category in range(size):
            self._factorise(category)

    def follow(self, const double[:, ::1] tokens not None, const int32_t[::1] category not None):
        """Each token's log posteriors, given the tokens before it."""
        cdef Py_ssize_t count = tokens.shape[0], size = self.mean.shape[0], first, i, c
        if not (count and count == category.shape[0] and tokens.shape[1] == self.mean.shape[1]):
            raise ValueError("each token needs every cue, and a category")
        if np.max(category) >= size:
            raise ValueError("a token's category is unknown")
        cdef const Loops *loops = loops_in(isa.loops)
        cdef double[:, ::1] out = np.empty((count, size))
        for first in range(0, count, 256):
            with nogil:
                for i in range(first, min(first + 256, count)):
                    loops.t_posteriors(&self.packed, &tokens[i, 0], 1, &out[i, 0])
                    if category[i] >= 0:
                        self._learn(category[i], &tokens[i, 0], 1)
                    elif category[i] == -1:
                        for c in range(size):
                            if out[i, c] > -25:
                                self._learn(c, &tokens[i, 0], exp(out[i, c]))
            PyErr_CheckSignals()
        if np.isnan(np.max(out)):
            raise ValueError("a token or a belief is not finite, or a covariance is singular")
        return np.asarray(out)

    cdef void _factorise(self, Py_ssize_t c) noexcept nogil:
        """Cholesky's factor, with the reciprocals of its diagonal."""
        cdef Py_ssize_t cues = self.mean.shape[1], i, j, k
        cdef double total, constant = self.log_prior[c]
        for i in range(cues):
            for j in range(i + 1):
                total = self.covariance[c, i, j]
                for k in range(j):
                    total -= self.factor[i, k, c] * self.factor[j, k, c]
                self.factor[i, j, c] = total * self.factor[j, j, c] if j < i else 1 / sqrt(total + self.noise[i])
            constant += log(self.factor[i, i, c])
            self.rows[i, c] = self.mean[c, i]
        self.rows[cues, c] = constant

    cdef void _learn(self, Py_ssize_t c, const double *token, double weight) noexcept nogil:
        cdef Py_ssize_t cues = self.mean.shape[1], i, j
        cdef double pull = weight / (self.kappa[c] + weight), worth = self.nu[c] + weight
        for i in range(cues):
            self.gap[i] = token[i] - self.mean[c, i]
            self.mean[c, i] += pull * self.gap[i]
        for i in range(cues):
            for j in range(cues):
                self.covariance[c, i, j] = (
                    self.nu[c] * self.covariance[c, i, j] + self.kappa[c] * pull * self.gap[i] * self.gap[j]
                ) / worth
        self.kappa[c] += weight
        self.nu[c] = worth
        self._factorise(c)
