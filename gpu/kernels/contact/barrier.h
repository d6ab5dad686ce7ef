/* The force between two things that touch: a barrier along the normal, and Coulomb friction.
 *
 * Newton's iterates may pass through things, where a barrier has no value. So each pair keeps an
 * estimate of its force, and is linearised where the law gives that force, as in a primal-dual
 * interior-point method. Where the estimate and the separation agree, the law holds exactly. */
#pragma once

#include "gpu/kernels/contact/layout.h"
#include "gpu/kernels/nodes/tiles.h"

/* The share of the gap at which the push is infinite. It keeps pairs well clear of the floor at
 * which the continuous test stops them. */
#define BARRIER_LIMIT 0.3f

/* A pair that starts nearer has its limit at this share of its distance. So standing still is
 * always possible at a finite force, however cloth is wedged. */
#define FASTEST_CLOSING 0.75f

/* The share of the gap by which the barrier may part a pair in one step. Without this, cloth that
 * starts too close, or is let go after a squeeze, would be thrown off. */
#define FASTEST_PARTING 0.25f

/* Times the stiffest that a pair may be, times the gap: more than cloth can bear. Only a pair that
 * is being crushed reaches it, and its estimate would otherwise grow without end. */
#define HARDEST_PUSH 20.0f

/* Of the unit force: twice the cloth's weight. Up to this, a new pair's separation gives its force.
 */
#define LIGHT_LOAD 0.02f

/* About how many pairs act on a node that lies against a mesh. */
#define PAIRS_PER_NODE 4.0f

typedef struct Barrier {
    Lanes gap;    /* m: the separation at which it starts to push */
    Lanes travel; /* m: from there to where its push is infinite */
    Lanes unit_force;
} Barrier;

typedef struct Multiplier {
    Lanes push;
    Lanes3 traction;
} Multiplier;

INLINE Multiplier multiplier_load(GLOBAL const float *tile, int field)
{
    Multiplier loaded = {tile_load(tile, field), tile_load3(tile, field + 1)};
    return loaded;
}

INLINE Lanes length_of(Lanes3 a)
{
    return lanes_sqrt(lanes3_dot(a, a));
}

INLINE Lanes3 across_normal(Lanes3 a, Lanes3 normal)
{
    return lanes3_add_scaled(a, normal, -lanes3_dot(a, normal));
}

INLINE Lanes kept_where(LaneMask mask, Lanes value)
{
    return lanes_select(mask, value, lanes_splat(0.0f));
}

INLINE Lanes3 kept3_where(LaneMask mask, Lanes3 value)
{
    return lanes3_select(mask, value, lanes3_zero());
}

INLINE Barrier barrier_of(GLOBAL const float *pair)
{
    Lanes gap = tile_load(pair, PAIR_GAP);
    Lanes start = tile_load(pair, PAIR_START);
    Lanes reach = lanes_min(gap, start + FASTEST_PARTING * gap);
    Barrier barrier = {reach, reach - lanes_min(BARRIER_LIMIT * gap, FASTEST_CLOSING * start),
                       tile_load(pair, PAIR_UNIT_FORCE)};
    return barrier;
}

INLINE Lanes barrier_push(Barrier barrier, Lanes separation)
{
    Lanes used = at_least(barrier.gap - separation, 0.0f);
    Lanes left = barrier.travel - used;
    Lanes root = used / left;
    return lanes_select(lanes_greater(left, lanes_splat(0.0f)), barrier.unit_force * root * root,
                        lanes_splat(INFINITY));
}

/* How much of what a first guess has opened a carried pair ignores: all, if its load alone would
 * close that again. */
INLINE Lanes held_opening(GLOBAL const float *pair, Barrier barrier)
{
    Lanes start = tile_load(pair, PAIR_START);
    Lanes old = tile_load(pair, PAIR_MULTIPLIER);
    Lanes load =
        lanes_select(lanes_less(old, lanes_splat(0.0f)), barrier_push(barrier, start), old);
    Lanes opening = at_least(tile_load(pair, PAIR_DISTANCE) - start, 0.0f);
    return kept_where(lanes_greater(load * tile_load(pair, PAIR_MOBILITY), opening), opening);
}

