/* Weighted sums of Gaussian kernels. Exponents are double precision; their powers, taken relative
 * to the largest, are single. */
#pragma once
#include "loops.h"
#include "simd.h"

typedef struct { double top, sums[FLOATS]; } LogSum; /* the total of the sums, times 2^top */

/* No exponent of a block exceeds its bound. Returns the block with the highest. */
INLINE ptrdiff_t bound_blocks(const Kernels *k, ptrdiff_t cues, const double *query) {
    vd top = splat_d(-INFINITY);
    for (ptrdiff_t first = 0; first < k->stride; first += DOUBLES) {
        vd bound = splat_d(0);
        for (ptrdiff_t cue = 0; cue < cues; cue++) {
            const double *box = k->boxes + 2 * cue * k->stride + first;
            vd gap = max_d(max_d(load_d(box) - query[cue], query[cue] - load_d(box + k->stride)), splat_d(0));
            bound = fma_d(gap, gap, bound);
        }
        bound = -(k->exponential ? sqrt_d(bound) : bound);
        store_d(k->bounds + first, bound);
        top = max_d(top, bound);
    }
    const vd highest = splat_d(greatest_lane(top));
    ptrdiff_t first = 0;
    while (!at_most_d(highest, load_d(k->bounds + first))) first += DOUBLES;
    return first + lowest_bit(at_most_d(highest, load_d(k->bounds + first)));
}

INLINE void add_block(const Kernels *k, ptrdiff_t cues, int exponential, const double *query, ptrdiff_t block, LogSum *total) {
    const ptrdiff_t first = block * PARZEN_BLOCK;
    double exponents[PARZEN_BLOCK];
    float relative[PARZEN_BLOCK];
    for (ptrdiff_t i = 0; i < PARZEN_BLOCK; i += DOUBLES) {
        vd squares = splat_d(0);
        for (ptrdiff_t cue = 0; cue < cues; cue++) {
            vd gap = load_d(k->columns + cue * k->count + first + i) - query[cue];
            squares = fma_d(gap, gap, squares);
        }
        store_d(exponents + i, load_d(k->log_weight + first + i) - (exponential ? sqrt_d(squares) : squares));
    }
    if (k->bounds[block] > total->top + 1) {
        vd top = splat_d(total->top);
        for (int i = 0; i < PARZEN_BLOCK; i += DOUBLES) top = max_d(top, load_d(exponents + i));
        const double highest = greatest_lane(top), shrink = exp2(total->top - highest);
        for (int i = 0; i < FLOATS; i++) total->sums[i] *= shrink;
        total->top = highest;
    }
    for (int i = 0; i < PARZEN_BLOCK; i++) relative[i] = (float)(exponents[i] - total->top);
    vf sum = splat_f(0);
    for (int i = 0; i < PARZEN_BLOCK; i += FLOATS) sum += exp2_f(load_f(relative + i));
    store_f(relative, sum);
    for (int i = 0; i < FLOATS; i++) total->sums[i] += relative[i];
}

INLINE double log_of(const LogSum *total) {
    double sum = 0;
    for (int i = 0; i < FLOATS; i++) sum += total->sums[i];
    return total->top + log2(sum);
}

/* The nearest block shows how small a bound makes the others negligible. */
INLINE double sum_blocks(const Kernels *k, ptrdiff_t cues, const double *query) {
    LogSum total = {-1e300, {0}};
    const ptrdiff_t nearest = bound_blocks(k, cues, query);
    add_block(k, cues, k->exponential, query, nearest, &total);
    k->bounds[nearest] = -INFINITY;
    const vd bar = splat_d(log_of(&total) - k->negligible);
    for (ptrdiff_t first = 0; first < k->stride; first += DOUBLES)
        for (uint64_t left = at_most_d(bar, load_d(k->bounds + first)); left; left &= left - 1)
            if (k->exponential) add_block(k, cues, 1, query, first + lowest_bit(left), &total);
            else add_block(k, cues, 0, query, first + lowest_bit(left), &total);
    return log_of(&total);
}

/* log2 of the sum of 2^(log_weight - |query - token|^2), or without the square. */
static double log_kernel_sum(const Kernels *k, const double *query) {
    switch (k->cues) {
    case 1: return sum_blocks(k, 1, query);
    case 2: return sum_blocks(k, 2, query);
    case 3: return sum_blocks(k, 3, query);
    default: return sum_blocks(k, k->cues, query);
    }
}
