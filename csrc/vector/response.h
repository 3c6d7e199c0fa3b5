/* The inner loops of the response rule and of its fit. */
#pragma once
#include "loops.h"
#include "simd.h"

/* exp(scale * x) for x <= 0. */
static void powers(const double *x, double scale, ptrdiff_t count, double *out) {
    double rest[DOUBLES] = {0};
    ptrdiff_t i = 0;
    for (; i + DOUBLES <= count; i += DOUBLES) store_d(out + i, exp_d(load_d(x + i) * scale));
    memcpy(rest, x + i, (count - i) * sizeof *x);
    store_d(rest, exp_d(load_d(rest) * scale));
    memcpy(out + i, rest, (count - i) * sizeof *x);
}
