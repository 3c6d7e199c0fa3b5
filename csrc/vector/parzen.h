/* Weighted sums of Gaussian kernels. Exponents are double precision; their powers, taken relative
 * to the largest, are single. */
#pragma once
#include "loops.h"
#include "simd.h"

typedef struct { double top, sum; } LogSum; /* sum * 2^top */

INLINE void add_block(const Kernels *k, ptrdiff_t cues, const double *query, ptrdiff_t first, LogSum *total) {
    double exponents[PARZEN_BLOCK];
    float relative[PARZEN_BLOCK];
    vd top[2] = {splat_d(total->top), splat_d(total->top)};
    for (ptrdiff_t i = 0; i < PARZEN_BLOCK; i += 2 * DOUBLES)
        for (int j = 0; j < 2; j++) {
            const ptrdiff_t at = i + j * DOUBLES;
            vd exponent = load_d(k->log_weight + first + at);
            for (ptrdiff_t cue = 0; cue < cues; cue++) {
                vd gap = load_d(k->columns + cue * k->count + first + at) - query[cue];
                exponent = fma_d(-gap, gap, exponent);
            }
            store_d(exponents + at, exponent);
            top[j] = max_d(top[j], exponent);
        }
    const double highest = greatest_lane(max_d(top[0], top[1]));
    if (highest > total->top) total->sum *= exp2(total->top - highest), total->top = highest;
    for (int i = 0; i < PARZEN_BLOCK; i++) relative[i] = (float)(exponents[i] - highest);
    vf sum = splat_f(0);
    for (int i = 0; i < PARZEN_BLOCK; i += FLOATS) sum += exp2_f(load_f(relative + i));
    double lanes = 0;
    for (int i = 0; i < FLOATS; i++) lanes += LANE(sum, i);
    total->sum += lanes;
}

/* Works outward from the query's block until the first cue alone makes a block negligible. */
INLINE double sum_outward(const Kernels *k, ptrdiff_t cues, const double *query, ptrdiff_t block) {
    LogSum total = {-1e300, 0};
    for (ptrdiff_t first = block * PARZEN_BLOCK; first < k->count; first += PARZEN_BLOCK) {
        const double gap = k->columns[first] - query[0];
        if (gap > 0 && -gap * gap < total.top - k->negligible) break;
        add_block(k, cues, query, first, &total);
    }
    for (ptrdiff_t first = (block - 1) * PARZEN_BLOCK; first >= 0; first -= PARZEN_BLOCK) {
        const double gap = query[0] - k->columns[first + PARZEN_BLOCK - 1];
        if (gap > 0 && -gap * gap < total.top - k->negligible) break;
        add_block(k, cues, query, first, &total);
    }
    return total.top + log2(total.sum);
}

/* log2 of the sum of 2^(log_weight - |query - token|^2). */
static double log_kernel_sum(const Kernels *k, const double *query, ptrdiff_t block) {
    switch (k->cues) {
    case 1: return sum_outward(k, 1, query, block);
    case 2: return sum_outward(k, 2, query, block);
    case 3: return sum_outward(k, 3, query, block);
    default: return sum_outward(k, k->cues, query, block);
    }
}
