/* Stochastic OT over "step x of this cue is not category c" constraints, and its Gradual
 * Learning Algorithm. Only the constraints in the tableau get noise, and nothing is sorted. */
#pragma once
#include "noise.h"

INLINE vf highest(const Grammar *g, ptrdiff_t cues, const int32_t *rows, const float *noise, ptrdiff_t c) {
    vf top = load_f(g->rounded + rows[0] * g->stride + c) + load_f(noise + c);
    for (ptrdiff_t cue = 1; cue < cues; cue++)
        top = max_f(top, load_f(g->rounded + rows[cue] * g->stride + c) +
                             load_f(noise + cue * g->categories + c));
    return top;
}

/* The candidate whose highest violated constraint is lowest. */
INLINE ptrdiff_t winner(const Grammar *g, ptrdiff_t cues, const int32_t *rows, const float *noise) {
    vf least = splat_f(INFINITY);
    for (ptrdiff_t c = 0; c < g->stride; c += FLOATS) {
        vf top = highest(g, cues, rows, noise, c);
        store_f(g->worst + c, top);
        least = min_f(least, top);
    }
    least = least_lane(least);
    for (ptrdiff_t first = 0;; first += 64) {
        uint64_t found = 0;
        for (ptrdiff_t c = 0; c < 64 && first + c < g->stride; c += FLOATS)
            found |= at_most_f(load_f(g->worst + first + c), least) << c;
        if (found) return first + lowest_bit(found);
        if (first + 64 >= g->stride) return 0;
    }
}

INLINE void learn_sized(Grammar g, ptrdiff_t cues, ptrdiff_t stride, const Pairs *pairs, Noise *noise,
                       int64_t draws, int64_t chews, double plasticity, double spread) {
    enum { BATCH = 128 };
    g.stride = stride;
    const ptrdiff_t constraints = cues * g.categories;
    const double per_noise = 1 / g.noise;
    uint32_t bits[2 * BATCH];
    int32_t drawn[BATCH];
    for (; draws > 0; draws -= BATCH) {
        fill_bits(noise, bits, 2 * BATCH);
        for (int i = 0; i < BATCH; i++) {
            int32_t slot = (int32_t)((uint64_t)bits[i] * (uint64_t)pairs->count >> 32);
            int32_t aliased = -(bits[BATCH + i] >= pairs->keep[slot] * 4294967296.0);
            drawn[i] = slot ^ ((slot ^ pairs->alias[slot]) & aliased);
        }
        for (int i = 0; i < BATCH && i < draws; i++) {
            const int32_t *rows = pairs->rows + drawn[i] * cues;
            const ptrdiff_t right = pairs->category[drawn[i]];
            for (int64_t chew = 0; chew < chews; chew++) {
                const float *gaussians = take(noise, constraints + 1);
                const ptrdiff_t wrong = winner(&g, cues, rows, gaussians);
                if (wrong == right) continue;
                const double step = plasticity * (1 + spread * gaussians[constraints]);
                for (ptrdiff_t cue = 0; cue < cues; cue++) {
                    double *exact = g.rankings + rows[cue] * g.categories;
                    float *rounded = g.rounded + rows[cue] * g.stride;
                    rounded[wrong] = (float)((exact[wrong] += step) * per_noise);
                    rounded[right] = (float)((exact[right] -= step) * per_noise);
                }
            }
        }
    }
}

/* Constant sizes let the compiler unroll the inner loops for the usual grammars. */
static void learn(Grammar *g, const Pairs *pairs, Noise *noise, int64_t draws, int64_t chews,
                  double plasticity, double spread) {
#define LEARN(cues, stride) learn_sized(*g, cues, stride, pairs, noise, draws, chews, plasticity, spread)
    if (g->cues == 2 && g->stride == 16) LEARN(2, 16);
    else if (g->cues == 2 && g->stride == 32) LEARN(2, 32);
    else if (g->cues == 3 && g->stride == 16) LEARN(3, 16);
    else if (g->cues == 3 && g->stride == 32) LEARN(3, 32);
    else LEARN(g->cues, g->stride);
#undef LEARN
}

static void evaluate(Grammar *g, const int32_t *rows, Noise *noise, int64_t draws, int64_t *wins) {
    while (draws-- > 0) wins[winner(g, g->cues, rows, take(noise, g->cues * g->categories))]++;
}
