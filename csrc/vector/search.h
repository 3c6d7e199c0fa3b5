/* Exact nearest-neighbour search: a k-d tree for few cues, a filtered scan for many.
 * Both return 0 if memory ran out. */
#pragma once
#include "votes.h"

INLINE double box_distance(const double *box, const double *query, ptrdiff_t cues) {
    double sum = 0;
    for (ptrdiff_t cue = 0; cue < cues; cue++) {
        double gap = query[cue] - smaller(larger(query[cue], box[cue]), box[cues + cue]);
        sum += gap * gap;
    }
    return sum;
}

/* An upper bound on the distance of the nearest-th of count tokens, for nearest <= 4: each of
 * the lanes' smallest distances belongs to a different token. */
INLINE double first_limit(const double *distances, ptrdiff_t count, ptrdiff_t nearest) {
    double best[4] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (ptrdiff_t lane = 0; lane < 8; lane += DOUBLES) {
        vd least = splat_d(INFINITY);
        for (ptrdiff_t i = lane; i < count; i += 8) least = min_d(least, load_d(distances + i));
        for (int i = 0; i < DOUBLES; i++) keep_sorted(best, 4, LANE(least, i));
    }
    return best[nearest - 1] * TIED;
}

INLINE int scan_leaf(const Memory *m, ptrdiff_t cues, const Node *leaf, const double *query, Shortlist *s) {
    const ptrdiff_t stride = m->count + WIDEST;
    double distances[64];
    for (ptrdiff_t first = leaf->begin; first < leaf->end; first += 64) {
        const ptrdiff_t count = leaf->end - first < 64 ? leaf->end - first : 64;
        const double *columns = m->columns + first;
        vd limit = splat_d(s->limit);
        uint64_t within = 0;
        for (ptrdiff_t i = 0; i < count; i += 8)
            for (ptrdiff_t at = i; at < i + 8; at += DOUBLES) {
                vd sum = splat_d(0);
                for (ptrdiff_t cue = 0; cue < cues; cue++) {
                    vd gap = load_d(columns + cue * stride + at) - query[cue];
                    sum = fma_d(gap, gap, sum);
                }
                store_d(distances + at, sum);
                within |= at_most_d(sum, limit) << at;
            }
        if (!s->count && m->nearest <= 4) {
            limit = splat_d(first_limit(distances, count, m->nearest)), within = 0;
            for (ptrdiff_t i = 0; i < count; i += DOUBLES) within |= at_most_d(load_d(distances + i), limit) << i;
        }
        if (!reserve(s)) return 0;
        offer(s, m->nearest, distances, first, within & ~(uint64_t)0 >> (64 - count));
    }
    return 1;
}

/* Goes down to the query's side of each cut, and notes the other sides that are within limit. */
INLINE const Node *descend(const Node *nodes, ptrdiff_t at, const double *query, double limit,
                           int32_t *later, double *gaps, ptrdiff_t *waiting) {
    const Node *node = nodes + at;
    ptrdiff_t count = *waiting;
    while (node->cue >= 0) {
        const double gap = query[node->cue] - node->cut;
        if (gap < 0) { /* a branch, since neighbouring queries take the same one */
            later[count] = node->right, node++;
            NO_CONDITIONAL_MOVE;
        } else {
            later[count] = (int32_t)(node + 1 - nodes), node = nodes + node->right;
        }
        if (gaps) gaps[count++] = gap * gap;
        else count += gap * gap <= limit;
    }
    *waiting = count;
    return node;
}

INLINE int walk(const Memory *m, ptrdiff_t cues, const double *query, Shortlist *s) {
    int32_t path[MAX_DEPTH], later[MAX_DEPTH + 1];
    double gaps[MAX_DEPTH];
    ptrdiff_t depth = 0, waiting = 0;
    restart(s, m->nearest);
    if (!scan_leaf(m, cues, descend(m->nodes, 0, query, 0, path, gaps, &depth), query, s)) return 0;
    for (ptrdiff_t i = 0; i < depth; i++) later[waiting] = path[i], waiting += gaps[i] <= s->limit;
    while (waiting) {
        const ptrdiff_t at = later[--waiting];
        if (box_distance(m->boxes + at * 2 * cues, query, cues) > s->limit) continue;
        if (!scan_leaf(m, cues, descend(m->nodes, at, query, s->limit, later, NULL, &waiting), query, s))
            return 0;
    }
    return 1;
}

