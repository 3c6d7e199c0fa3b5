#include "loops.h"
#ifdef L2BENCH_X86
#include <immintrin.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC target("avx2,fma")
#endif

#undef VECTOR_BYTES
#define VECTOR_BYTES 32
#define X86(name) _mm256_##name
#define X86_AT_MOST(type, a, b) _mm256_movemask_##type(_mm256_cmp_##type(a, b, _CMP_LE_OQ))
#define LOOPS avx2_loops
#include "all_loops.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
