/* Random numbers, bit for bit the same on every instruction set. */
#pragma once
#include "loops.h"
#include "simd.h"

typedef struct { vu a, b, c, d; } Generator;

INLINE Generator open_lanes(const Noise *noise, int lane) {
    const uint32_t *s = noise->state + lane;
    Generator g = {load_u(s), load_u(s + WIDEST), load_u(s + 2 * WIDEST), load_u(s + 3 * WIDEST)};
    return g;
}

INLINE void close_lanes(Noise *noise, int lane, Generator g) {
    uint32_t *s = noise->state + lane;
    store_u(s, g.a), store_u(s + WIDEST, g.b), store_u(s + 2 * WIDEST, g.c), store_u(s + 3 * WIDEST, g.d);
}

INLINE vu rotate(vu x, int by) { return x << by | x >> (32 - by); }

/* xoshiro128++ (Blackman & Vigna 2021). */
INLINE vu next_bits(Generator *g) {
    vu result = rotate(g->a + g->d, 7) + g->a, shifted = g->b << 9;
    g->c ^= g->a, g->d ^= g->b, g->b ^= g->c, g->a ^= g->d;
    g->c ^= shifted, g->d = rotate(g->d, 11);
    return result;
}

/* count is a multiple of WIDEST. */
static void fill_bits(Noise *noise, uint32_t *out, ptrdiff_t count) {
    enum { TOGETHER = FLOATS == WIDEST ? 1 : 2 }; /* two generators hide each other's latency */
    for (int lane = 0; lane < WIDEST; lane += TOGETHER * FLOATS) {
        Generator g[TOGETHER];
        for (int j = 0; j < TOGETHER; j++) g[j] = open_lanes(noise, lane + j * FLOATS);
        for (ptrdiff_t i = lane; i < count; i += WIDEST)
            for (int j = 0; j < TOGETHER; j++) store_u(out + i + j * FLOATS, next_bits(g + j));
        for (int j = 0; j < TOGETHER; j++) close_lanes(noise, lane + j * FLOATS, g[j]);
    }
}

/* Replaces random bits by -ln u, for u uniform on (0, 1] in 2^31 steps. Two short loops keep the
 * processor busier than one long one. */
INLINE void exponentials(float *values, float *scratch, ptrdiff_t count) {
    for (ptrdiff_t i = 0; i < count; i += FLOATS) {
        vi e;
        store_f(scratch + i, log_reduce(to_float((vi)(bits_f(load_f(values + i)) >> 1)) + 0.5f, &e));
        store_f(values + i, to_float(31 - e) * 0.69314718f);
    }
    for (ptrdiff_t i = 0; i < count; i += FLOATS)
        store_f(values + i, load_f(values + i) - twice_artanh(load_f(scratch + i)));
}

/* Two Gaussians from a squared radius and the top 16 bits: 14 for the angle to a quadrant's
 * diagonal, and two for the quadrant. The polynomials are least-squares fits, good to 2e-6. */
INLINE void box_muller(float *first, float *second, vu bits) {
    vf radius = sqrt_f(load_f(first));
    vf t = to_float((vi)((bits & 0xfffc0000) | 0x20000)) * (0.78539816f / 2147483648.0f), t2 = t * t;
    vf sine = t * (0.999994979f + t2 * (-0.166601479f + t2 * 0.008121346f));
    vf cosine = 0.999999972f + t2 * (-0.499998563f + t2 * (0.041655007f + t2 * -0.001358566f));
    store_f(first, from_bits_f(bits_f(radius * (cosine - sine)) ^ (bits << 15 & 0x80000000)));
    store_f(second, from_bits_f(bits_f(radius * (cosine + sine)) ^ (bits << 14 & 0x80000000)));
}

/* The radius reaches 6.66, so one pair in 4e9 is cut short. size is a multiple of 4 WIDEST. */
static void refill(Noise *noise) {
    float *out = noise->gaussians;
    const ptrdiff_t quarter = noise->size / 4;
    fill_bits(noise, (uint32_t *)out, 3 * quarter);
    exponentials(out, out + 3 * quarter, quarter);
    exponentials(out + quarter, out + 3 * quarter, quarter);
    for (float *at = out; at < out + quarter; at += FLOATS) {
        vu angles = bits_f(load_f(at + 2 * quarter));
        box_muller(at, at + 2 * quarter, angles);
        box_muller(at + quarter, at + 3 * quarter, angles << 16);
    }
    noise->used = 0;
}

/* The next count standard Gaussians. Up to WIDEST more may be read, but not used. */
INLINE const float *take(Noise *noise, ptrdiff_t count) {
    if (noise->used + count > noise->size) refill(noise);
    noise->used += count;
    return noise->gaussians + noise->used - count;
}
