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
    for (int lane = 0; lane < WIDEST; lane += FLOATS) {
        Generator g = open_lanes(noise, lane);
        for (ptrdiff_t i = lane; i < count; i += WIDEST) store_u(out + i, next_bits(&g));
        close_lanes(noise, lane, g);
    }
}

/* -ln u for u uniform on (0, 1] in 2^31 steps: u = m 2^e, and ln m = 2 artanh((m-1) / (m+1)). */
INLINE vf exponential(vu bits) {
    const uint32_t root_half = 0x3f3504f3;
    vu u = bits_f(to_float((vi)(bits >> 1)) + 0.5f) - root_half;
    vf m = from_bits_f((u & 0x7fffff) + root_half), halvings = to_float(31 - ((vi)u >> 23));
    vf s = (m - 1.0f) / (m + 1.0f), s2 = s * s;
    return halvings * 0.69314718f - s * (2.0f + s2 * (2.0f / 3 + s2 * (2.0f / 5 + s2 * (2.0f / 7))));
}

/* Box-Muller. The radius reaches 6.66, so one pair in 4e9 is cut short. The angle is drawn
 * within a quadrant, around its diagonal, and two more bits choose the quadrant. */
static void refill(Noise *noise) {
    float *out = noise->gaussians;
    const ptrdiff_t size = noise->size;
    fill_bits(noise, (uint32_t *)out, size);
    for (ptrdiff_t i = 0; i < size / 2; i += FLOATS)
        store_f(out + i, exponential(bits_f(load_f(out + i))));
    for (ptrdiff_t i = 0; i < size / 2; i += FLOATS) {
        vf radius = sqrt_f(load_f(out + i));
        vu bits = bits_f(load_f(out + size / 2 + i));
        vf t = to_float((vi)bits) * (0.78539816f / 2147483648.0f), t2 = t * t;
        vf sine = t * (1.0f + t2 * (-1.0f / 6 + t2 * (1.0f / 120 + t2 * (-1.0f / 5040))));
        vf cosine = 1.0f + t2 * (-0.5f + t2 * (1.0f / 24 + t2 * (-1.0f / 720)));
        store_f(out + i, from_bits_f(bits_f(radius * (cosine - sine)) ^ bits << 31));
        store_f(out + size / 2 + i, from_bits_f(bits_f(radius * (cosine + sine)) ^ (bits >> 1) << 31));
    }
    noise->used = 0;
}

/* The next count standard Gaussians. Up to WIDEST more may be read, but not used. */
INLINE const float *take(Noise *noise, ptrdiff_t count) {
    if (noise->used + count > noise->size) refill(noise);
    noise->used += count;
    return noise->gaussians + noise->used - count;
}
