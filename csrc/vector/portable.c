/* The loops for any processor, and the choice among instruction sets. */
#include "loops.h"

#ifndef VECTOR_BYTES /* set from outside to try another width on any processor */
#define VECTOR_BYTES 16
#ifdef L2BENCH_X86
#include <emmintrin.h>
#define X86(name) _mm_##name
#define X86_AT_MOST(type, a, b) _mm_movemask_##type(_mm_cmple_##type(a, b))
#endif
#endif
#define LOOPS portable_loops
#include "all_loops.h"

const Loops *supported_loops(int level) {
#ifdef L2BENCH_X86
    int avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (level == 1 && avx2) return &avx2_loops;
    if (level == 2 && avx2 && __builtin_cpu_supports("avx512f")) return &avx512_loops;
#endif
    return level == 0 ? &portable_loops : NULL;
}
