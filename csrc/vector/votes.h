/* The nearest tokens found so far for one query, and their vote. Distances are squared. */
#pragma once
#include <stdlib.h>

#include "loops.h"
#include "simd.h"

/* Distances this close are tied: scaling the cues must not break the ties of a grid. */
#define TIED (1 + 1e-9)

typedef struct { double distance; int32_t token; } Neighbour;

typedef struct {
    Neighbour *found; /* holds every token seen within limit, and some beyond */
    ptrdiff_t count, capacity, prune_at;
    double limit, best[FEW];
} Shortlist;

INLINE double smaller(double a, double b) { return a < b ? a : b; }
INLINE double larger(double a, double b) { return a > b ? a : b; }

INLINE void restart(Shortlist *s, ptrdiff_t nearest) {
    s->count = 0, s->prune_at = nearest, s->limit = INFINITY;
    for (ptrdiff_t i = 0; i < FEW; i++) s->best[i] = INFINITY;
}

/* Makes room for 64 more tokens; 0 if memory ran out. */
INLINE int reserve(Shortlist *s) {
    if (s->count + 64 <= s->capacity) return 1;
    Neighbour *grown = realloc(s->found, (2 * s->capacity + 128) * sizeof *grown);
    if (!grown) return 0;
    s->found = grown, s->capacity = 2 * s->capacity + 128;
    return 1;
}

INLINE void drop_distant(Shortlist *s) {
    Neighbour *found = s->found;
    const double limit = s->limit;
    ptrdiff_t kept = 0;
    for (ptrdiff_t i = 0, count = s->count; i < count; i++) {
        const double distance = found[i].distance;
        found[kept].distance = distance, found[kept].token = found[i].token;
        kept += distance <= limit;
    }
    s->count = kept;
}

/* Moves the neighbours nearer than bound to the front, and counts them. */
INLINE ptrdiff_t partition(Neighbour *found, ptrdiff_t count, double bound, int inclusive) {
    ptrdiff_t front = 0;
    for (ptrdiff_t i = 0; i < count; i++) {
        Neighbour next = found[i];
        found[i] = found[front], found[front] = next;
        front += inclusive ? next.distance <= bound : next.distance < bound;
    }
    return front;
}

INLINE double weigh(const Neighbour *found, ptrdiff_t count, const double *weight) {
    if (!weight) return (double)count;
    double sum = 0;
    for (ptrdiff_t i = 0; i < count; i++) sum += weight[found[i].token];
    return sum;
}

/* The distance at which the given number of places is filled (quickselect). */
static double filled_at(Neighbour *found, ptrdiff_t count, const double *weight, double places) {
    for (;;) {
        double a = found[0].distance, b = found[count / 2].distance, c = found[count - 1].distance;
        double pivot = larger(smaller(a, b), smaller(larger(a, b), c));
        ptrdiff_t nearer = partition(found, count, pivot, 0);
        double taken = weigh(found, nearer, weight);
        if (nearer && taken * TIED >= places) {
            count = nearer;
            continue;
        }
        ptrdiff_t equal = partition(found + nearer, count - nearer, pivot, 1);
        taken += weigh(found + nearer, equal, weight);
        found += nearer + equal, count -= nearer + equal;
        if (!count || taken * TIED >= places) return pivot;
        places -= taken;
    }
}

static void prune(Shortlist *s, ptrdiff_t nearest) {
    s->limit = filled_at(s->found, s->count, NULL, (double)nearest) * TIED;
    drop_distant(s);
    s->prune_at = s->count + s->count / 2;
}

INLINE void keep_sorted(double *best, ptrdiff_t kept, double distance) {
    for (ptrdiff_t i = kept - 1; i > 0; i--) best[i] = smaller(best[i], larger(best[i - 1], distance));
    best[0] = smaller(best[0], distance);
}

/* Adds token first + i, at distances[i], for each bit i. */
INLINE void offer(Shortlist *s, ptrdiff_t nearest, const double *distances, ptrdiff_t first, uint64_t bits) {
    Neighbour *const start = s->found + s->count, *end = start;
    double best[4] = {s->best[0], s->best[1], s->best[2], s->best[3]}; /* stays in registers */
    for (; bits; bits &= bits - 1, end++) {
        int i = lowest_bit(bits);
        end->distance = distances[i], end->token = (int32_t)(first + i);
        if (nearest <= 4) keep_sorted(best, 4, distances[i]);
        else if (nearest <= FEW) keep_sorted(s->best, nearest, distances[i]);
    }
    s->count += end - start;
    if (nearest <= 4) memcpy(s->best, best, sizeof best);
    if (nearest <= FEW) s->limit = s->best[nearest - 1] * TIED;
    else if (s->count > s->prune_at) prune(s, nearest);
}

/* Writes each category's share of the vote. Tokens tied for the last place share it. */
INLINE void vote(Shortlist *s, const Memory *m, double *shares) {
    if (m->nearest > FEW && s->count > m->nearest) prune(s, m->nearest);
    else drop_distant(s);
    Neighbour *found = s->found;
    ptrdiff_t count = s->count, sure = count;
    double closest = INFINITY, tie_share = 1, total = 0;
    for (ptrdiff_t i = 0; i < count; i++) closest = smaller(closest, found[i].distance);
    const int by_distance = m->by_distance && closest > 0;
    if (m->by_distance && closest == 0) {
        sure = count = partition(found, count, 0, 1);
    } else if (weigh(found, count, m->weight) > m->k * TIED) {
        double last = filled_at(found, count, m->weight, m->k);
        count = partition(found, count, last * TIED, 1);
        sure = partition(found, count, last / TIED, 0);
        tie_share = (m->k - weigh(found, sure, m->weight)) / weigh(found + sure, count - sure, m->weight);
    }
    memset(shares, 0, m->categories * sizeof *shares);
    for (ptrdiff_t i = 0; i < count; i++) {
        double strength = m->weight[found[i].token] * (i < sure ? 1 : tie_share);
        if (by_distance) strength *= closest / found[i].distance;
        found[i].distance = strength;
        total += strength;
    }
    total = 1 / total;
    for (ptrdiff_t i = 0; i < count; i++) shares[m->category[found[i].token]] += found[i].distance * total;
}
