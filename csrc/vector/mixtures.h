/* Mixtures of diagonal Gaussians over the frames of a token, in single precision. */
#pragma once
#include "loops.h"
#include "simd.h"

enum { TOGETHER = 4 }; /* Gaussians that share one pass over the features */

/* A packed Gaussian holds a scale and a shift for each feature, then its log constant. Squaring
 * scale * x + shift takes as many operations as the expanded square, and cancels no digits. */
INLINE void score_tile(const Token *token, const float *const *gaussian, float *const *row,
                       ptrdiff_t frame, const int vectors) {
    const ptrdiff_t features = token->features, stride = token->stride;
    const float *column = token->columns + frame;
    vf squares[TOGETHER][2];
    for (int g = 0; g < TOGETHER; g++) squares[g][0] = squares[g][1] = splat_f(0);
    for (ptrdiff_t f = 0; f < features; f++, column += stride) {
#pragma GCC unroll 4
        for (int g = 0; g < TOGETHER; g++) {
            const vf scale = splat_f(gaussian[g][2 * f]), shift = splat_f(gaussian[g][2 * f + 1]);
#pragma GCC unroll 2
            for (int v = 0; v < vectors; v++) {
                vf gap = fma_f(load_f(column + v * FLOATS), scale, shift);
                squares[g][v] = fma_f(gap, gap, squares[g][v]);
            }
        }
    }
    for (int g = 0; g < TOGETHER; g++)
        for (int v = 0; v < vectors; v++)
            store_f(row[g] + frame + v * FLOATS, gaussian[g][2 * features] - squares[g][v]);
}

/* A row of weighted log densities for each of the Gaussians listed. */
static void score_gaussians(const Token *token, const float *packed, const int32_t *which,
                            ptrdiff_t count, float *rows) {
    for (ptrdiff_t first = 0; first < count; first += TOGETHER) {
        const float *gaussian[TOGETHER];
        float *row[TOGETHER];
        for (int g = 0; g < TOGETHER; g++) {
            const ptrdiff_t i = first + g < count ? first + g : count - 1;
            gaussian[g] = packed + which[i] * (2 * token->features + 1);
            row[g] = rows + i * token->stride;
        }
        ptrdiff_t frame = 0;
        for (; frame + FLOATS < token->frames; frame += 2 * FLOATS)
            score_tile(token, gaussian, row, frame, 2);
        if (frame < token->frames) score_tile(token, gaussian, row, frame, 1);
    }
}

/* The log of the sum of the exponentials of some rows. */
static void log_sum_rows(const Token *token, const float *rows, ptrdiff_t count, float *out) {
    const ptrdiff_t stride = token->stride;
    for (ptrdiff_t frame = 0; frame < token->frames; frame += FLOATS) {
        vf top = load_f(rows + frame), total = splat_f(0);
        for (ptrdiff_t i = 1; i < count; i++) top = max_f(top, load_f(rows + i * stride + frame));
        for (ptrdiff_t i = 0; i < count; i++)
            total += exp2_f((load_f(rows + i * stride + frame) - top) * 1.442695041f);
        store_f(out + frame, top + log_f(total));
    }
}

/* Moments are the weight, then the weighted sum of each feature, then that of its square. */
static void add_moments(const float *frame, ptrdiff_t features, double weight, double *moments) {
    double *sums = moments + 1, *squares = sums + features;
    moments[0] += weight;
    for (ptrdiff_t f = 0; f < features; f++) sums[f] += weight * frame[f];
    for (ptrdiff_t f = 0; f < features; f++) squares[f] += weight * frame[f] * frame[f];
}
