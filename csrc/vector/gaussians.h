/* Diagonal Gaussians. */
#pragma once
#include "loops.h"
#include "simd.h"

/* The log posterior of each component for each point. Rows of mean and precision are cues, padded
 * to a multiple of WIDEST components; bias is padded with -infinity. */
static void log_posteriors(const Gaussians *g, const double *points, ptrdiff_t count, double *out) {
    const ptrdiff_t cues = g->cues, components = g->components, stride = g->stride;
    double *scores = g->scratch;
    for (ptrdiff_t i = 0; i < count; i++, points += cues, out += components) {
        vd top = splat_d(-INFINITY), total = splat_d(0);
        for (ptrdiff_t c = 0; c < components; c += DOUBLES) {
            vd squares = splat_d(0);
            for (ptrdiff_t cue = 0; cue < cues; cue++) {
                vd gap = load_d(g->mean + cue * stride + c) - points[cue];
                squares = fma_d(gap * gap, load_d(g->precision + cue * stride + c), squares);
            }
            vd score = fma_d(squares, splat_d(-0.5), load_d(g->bias + c));
            store_d(scores + c, score);
            top = max_d(top, score);
        }
        const double best = greatest_lane(top);
        for (ptrdiff_t c = 0; c < components; c += DOUBLES) total += exp_d(load_d(scores + c) - best);
        const double log_total = log(sum_lanes(total));
        for (ptrdiff_t c = 0; c < components; c++) out[c] = scores[c] - best - log_total;
    }
}
