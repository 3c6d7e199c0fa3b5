/* What the Cython modules see of the vector code: plain structs, and one table of functions
 * per instruction set. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__) && defined(__GNUC__) && !defined(L2BENCH_SCALAR)
#define L2BENCH_X86
#endif

enum {
    WIDEST = 16,     /* floats in the widest vector; arrays are padded by this much */
    PANEL = 32,      /* tokens in one panel of the exhaustive search */
    QUERY_BLOCK = 96, /* queries that share one pass over the panels */
    MAX_DEPTH = 96,  /* of a search tree */
    PARZEN_BLOCK = 128, /* tokens that are summed or skipped together */
    FEW = 16         /* up to this many nearest distances are kept sorted */
};

/* WIDEST interleaved xoshiro128++ generators, and the Gaussian numbers made but not yet used. */
typedef struct {
    uint32_t state[4 * WIDEST];
    float *gaussians;
    ptrdiff_t size, used;
} Noise;

/* A row holds the constraints of one cue step, one for each category. */
typedef struct {
    double *rankings; /* rows x categories */
    float *rounded;   /* rows x stride, in units of the noise; padded with infinity */
    float *worst;     /* stride, scratch */
    ptrdiff_t cues, categories, stride;
    double noise;
} Grammar;

/* Input-output pairs, and Walker's alias table for drawing them. */
typedef struct {
    const int32_t *rows, *category, *alias;
    const double *keep;
    ptrdiff_t count;
} Pairs;

typedef struct {
    const double *rankings; /* rows x categories, in units of the noise */
    const int32_t *rows;    /* inputs x cues */
    const double *from, *to; /* each input's range of integration */
    double *table;          /* rows x categories x 3 x WIDEST / 2, scratch */
    double *tabled_at;      /* rows, scratch; starts as NaN */
    double *scratch;        /* categories x WIDEST */
    double *mass;           /* inputs x categories, the result; starts as 0 */
    ptrdiff_t inputs, cues, categories;
    double step;
} Quadrature;

typedef struct {
    double cut;
    int32_t cue, right; /* cue < 0 in a leaf; the left child is the next node */
    int32_t begin, end;
} Node;

typedef struct {
    const double *weight;
    const int32_t *category;
    ptrdiff_t count, cues, categories;
    double k;          /* places to fill; a token takes as many as it weighs */
    ptrdiff_t nearest; /* this many tokens always fill them */
    int by_distance;
    /* A tree... */
    const Node *nodes;
    const double *boxes;   /* nodes x 2 x cues */
    const double *columns; /* cues x (count + WIDEST) */
    /* ...or panels, each (cues + 1) x PANEL, centred; the last row is -|x|^2 / 2. */
    const float *panels;
    const double *points, *centre;
    double slack; /* relative error that single precision may make in a squared norm */
} Memory;

typedef struct {
    const double *mean, *precision, *bias;
    double *scratch;
    ptrdiff_t cues, components, stride;
    double tails;
} Gaussians;

/* Tokens in compact blocks, in units of the bandwidth; padded with weightless ones. */
typedef struct {
    const double *columns, *log_weight; /* cues x count, and count; log weights are at most 0 */
    ptrdiff_t count, cues;              /* count is a multiple of PARZEN_BLOCK */
    double negligible;                  /* terms this far below the sum are left out */
    const double *boxes;                /* cues x 2 x stride: each block's extent, padded with infinity */
    double *bounds;                     /* scratch, one for each block */
    ptrdiff_t stride;
    int exponential;                    /* the exponent has the distance, and not its square */
} Kernels;

typedef struct {
    double *planes;  /* cues x stride, padded with a huge value */
    double *scratch; /* 6 stride */
    ptrdiff_t rows, columns, cues, stride;
} Map;

/* One token, with its frames along the lanes, so that any choice of Gaussians scores as fast. */
typedef struct {
    float *columns; /* features x stride */
    ptrdiff_t features, frames, stride; /* stride is a multiple of WIDEST */
} Token;

typedef struct {
    void (*gaussians)(Noise *);
    void (*learn)(Grammar *, const Pairs *, Noise *, int64_t draws, int64_t chews,
                  double plasticity, double spread);
    void (*evaluate)(Grammar *, const int32_t *rows, Noise *, int64_t draws, int64_t *wins);
    double (*integrate)(const Quadrature *, double x);
    int (*search_tree)(const Memory *, const double *queries, const int64_t *order,
                       ptrdiff_t count, double *shares);
    int (*search_panels)(const Memory *, const double *queries, ptrdiff_t count, double *shares);
    void (*log_posteriors)(const Gaussians *, const double *points, ptrdiff_t count, double *out);
    void (*t_posteriors)(const Gaussians *, const double *points, ptrdiff_t count, double *out);
    void (*powers)(const double *x, double scale, ptrdiff_t count, double *out);
    double (*log_kernel_sum)(const Kernels *, const double *query);
    ptrdiff_t (*map_winner)(const Map *, const double *token);
    void (*map_step)(const Map *, const double *token, double radius, double rate);
    void (*score_gaussians)(const Token *, const float *packed, const int32_t *which,
                            ptrdiff_t count, float *rows);
    void (*log_sum_rows)(const Token *, const float *rows, ptrdiff_t count, float *out);
    void (*add_moments)(const float *frame, ptrdiff_t features, double weight, double *moments);
} Loops;

extern const Loops portable_loops, avx2_loops, avx512_loops;

/* 0: portable, 1: AVX2, 2: AVX-512. NULL if this processor or this build lacks it. */
const Loops *supported_loops(int level);
