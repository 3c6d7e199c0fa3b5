/* Posteriors under Gaussians and their heavy-tailed kin. Each row of mean, precision and bias is
 * padded to a multiple of WIDEST components; bias with -infinity. */
#pragma once
#include "loops.h"
#include "simd.h"

/* From the scores in the first row of the scratch. */
INLINE void normalise_scores(const Gaussians *g, vd top, double *out) {
    const double best = greatest_lane(top), *scores = g->scratch;
    const ptrdiff_t components = g->components;
    vd total = splat_d(0);
    for (ptrdiff_t c = 0; c < components; c += DOUBLES) total += exp_d(load_d(scores + c) - best);
    const double log_total = log(sum_lanes(total));
    for (ptrdiff_t c = 0; c < components; c++) out[c] = scores[c] - best - log_total;
}

/* Diagonal Gaussians: precision has a row for each cue. */
static void log_posteriors(const Gaussians *g, const double *points, ptrdiff_t count, double *out) {
    const ptrdiff_t cues = g->cues, components = g->components, stride = g->stride;
    for (ptrdiff_t i = 0; i < count; i++, points += cues, out += components) {
        vd top = splat_d(-INFINITY);
        for (ptrdiff_t c = 0; c < components; c += DOUBLES) {
            vd squares = splat_d(0);
            for (ptrdiff_t cue = 0; cue < cues; cue++) {
                vd gap = load_d(g->mean + cue * stride + c) - points[cue];
                squares = fma_d(gap * gap, load_d(g->precision + cue * stride + c), squares);
            }
            vd score = fma_d(squares, splat_d(-0.5), load_d(g->bias + c));
            store_d(g->scratch + c, score);
            top = max_d(top, score);
        }
        normalise_scores(g, top, out);
    }
}

/* Student's t: precision has cues x cues rows, with the covariance's Cholesky factor below the
 * diagonal and the reciprocals of its own on it. The scratch has 1 + cues rows. */
static void t_posteriors(const Gaussians *g, const double *points, ptrdiff_t count, double *out) {
    const ptrdiff_t cues = g->cues, components = g->components, stride = g->stride;
    const double power = -(g->tails + (double)cues) / 2, per_tail = 1 / g->tails;
    double *solved = g->scratch + stride;
    for (ptrdiff_t i = 0; i < count; i++, points += cues, out += components) {
        vd top = splat_d(-INFINITY);
        for (ptrdiff_t c = 0; c < components; c += DOUBLES) {
            vd squares = splat_d(0);
            for (ptrdiff_t cue = 0; cue < cues; cue++) {
                const double *row = g->precision + cue * cues * stride + c;
                vd gap = load_d(g->mean + cue * stride + c) - points[cue];
                for (ptrdiff_t k = 0; k < cue; k++)
                    gap = fma_d(-load_d(row + k * stride), load_d(solved + k * DOUBLES), gap);
                gap *= load_d(row + cue * stride);
                store_d(solved + cue * DOUBLES, gap);
                squares = fma_d(gap, gap, squares);
            }
            vd score = log_d(squares * per_tail + 1.0) * power + load_d(g->bias + c);
            store_d(g->scratch + c, score);
            top = max_d(top, score);
        }
        normalise_scores(g, top, out);
    }
}
