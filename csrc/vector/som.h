/* One step of a Kohonen map with a Gaussian neighbourhood. */
#pragma once
#include "loops.h"
#include "simd.h"

INLINE ptrdiff_t nearest_node(const Map *m, ptrdiff_t cues, const double *token) {
    const ptrdiff_t stride = m->stride;
    const double *planes = m->planes;
    double *distances = m->scratch;
    vd least[2] = {splat_d(INFINITY), splat_d(INFINITY)};
    for (ptrdiff_t first = 0; first < stride; first += 2 * DOUBLES)
        for (int j = 0; j < 2; j++) {
            vd sum = splat_d(0);
            for (ptrdiff_t cue = 0; cue < cues; cue++) {
                vd gap = load_d(planes + cue * stride + first + j * DOUBLES) - token[cue];
                sum = fma_d(gap, gap, sum);
            }
            store_d(distances + first + j * DOUBLES, sum);
            least[j] = min_d(least[j], sum);
        }
    const vd bar = splat_d(-greatest_lane(-min_d(least[0], least[1])));
    ptrdiff_t winner = 0;
    for (ptrdiff_t first = stride - WIDEST; first >= 0; first -= WIDEST) {
        uint64_t found = 0;
        for (int i = 0; i < WIDEST; i += DOUBLES) found |= at_most_d(load_d(distances + first + i), bar) << i;
        const ptrdiff_t here = first + lowest_bit(found | (uint64_t)1 << WIDEST);
        winner ^= (winner ^ here) & -(ptrdiff_t)(found != 0);
    }
    return winner;
}

static ptrdiff_t map_winner(const Map *m, const double *token) {
    switch (m->cues) {
    case 1: return nearest_node(m, 1, token);
    case 2: return nearest_node(m, 2, token);
    case 3: return nearest_node(m, 3, token);
    default: return nearest_node(m, m->cues, token);
    }
}

/* The neighbourhood is a product of one Gaussian down the rows and one along the columns. Its
 * line is made first, so that it does not have to wait for the winner. */
static void map_step(const Map *map, const double *token, double radius, double rate) {
    static const double ramp[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const Map m = *map;
    const ptrdiff_t nodes = m.rows * m.columns, side = m.rows > m.columns ? m.rows : m.columns;
    double *line = m.scratch + m.stride, *pull = line + 3 * m.stride;
    for (ptrdiff_t i = 0; i < 2 * side; i += DOUBLES) {
        vd gap = load_d(ramp) + (double)(i - side);
        store_d(line + i, exp_d(gap * gap * (-0.5 / (radius * radius))));
    }
    const int32_t winner = (int32_t)map_winner(map, token), columns = (int32_t)m.columns;
    const double *down = line + side - winner / columns, *along = line + side - winner % columns;
    for (ptrdiff_t row = 0; row < m.rows; row++)
        for (ptrdiff_t i = 0; i < m.columns; i += DOUBLES)
            store_d(pull + row * m.columns + i, load_d(along + i) * (down[row] * rate));
    store_d(pull + nodes, splat_d(0));
    for (ptrdiff_t cue = 0; cue < m.cues; cue++) {
        double *plane = m.planes + cue * m.stride;
        const vd value = splat_d(token[cue]);
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < nodes; i += DOUBLES) {
            vd node = load_d(plane + i);
            store_d(plane + i, fma_d(load_d(pull + i), value - node, node));
        }
    }
}
