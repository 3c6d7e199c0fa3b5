#include "loops.h"
#ifdef L2BENCH_X86
#include <immintrin.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx2,fma"))), apply_to = function)
#else
#pragma GCC target("avx512f,avx2,fma")
#endif

#undef VECTOR_BYTES
#define VECTOR_BYTES 64
#define X86(name) _mm512_##name
#define X86_AT_MOST(type, a, b) _mm512_cmp_##type##_mask(a, b, _CMP_LE_OQ)
#define LOOPS avx512_loops
#include "all_loops.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
