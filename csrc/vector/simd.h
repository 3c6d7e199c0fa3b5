/* Vectors of VECTOR_BYTES bytes, so that each loop is written once for every instruction set.
 * Compilers without GNU vector types get vectors of one lane. */
#pragma once
#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__) && !defined(L2BENCH_SCALAR)
#define INLINE static inline __attribute__((always_inline))
#define FLOATS (VECTOR_BYTES / 4)
#define DOUBLES (VECTOR_BYTES / 8)
typedef float vf __attribute__((vector_size(VECTOR_BYTES)));
typedef double vd __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t vi __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t vu __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t vq __attribute__((vector_size(VECTOR_BYTES)));
#define LANE(v, i) (v)[i]
#define PREFETCH(address) __builtin_prefetch(address)
#define NO_CONDITIONAL_MOVE __asm__ volatile("")
INLINE vf to_float(vi a) { return __builtin_convertvector(a, vf); }
INLINE int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
#else
#undef X86
#define INLINE static inline
#define FLOATS 1
#define DOUBLES 1
typedef float vf;
typedef double vd;
typedef int32_t vi;
typedef uint32_t vu;
typedef uint64_t vq;
#define LANE(v, i) (v)
#define PREFETCH(address)
#define NO_CONDITIONAL_MOVE
INLINE vf to_float(vi a) { return (float)a; }
INLINE int lowest_bit(uint64_t bits) {
    int i = 0;
    while (!(bits >> i & 1)) i++;
    return i;
}
#endif

#define MEMORY(suffix, vector, scalar)                                                        \
    INLINE vector load##suffix(const scalar *p) { vector v; memcpy(&v, p, sizeof v); return v; } \
    INLINE void store##suffix(scalar *p, vector v) { memcpy(p, &v, sizeof v); }               \
    INLINE vector splat##suffix(scalar x) { vector zero = {0}; return x - zero; }
MEMORY(_f, vf, float)
MEMORY(_d, vd, double)
MEMORY(_u, vu, uint32_t)

#define BIT_CAST(name, to, from) \
    INLINE to name(from a) { to b; memcpy(&b, &a, sizeof b); return b; }
BIT_CAST(bits_f, vu, vf)
BIT_CAST(from_bits_f, vf, vu)
BIT_CAST(bits_d, vq, vd)
BIT_CAST(from_bits_d, vd, vq)

/* at_most returns one bit per lane, set where a <= b. */
#ifdef X86
INLINE vf min_f(vf a, vf b) { return X86(min_ps)(a, b); }
INLINE vf max_f(vf a, vf b) { return X86(max_ps)(a, b); }
INLINE vd min_d(vd a, vd b) { return X86(min_pd)(a, b); }
INLINE vd max_d(vd a, vd b) { return X86(max_pd)(a, b); }
INLINE vf sqrt_f(vf a) { return X86(sqrt_ps)(a); }
INLINE vd sqrt_d(vd a) { return X86(sqrt_pd)(a); }
INLINE uint64_t at_most_f(vf a, vf b) { return (unsigned)X86_AT_MOST(ps, a, b); }
INLINE uint64_t at_most_d(vd a, vd b) { return (unsigned)X86_AT_MOST(pd, a, b); }
#else
#define BY_LANE(name, vector, lanes, op)                                            \
    INLINE vector name(vector a, vector b) {                                        \
        for (int i = 0; i < lanes; i++)                                             \
            LANE(a, i) = LANE(a, i) op LANE(b, i) ? LANE(a, i) : LANE(b, i);        \
        return a;                                                                   \
    }
BY_LANE(min_f, vf, FLOATS, <)
BY_LANE(max_f, vf, FLOATS, >)
BY_LANE(min_d, vd, DOUBLES, <)
BY_LANE(max_d, vd, DOUBLES, >)
#define AT_MOST(name, vector, lanes)                                                \
    INLINE uint64_t name(vector a, vector b) {                                      \
        uint64_t bits = 0;                                                          \
        for (int i = 0; i < lanes; i++) bits |= (uint64_t)(LANE(a, i) <= LANE(b, i)) << i; \
        return bits;                                                                \
    }
AT_MOST(at_most_f, vf, FLOATS)
AT_MOST(at_most_d, vd, DOUBLES)
INLINE vf sqrt_f(vf a) {
    for (int i = 0; i < FLOATS; i++) LANE(a, i) = sqrtf(LANE(a, i));
    return a;
}
INLINE vd sqrt_d(vd a) {
    for (int i = 0; i < DOUBLES; i++) LANE(a, i) = sqrt(LANE(a, i));
    return a;
}
#endif

/* a * b + c. The build fuses nothing else, so code that avoids these two gives the same bits
 * on every instruction set. */
