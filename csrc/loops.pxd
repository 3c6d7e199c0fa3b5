"""The declarations of vector/loops.h."""

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int32_t, int64_t, uint32_t

cdef extern from "vector/loops.h" nogil:
    enum:
        WIDEST, PANEL, QUERY_BLOCK, MAX_DEPTH, PARZEN_BLOCK

    ctypedef struct Noise:
        uint32_t state[64]
        float *gaussians
        ptrdiff_t size, used

    ctypedef struct Grammar:
        double *rankings
        float *rounded
        float *worst
        ptrdiff_t cues, categories, stride
        double noise

    ctypedef struct Pairs:
        const int32_t *rows
        const int32_t *category
        const int32_t *alias
        const double *keep
        ptrdiff_t count

    ctypedef struct Quadrature:
        const double *rankings
        const int32_t *rows
        const double *start "from"
        const double *stop "to"
        double *table
        double *tabled_at
        double *scratch
        double *mass
        ptrdiff_t inputs, cues, categories
        double step

    ctypedef struct Node:
        double cut
        int32_t cue, right, begin, end

    ctypedef struct Memory:
        const double *weight
        const int32_t *category
        ptrdiff_t count, cues, categories
        double k
        ptrdiff_t nearest
        int by_distance
        const Node *nodes
        const double *boxes
        const double *columns
        const float *panels
        const double *points
        const double *centre
        double slack

    ctypedef struct Gaussians:
        const double *mean
        const double *precision
        const double *bias
        double *scratch
        ptrdiff_t cues, components, stride
        double tails

    ctypedef struct Kernels:
        const double *columns
        const double *log_weight
        ptrdiff_t count, cues
        double negligible
        const double *boxes
        double *bounds
        ptrdiff_t stride
        int exponential

    ctypedef struct Map:
        double *planes
        double *scratch
        ptrdiff_t rows, columns, cues, stride

    ctypedef struct Token:
        float *columns
        ptrdiff_t features, frames, stride

    ctypedef struct Loops:
        void (*gaussians)(Noise *) noexcept nogil
        void (*learn)(Grammar *, const Pairs *, Noise *, int64_t, int64_t, double, double) noexcept nogil
        void (*evaluate)(Grammar *, const int32_t *, Noise *, int64_t, int64_t *) noexcept nogil
        double (*integrate)(const Quadrature *, double) noexcept nogil
        int (*search_tree)(const Memory *, const double *, const int64_t *, ptrdiff_t, double *) noexcept nogil
        int (*search_panels)(const Memory *, const double *, ptrdiff_t, double *) noexcept nogil
        void (*log_posteriors)(const Gaussians *, const double *, ptrdiff_t, double *) noexcept nogil
        void (*t_posteriors)(const Gaussians *, const double *, ptrdiff_t, double *) noexcept nogil
        void (*powers)(const double *, double, ptrdiff_t, double *) noexcept nogil
        double (*log_kernel_sum)(const Kernels *, const double *) noexcept nogil
        ptrdiff_t (*map_winner)(const Map *, const double *) noexcept nogil
        void (*map_step)(const Map *, const double *, double, double) noexcept nogil
        void (*score_gaussians)(const Token *, const float *, const int32_t *, ptrdiff_t, float *) noexcept nogil
        void (*log_sum_rows)(const Token *, const float *, ptrdiff_t, float *) noexcept nogil
        void (*add_moments)(const float *, ptrdiff_t, double, double *) noexcept nogil

    const Loops *supported_loops(int level)


cdef inline const Loops *loops_in(object capsule) except NULL:
    return <const Loops *> PyCapsule_GetPointer(capsule, NULL)
