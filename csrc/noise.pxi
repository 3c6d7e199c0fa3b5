# The source of Gaussian noise, for the modules that evaluate grammars.

from libc.stdint cimport uint32_t
from loops cimport WIDEST, Noise


cdef _aligned(Py_ssize_t count, dtype):
    """Zeros that start on a cache line."""
    cdef unsigned char[::1] raw = np.zeros(count * np.dtype(dtype).itemsize + 64, np.uint8)
    return np.frombuffer(raw, dtype, count, -(<size_t> &raw[0]) % 64)


cdef class _Noise:
    cdef Noise c
    cdef float[::1] buffer

    def __init__(self, rng, Py_ssize_t per_step):
        cdef const uint32_t[::1] state = rng.bit_generator.random_raw(2 * WIDEST).view(np.uint32)
        cdef Py_ssize_t i
        for i in range(4 * WIDEST):
            self.c.state[i] = state[i]
        self.c.used = self.c.size = (max(4096, 4 * per_step) // (4 * WIDEST) + 1) * 4 * WIDEST
        self.buffer = _aligned(self.c.size + WIDEST, np.float32)
        self.c.gaussians = &self.buffer[0]
