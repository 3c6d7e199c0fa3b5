/* Stochastic OT's response probabilities without sampling. With F_c the distribution of candidate
 * c's highest constraint, P(c) is the integral of F_c' times the product of 1 - F_d over its rivals.
 * Every term is a sum or product of positive numbers, so tiny probabilities keep their precision. */
#pragma once
#include "loops.h"
#include "simd.h"

enum { POINTS = WIDEST / 2 }; /* of the grid, per call */

/* The normal density at z, and the mass below and above it. */
INLINE void normal(vd z, double *out) {
    /* Chebyshev interpolant of (z + 4) times Mills' ratio in t = (z - 4) / (z + 4); good to 1e-10. */
    static const double mills[] = {
        -2.419899828964844e-07, -7.968211563517496e-06, 2.686519110284280e-07,  7.899443017625647e-05,
        -3.768834862801403e-06, -5.727338386331364e-04, 3.338616257030579e-04,  4.085273761980563e-03,
        -8.722218589464712e-03, -1.889991970761587e-02, 1.513917554000622e-01,  -4.675410116146857e-01,
        9.704095550507130e-01,  -1.523770909523884e+00, 1.893219063308486e+00};
    vd size = min_d(max_d(z, -z), splat_d(38)), inverse = 1.0 / (size + 4.0);
    vd density = exp_d(size * size * -0.5) * 0.3989422804014327;
    vd tail = density * (polynomial((size - 4.0) * inverse, mills, 15) * inverse);
    vq small = bits_d(tail), large = bits_d(1.0 - tail), swap = (small ^ large) & negative(z);
    store_d(out, density);
    store_d(out + POINTS, from_bits_d(large ^ swap));
    store_d(out + 2 * POINTS, from_bits_d(small ^ swap));
}

INLINE void accumulate(const Quadrature *q, ptrdiff_t cues, const int32_t *rows, double *mass) {
    enum { VECTORS = POINTS / DOUBLES };
    const ptrdiff_t categories = q->categories;
    const double *table = q->table;
    double *scratch = q->scratch;
    vd rivals[VECTORS];
    for (int v = 0; v < VECTORS; v++) rivals[v] = splat_d(1);
    for (ptrdiff_t c = 0; c < categories; c++)
        for (int v = 0; v < VECTORS; v++) {
            const double *t = table + (rows[0] * categories + c) * 3 * POINTS + v * DOUBLES;
            vd density = load_d(t), below = load_d(t + POINTS), above = load_d(t + 2 * POINTS);
            for (ptrdiff_t cue = 1; cue < cues; cue++) {
                t = table + (rows[cue] * categories + c) * 3 * POINTS + v * DOUBLES;
                density = fma_d(density, load_d(t + POINTS), below * load_d(t));
                above = fma_d(below, load_d(t + 2 * POINTS), above);
                below = below * load_d(t + POINTS);
            }
            store_d(scratch + c * 2 * POINTS + v * DOUBLES, density * rivals[v]);
            store_d(scratch + c * 2 * POINTS + POINTS + v * DOUBLES, above);
            rivals[v] = rivals[v] * above;
        }
    for (int v = 0; v < VECTORS; v++) rivals[v] = splat_d(1);
    for (ptrdiff_t c = categories - 1; c >= 0; c--) {
        vd sum = splat_d(0);
        for (int v = 0; v < VECTORS; v++) {
            sum = fma_d(load_d(scratch + c * 2 * POINTS + v * DOUBLES), rivals[v], sum);
            rivals[v] = rivals[v] * load_d(scratch + c * 2 * POINTS + POINTS + v * DOUBLES);
        }
        mass[c] += sum_lanes(sum);
    }
}

/* Adds the POINTS grid points from x on to every input whose range they touch, and returns where
 * to go on: infinity at the end. Each constraint is tabulated once for all inputs. */
static double integrate(const Quadrature *q, double x) {
    const double end = x + POINTS * q->step;
    double grid[POINTS], next = INFINITY;
    for (int i = 0; i < POINTS; i++) grid[i] = x + i * q->step;
    for (ptrdiff_t input = 0; input < q->inputs; input++) {
        if (q->to[input] >= end && q->from[input] < next) next = q->from[input];
        if (q->from[input] >= end || q->to[input] < x) continue;
        const int32_t *rows = q->rows + input * q->cues;
        for (ptrdiff_t cue = 0; cue < q->cues; cue++) {
            if (q->tabled_at[rows[cue]] == x) continue;
            q->tabled_at[rows[cue]] = x;
            for (ptrdiff_t c = rows[cue] * q->categories, last = c + q->categories; c < last; c++)
                for (int i = 0; i < POINTS; i += DOUBLES)
                    normal(load_d(grid + i) - q->rankings[c], q->table + c * 3 * POINTS + i);
        }
        double *mass = q->mass + input * q->categories;
        switch (q->cues) {
        case 2: accumulate(q, 2, rows, mass); break;
        case 3: accumulate(q, 3, rows, mass); break;
        default: accumulate(q, q->cues, rows, mass);
        }
    }
    return next > end ? next : end;
}