/* A pair with no history bears what it did at the start. One that has just met bears what would
 * stop it, and is taken to be sliding if its friction is too weak to stop that within the step. */
INLINE Multiplier first_multiplier(GLOBAL const float *pair, Barrier barrier, Lanes distance,
                                   Lanes3 slide)
{
    Lanes mobility = tile_load(pair, PAIR_MOBILITY);
    Lanes resting = barrier_push(
        barrier, lanes_max(tile_load(pair, PAIR_START), barrier.gap - 0.75f * barrier.travel));
    Lanes stopping =
        lanes_max((barrier.gap - distance) / mobility, LIGHT_LOAD * barrier.unit_force);
    Lanes push = lanes_max(resting, lanes_min(stopping, barrier_push(barrier, distance)));
    Lanes length = length_of(slide);
    LaneMask slides =
        lanes_greater(length, PAIRS_PER_NODE * tile_load(pair, PAIR_FRICTION) * push * mobility);
    Multiplier first = {push, kept3_where(slides, lanes3_scale(slide, 1.0f / length))};
    return first;
}

INLINE Multiplier starting_multiplier(GLOBAL const float *pair, Barrier barrier, Lanes distance,
                                      Lanes3 slide)
{
    Multiplier old = multiplier_load(pair, PAIR_MULTIPLIER);
    Multiplier first = first_multiplier(pair, barrier, distance, slide);
    LaneMask is_known = lanes_greater(old.push, lanes_splat(0.0f));
    Lanes hardest = HARDEST_PUSH * tile_load(pair, PAIR_STIFFEST) * tile_load(pair, PAIR_GAP);
    Multiplier chosen = {lanes_min(lanes_select(is_known, old.push, first.push), hardest),
                         lanes3_select(is_known, old.traction, first.traction)};
    return chosen;
}

/* The parts of (a b^T + b a^T) / 2 on its diagonal, and off it. */
INLINE Lanes3 outer_diagonal(Lanes3 a, Lanes3 b)
{
    return lanes3(a.x * b.x, a.y * b.y, a.z * b.z);
}
INLINE Lanes3 outer_others(Lanes3 a, Lanes3 b)
{
    return lanes3_scale(lanes3(a.x * b.y + a.y * b.x, a.x * b.z + a.z * b.x, a.y * b.z + a.z * b.y),
                        lanes_splat(0.5f));
}

/* An augmented Lagrangian (Alart and Curnier 1991). A sliding pair's stiffness uses the old
 * traction as Chan, Golub and Mulet 1999 do: it is Newton's when the slide goes on as before, and
 * resists a slide that has turned or is new, so that friction never overshoots twice. */
INLINE void set_friction(GLOBAL const float *pair, Multiplier multiplier, Lanes3 slide,
                         float least_give, LaneMask pushes, GLOBAL float *constraint)
{
    Lanes3 normal = tile_load3(pair, PAIR_NORMAL);
    Lanes limit = kept_where(pushes, tile_load(pair, PAIR_FRICTION) * multiplier.push);
    Lanes give = lanes_max(limit / tile_load(pair, PAIR_STIFFEST), lanes_splat(least_give));
    Lanes3 traction = kept3_where(pushes, across_normal(multiplier.traction, normal));
    Lanes3 trial = kept3_where(pushes, lanes3_add_scaled(traction, slide, 1.0f / give));
    Lanes excess = at_least(length_of(trial), 1.0f);
    trial = lanes3_scale(trial, 1.0f / excess);
    LaneMask slides = lanes_greater(excess, lanes_splat(1.0f));
    Lanes3 ahead = kept3_where(slides, traction);
    Lanes3 diagonal = lanes3_add(outer_diagonal(normal, normal), outer_diagonal(ahead, trial));
    Lanes3 others = lanes3_add(outer_others(normal, normal), outer_others(ahead, trial));
    Lanes stiffness = limit / (give * excess);
    tile_store3(constraint, CONSTRAINT_DRAG, lanes3_scale(trial, limit));
    tile_store3(constraint, CONSTRAINT_DRAG_STIFFNESS,
                lanes3_scale(lanes3_sub(lanes3_splat(1.0f, 1.0f, 1.0f), diagonal), stiffness));
    tile_store3(constraint, CONSTRAINT_DRAG_STIFFNESS + 3, lanes3_scale(others, -stiffness));
    tile_store(constraint, CONSTRAINT_DRAG_LIMIT, limit);
    tile_store(constraint, CONSTRAINT_SLIDES, kept_where(slides, lanes_splat(1.0f)));
}