#if defined(X86) && VECTOR_BYTES > 16
INLINE vf fma_f(vf a, vf b, vf c) { return X86(fmadd_ps)(a, b, c); }
INLINE vd fma_d(vd a, vd b, vd c) { return X86(fmadd_pd)(a, b, c); }
#else
INLINE vf fma_f(vf a, vf b, vf c) { return a * b + c; }
INLINE vd fma_d(vd a, vd b, vd c) { return a * b + c; }
#endif

INLINE double sum_lanes(vd a) {
    for (int half = DOUBLES / 2; half; half /= 2)
        for (int i = 0; i < half; i++) LANE(a, i) += LANE(a, i + half);
    return LANE(a, 0);
}

INLINE double greatest_lane(vd a) {
    double top = LANE(a, 0);
    for (int i = 1; i < DOUBLES; i++) top = LANE(a, i) > top ? LANE(a, i) : top;
    return top;
}

/* The smallest lane, in every lane. */
INLINE vf least_lane(vf a) {
#pragma GCC unroll 4
    for (int half = FLOATS / 2; half; half /= 2) {
        vf swapped = a;
#pragma GCC unroll 16
        for (int i = 0; i < FLOATS; i++) LANE(swapped, i) = LANE(a, i ^ half);
        a = min_f(a, swapped);
    }
    return a;
}

/* Coefficients run from the highest power down. */
INLINE vd polynomial(vd x, const double *coefficients, int count) {
    vd sum = splat_d(coefficients[0]);
#pragma GCC unroll 20
    for (int i = 1; i < count; i++) sum = fma_d(sum, x, splat_d(coefficients[i]));
    return sum;
}

/* All ones in the lanes whose sign bit is set. */
INLINE vq negative(vd x) { return 0 - (bits_d(x) >> 63); }

/* exp(x) for x < 700, to a relative 1e-12; 0 below exp(-700), which is 1e-304. */
INLINE vd exp_d(vd x) {
    static const double taylor[] = {1. / 3628800, 1. / 362880, 1. / 40320, 1. / 5040, 1. / 720,
                                    1. / 120,     1. / 24,     1. / 6,     1. / 2,    1, 1};
    const double rounder = 6755399441055744.0; /* 1.5 * 2^52 leaves the integer in the low bits */
    vq alive = ~negative(x + 700.0);
    x = max_d(x, splat_d(-700));
    vd shifted = x * 1.4426950408889634 + rounder;
    vd rest = fma_d(shifted - rounder, splat_d(-0.6931471805599453), x);
    return from_bits_d((bits_d(polynomial(rest, taylor, 11)) + (bits_d(shifted) << 52)) & alive);
}

/* 2^x for x < 127, to a relative 2e-7; it stops falling at 2^-125. A least-squares fit. */
INLINE vf exp2_f(vf x) {
    const float rounder = 12582912.0f; /* 1.5 * 2^23 */
    x = max_f(x, splat_f(-125));
    vf shifted = x + rounder, rest = x - (shifted - rounder);
    vf sum = fma_f(rest, splat_f(1.326701881e-03f), splat_f(9.675507530e-03f));
    sum = fma_f(fma_f(sum, rest, splat_f(5.550742907e-02f)), rest, splat_f(2.402212088e-01f));
    sum = fma_f(fma_f(sum, rest, splat_f(6.931469487e-01f)), rest, splat_f(1.000000071e+00f));
    return from_bits_f(bits_f(sum) + (bits_f(shifted) << 23));
}

/* ln x for x = m 2^e, with m within a factor of root 2 of 1, is e ln 2 + 2 artanh s, where
 * s = (m - 1) / (m + 1). The artanh is a least-squares fit, good to 1e-7. */
INLINE vf log_reduce(vf x, vi *e) {
    const uint32_t root_half = 0x3f3504f3;
    vu u = bits_f(x) - root_half;
    vf m = from_bits_f((u & 0x7fffff) + root_half);
    *e = (vi)u >> 23;
    return (m - 1.0f) / (m + 1.0f);
}

INLINE vf twice_artanh(vf s) {
    vf s2 = s * s;
    return s * (2.000000836f + s2 * (0.666440893f + s2 * 0.415176465f));
}

INLINE vf log_f(vf x) {
    vi e;
    vf s = log_reduce(x, &e);
    return to_float(e) * 0.69314718f + twice_artanh(s);
}

/* The same in double precision, for x of at least 1, by the artanh's series. NaN unless x is finite. */
INLINE vd log_d(vd x) {
    static const double series[] = {2. / 19, 2. / 17, 2. / 15, 2. / 13, 2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3, 2};
    const uint64_t root_half = 0x3fe6a09e667f3bcd, two_to_52 = 0x4330000000000000;
    vq u = bits_d(x) - root_half;
    vd m = from_bits_d((u & 0xfffffffffffff) + root_half), s = (m - 1.0) / (m + 1.0);
    vd e = from_bits_d(u >> 52 | two_to_52) - 4503599627370496.0;
    return e * 0.6931471805599453 + s * polynomial(s * s, series, 10) + x * 0.0;
}