static int search_tree(const Memory *memory, const double *queries, const int64_t *order,
                       ptrdiff_t count, double *shares) {
    const Memory m = *memory;
    Shortlist s = {0};
    int ok = 1;
    for (ptrdiff_t i = 0; i < count && ok; i++) {
        const double *query = queries + order[i] * m.cues;
        if (i + 4 < count) {
            PREFETCH(queries + order[i + 4] * m.cues);
            PREFETCH(shares + order[i + 4] * m.categories);
            PREFETCH(shares + (order[i + 4] + 1) * m.categories - 1);
        }
        switch (m.cues) {
        case 1: ok = walk(&m, 1, query, &s); break;
        case 2: ok = walk(&m, 2, query, &s); break;
        case 3: ok = walk(&m, 3, query, &s); break;
        default: ok = walk(&m, m.cues, query, &s);
        }
        if (ok) vote(&s, &m, shares + order[i] * m.categories);
    }
    free(s.found);
    return ok;
}

/* Measures in double precision the tokens that passed the filter. */
static int confirm(const Memory *m, const double *query, ptrdiff_t first, uint64_t passed, Shortlist *s) {
    double distances[2 * FLOATS];
    if (m->count - first < 2 * FLOATS) passed &= ((uint64_t)1 << (m->count - first)) - 1;
    for (uint64_t bits = passed; bits; bits &= bits - 1) {
        const double *point = m->points + (first + lowest_bit(bits)) * m->cues;
        vd squares = splat_d(0);
        ptrdiff_t cue = 0;
        for (; cue + DOUBLES <= m->cues; cue += DOUBLES) {
            vd gap = load_d(point + cue) - load_d(query + cue);
            squares = fma_d(gap, gap, squares);
        }
        double sum = sum_lanes(squares);
        for (; cue < m->cues; cue++) sum += (point[cue] - query[cue]) * (point[cue] - query[cue]);
        distances[lowest_bit(bits)] = sum;
    }
    if (!reserve(s)) return 0;
    offer(s, m->nearest, distances, first, passed);
    return 1;
}

/* |q - x|^2 <= limit is q.x - |x|^2 / 2 >= (|q|^2 - limit) / 2: a matrix product, done in single
 * precision with both norms shrunk by the slack, so that no true neighbour is filtered out.
 * count is at most QUERY_BLOCK. */
static int search_panels(const Memory *m, const double *queries, ptrdiff_t count, double *shares) {
    enum { ROWS = 6 }; /* 6 x 2 sums, 2 loads and a splat fill AVX2's 16 registers */
    const ptrdiff_t cues = m->cues;
    Shortlist lists[QUERY_BLOCK] = {{0}};
    double norms[QUERY_BLOCK] = {0};
    float needed[QUERY_BLOCK], *packed = calloc(QUERY_BLOCK * cues, sizeof *packed);
    int ok = packed != NULL;
    for (ptrdiff_t q = 0; q < QUERY_BLOCK; q++) needed[q] = q < count ? -INFINITY : INFINITY;
    for (ptrdiff_t q = 0; q < count && ok; q++) {
        restart(lists + q, m->nearest);
        for (ptrdiff_t cue = 0; cue < cues; cue++) {
            double centred = queries[q * cues + cue] - m->centre[cue];
            packed[q / ROWS * ROWS * cues + cue * ROWS + q % ROWS] = (float)centred;
            norms[q] += centred * centred * (1 - m->slack);
        }
    }
    for (ptrdiff_t first = 0; first < m->count && ok; first += 2 * FLOATS) {
        const float *panel = m->panels + first / PANEL * PANEL * (cues + 1) + first % PANEL;
        for (ptrdiff_t q = 0; q < count; q += ROWS) {
            vf left[ROWS], right[ROWS];
            const float *x = panel, *values = packed + q * cues;
#pragma GCC unroll 6
            for (int r = 0; r < ROWS; r++)
                left[r] = load_f(x + cues * PANEL), right[r] = load_f(x + cues * PANEL + FLOATS);
            for (ptrdiff_t cue = 0; cue < cues; cue++, x += PANEL, values += ROWS) {
                vf a = load_f(x), b = load_f(x + FLOATS);
#pragma GCC unroll 6
                for (int r = 0; r < ROWS; r++) {
                    vf value = splat_f(values[r]);
                    left[r] = fma_f(a, value, left[r]), right[r] = fma_f(b, value, right[r]);
                }
            }
            uint64_t passed[ROWS], any = 0;
#pragma GCC unroll 6
            for (int r = 0; r < ROWS; r++) {
                vf bar = splat_f(needed[q + r]);
                any |= passed[r] = at_most_f(bar, left[r]) | at_most_f(bar, right[r]) << FLOATS;
            }
            for (int r = 0; any && r < ROWS; r++) {
                if (!passed[r]) continue;
                ok &= confirm(m, queries + (q + r) * cues, first, passed[r], lists + q + r);
                needed[q + r] = (float)((norms[q + r] - lists[q + r].limit * (1 + m->slack)) / 2 - 1e-30);
            }
        }
    }
    for (ptrdiff_t q = 0; q < count; q++) {
        if (ok) vote(lists + q, m, shares + q * m->categories);
        free(lists[q].found);
    }
    free(packed);
    return ok;
}