/* `least_give`, in m, is how far a stuck pair slips before its traction is known. */
INLINE void constraint_set(GLOBAL const float *pair, bool is_carried, float least_give,
                           GLOBAL float *constraint)
{
    Barrier barrier = barrier_of(pair);
    Lanes3 normal = tile_load3(pair, PAIR_NORMAL);
    Lanes3 slide = across_normal(tile_load3(pair, PAIR_SLIDE), normal);
    Lanes opening = is_carried ? held_opening(pair, barrier) : lanes_splat(0.0f);
    Lanes distance = tile_load(pair, PAIR_DISTANCE) - opening;
    Multiplier multiplier = starting_multiplier(pair, barrier, distance, slide);

    Lanes push = lanes_min(multiplier.push, barrier_push(barrier, distance));
    Lanes root = lanes_sqrt(push / barrier.unit_force);
    Lanes secant = barrier.unit_force * root * (1.0f + root) / barrier.travel;
    /* Below twice the secant, it could push the pair out of touch, which would forget its force. */
    Lanes stiffness = lanes_max(
        lanes_min(2.0f * secant * (1.0f + root), tile_load(pair, PAIR_STIFFEST)), 2.0f * secant);
    Lanes too_deep = (barrier.gap - distance) - barrier.travel * root / (1.0f + root) - opening;
    LaneMask pushes = mask_and(lanes_greater(tile_load(pair, PAIR_MOBILITY), lanes_splat(0.0f)),
                               lanes_less(distance, barrier.gap));
    tile_store(constraint, CONSTRAINT_MULTIPLIER, kept_where(pushes, multiplier.push));
    tile_store3(constraint, CONSTRAINT_MULTIPLIER + 1, kept3_where(pushes, multiplier.traction));
    tile_store3(constraint, CONSTRAINT_NORMAL, normal);
    tile_store(constraint, CONSTRAINT_PUSH, kept_where(pushes, push + stiffness * too_deep));
    tile_store(constraint, CONSTRAINT_STIFFNESS, kept_where(pushes, stiffness));
    tile_store(constraint, CONSTRAINT_UNIT_FORCE, barrier.unit_force);
    set_friction(pair, multiplier, slide, least_give, pushes, constraint);
}

/* Takes the multiplier `step_size` of the way to what the force predicts after a relative move. */
INLINE void constraint_follow(Lanes3 move, float step_size, GLOBAL float *constraint)
{
    Multiplier old = multiplier_load(constraint, CONSTRAINT_MULTIPLIER);
    Lanes push = tile_load(constraint, CONSTRAINT_PUSH) -
                 tile_load(constraint, CONSTRAINT_STIFFNESS) *
                     lanes3_dot(tile_load3(constraint, CONSTRAINT_NORMAL), move);
    RowSymmetric stiffness = row_symmetric_load(constraint, CONSTRAINT_DRAG_STIFFNESS * BIN_ROWS);
    Lanes3 drag = lanes3_add(tile_load3(constraint, CONSTRAINT_DRAG),
                             row_block_apply(row_symmetric_whole(stiffness), move));
    Lanes limit = tile_load(constraint, CONSTRAINT_DRAG_LIMIT);
    Lanes3 change = lanes3_sub(lanes3_scale(drag, 1.0f / limit), old.traction);
    Lanes3 traction = kept3_where(lanes_greater(limit, lanes_splat(TINY)),
                                  lanes3_add_scaled(old.traction, change, lanes_splat(step_size)));
    tile_store(constraint, CONSTRAINT_MULTIPLIER,
               at_least(old.push + step_size * (push - old.push), 0.0f));
    tile_store3(constraint, CONSTRAINT_MULTIPLIER + 1,
                lanes3_scale(traction, 1.0f / at_least(length_of(traction), 1.0f)));
}
