/* A triangle's bending (Grinspun, Gingold, Reisman and Zorin 2006). Each side tilts by its share of
 * the edge's angle from rest, plus the edge's free angle. A Lanes3 here has one value a side.
 *
 * The Hessian keeps the products of the angles' gradients, with a face's three sides uncoupled and
 * each as stiff as their bound. So a Newton step never overshoots, and rows have 13 blocks, not 19.
 */
#pragma once

#include "gpu/kernels/cloth/stencil.h"
#include "gpu/kernels/solver/dyads.h"

#define HALF_TURN 3.14159265f

/* A face squashed thinner than this, over its side's length, bends as if it were this thin. */
#define THINNEST_FACE 1e-4f

/* atan2, as exact as a float. */
INLINE Lanes angle_of(Lanes cosine, Lanes sine)
{
    Lanes run = lanes_abs(cosine);
    Lanes rise = lanes_abs(sine);
    Lanes ratio = lanes_min(run, rise) / at_least(lanes_max(run, rise), TINY);
    /* The tangent of half the angle is under 0.42, where eight terms of the series are enough. */
    Lanes tangent = ratio / (1.0f + lanes_sqrt(1.0f + ratio * ratio));
    Lanes squared = tangent * tangent;
    Lanes series = 1.0f / 13.0f - squared * (1.0f / 15.0f);
    UNROLLED
    for (int power = 11; power > 0; power -= 2) {
        series = 1.0f / (float)power - squared * series;
    }
    Lanes zero = lanes_splat(0.0f);
    Lanes angle = 2.0f * tangent * series;
    angle = lanes_select(lanes_greater(rise, run), HALF_TURN * 0.5f - angle, angle);
    angle = lanes_select(lanes_less(cosine, zero), HALF_TURN - angle, angle);
    return lanes_select(lanes_less(sine, zero), -angle, angle);
}

/* A side with the two faces at it, as vectors from the side's start. */
typedef struct Hinge {
    Lanes3 along, to_corner, to_wing;
    Lanes3 own_cross, wing_cross; /* along each face's normal, twice its area long */
    Lanes length;
} Hinge;

INLINE Hinge hinge_of(const Stencil *stencil, int side)
{
    Hinge hinge;
    hinge.along = lanes3_sub(stencil->at[(side + 1) % 3], stencil->at[side]);
    hinge.to_corner = lanes3_sub(stencil->at[(side + 2) % 3], stencil->at[side]);
    hinge.to_wing = lanes3_sub(stencil->at[STENCIL_WINGS + side], stencil->at[side]);
    hinge.own_cross = lanes3_cross(stencil->at[1], stencil->at[2]);
    hinge.wing_cross = lanes3_cross(hinge.to_wing, hinge.along);
    hinge.length = lanes_sqrt(at_least(lanes3_dot(hinge.along, hinge.along), TINY));
    return hinge;
}

/* The cosine and sine of an angle, times any one length. */
typedef struct Heading {
    Lanes cosine, sine;
} Heading;

INLINE Heading heading_of(Hinge hinge)
{
    Heading heading = {lanes3_dot(hinge.own_cross, hinge.wing_cross) * hinge.length,
                       lanes3_dot(lanes3_cross(hinge.own_cross, hinge.wing_cross), hinge.along)};
    return heading;
}

/* Within half a turn of zero, and exact near it. */
INLINE Lanes angle_between(Heading from, Heading to)
{
    return angle_of(to.cosine * from.cosine + to.sine * from.sine,
                    to.sine * from.cosine - to.cosine * from.sine);
}

INLINE void bending_start(GLOBAL const float *bending, const Stencil *stencil, GLOBAL float *start)
{
    UNROLLED
    for (int side = 0; side < 3; side++) {
        Heading rest = {tile_load(bending, BENDING_REST_COSINE + side),
                        tile_load(bending, BENDING_REST_SINE + side)};
        Heading now = heading_of(hinge_of(stencil, side));
        Lanes scale = 1.0f / at_least(lanes_abs(now.cosine) + lanes_abs(now.sine), TINY);
        tile_store(start, START_ANGLES + side, angle_between(rest, now));
        tile_store(start, START_COSINES + side, now.cosine * scale);
        tile_store(start, START_SINES + side, now.sine * scale);
    }
}

INLINE Lanes side_turn(GLOBAL const float *start, const Stencil *stencil, int side)
{
    Heading before = {tile_load(start, START_COSINES + side), tile_load(start, START_SINES + side)};
    return angle_between(before, heading_of(hinge_of(stencil, side)));
}

/* How far each edge has turned in the step. An iterate that folds it past shut is still seen to. */
INLINE Lanes3 step_turns(GLOBAL const float *start, const Stencil *stencil)
{
    return lanes3(side_turn(start, stencil, 0), side_turn(start, stencil, 1),
                  side_turn(start, stencil, 2));
}

INLINE Lanes3 damped_angles(GLOBAL const float *start, Lanes3 turns, Lanes viscosity)
{
    return lanes3_add_scaled(tile_load3(start, START_ANGLES), turns, 1.0f + viscosity);
}

/* The change of |value|^3 / 3, without subtracting the two. */
INLINE Lanes cubic_change(Lanes before, Lanes change)
{
    Lanes after = before + change;
    Lanes zero = lanes_splat(0.0f);
    Lanes growth = lanes_select(lanes_greater(before * after, zero),
                                lanes_select(lanes_greater(before, zero), change, -change),
                                lanes_abs(after) - lanes_abs(before));
    return growth * (after * after + lanes_abs(after * before) + before * before) * (1.0f / 3.0f);
}

/* This face's half of the change in its edges' ripple damping terms, but for the rate squared. */
INLINE Lanes ripple_damping_change(GLOBAL const float *bending, Lanes3 before, Lanes3 change)
{
    Lanes3 cubes = lanes3(cubic_change(before.x, change.x), cubic_change(before.y, change.y),
                          cubic_change(before.z, change.z));
    return lanes3_dot(tile_load3(bending, BENDING_RIPPLE), cubes) * 0.5f;
}

INLINE Lanes3 times_each(Lanes3 a, Lanes3 b)
{
    return lanes3(a.x * b.x, a.y * b.y, a.z * b.z);
}

INLINE Lanes3 tilts_of(GLOBAL const float *bending, Lanes3 angles)
{
    return times_each(tile_load3(bending, BENDING_SHARE), angles);
}

INLINE Lanes3 moments_of(GLOBAL const float *bending, Lanes3 tilts)
{
    Lanes3 own = tile_load3(bending, BENDING_OWN);
    Lanes3 next = tile_load3(bending, BENDING_NEXT);
    return lanes3(own.x * tilts.x + next.x * tilts.y + next.z * tilts.z,
                  own.y * tilts.y + next.y * tilts.z + next.x * tilts.x,
                  own.z * tilts.z + next.z * tilts.x + next.y * tilts.y);
}

/* The derivative of a hinge's angle by each of its four nodes (Bridson, Marino and Fedkiw 2003). */
typedef struct HingeGradient {
    Lanes3 start, end, corner, wing;
} HingeGradient;

/* A face's far corner has this times `face_cross`. */
INLINE Lanes tip_scale(Lanes3 face_cross, Lanes length)
{
    Lanes least = length * length * THINNEST_FACE;
    Lanes squared = lanes_max(least * least, lanes3_dot(face_cross, face_cross));
    return -length / at_least(squared, TINY);
}

INLINE HingeGradient hinge_gradient(Hinge hinge, Lanes3 corner, Lanes3 wing)
{
    HingeGradient gradient;
    gradient.corner = corner;
    gradient.wing = wing;
    Lanes scale = -1.0f / (hinge.length * hinge.length);
    gradient.end = lanes3_add_scaled(
        lanes3_scale(gradient.corner, lanes3_dot(hinge.to_corner, hinge.along) * scale),
        gradient.wing, lanes3_dot(hinge.to_wing, hinge.along) * scale);
    gradient.start = lanes3_sub(
        lanes3_zero(), lanes3_add(lanes3_add(gradient.corner, gradient.wing), gradient.end));
    return gradient;
}

/* Adds the part of each hinge's force and Hessian that is on this face's corners (the two faces
 * halve what is on the edge itself), and sets the dyads that couple a corner to the wing opposite
 * it. `moments` are each edge's whole: both faces' by their shares. The two must have
 * the same `viscosities` for it. */
INLINE void bending_linearise(GLOBAL const float *bending, const Lanes *moments,
                              GLOBAL const float *turns, const Stencil *stencil,
                              const Lanes *viscosities, float rate, Stencil *forces,
                              RowBlock *blocks, Quads *dyads)
{
    UNROLLED
    for (int side = 0; side < 3; side++) {
        int next = (side + 1) % 3;
        int far = (side + 2) % 3;
        Hinge hinge = hinge_of(stencil, side);
        Lanes own_scale = tip_scale(hinge.own_cross, hinge.length);
        Lanes wing_scale = tip_scale(hinge.wing_cross, hinge.length);
        HingeGradient gradient = hinge_gradient(hinge, lanes3_scale(hinge.own_cross, own_scale),
                                                lanes3_scale(hinge.wing_cross, wing_scale));
        Lanes turn = tile_load(turns, side);
        Lanes ripple_damping =
            tile_load(bending, BENDING_RIPPLE + side) * lanes_abs(turn) * (rate * rate);
        Lanes push = -moments[side] - ripple_damping * turn;
        forces->at[side] = lanes3_add_scaled(forces->at[side], gradient.start, 0.5f * push);
        forces->at[next] = lanes3_add_scaled(forces->at[next], gradient.end, 0.5f * push);
        forces->at[far] = lanes3_add_scaled(forces->at[far], gradient.corner, push);

        Lanes stiffness = tile_load(bending, BENDING_HINGE + side) * (1.0f + viscosities[side]) +
                          2.0f * ripple_damping;
        /* All of the Hessian is made from the dyad's rounded normals. So it is a square, unless the
         * hinge's other face rounds a part the other way, by 3e-5. */
        DyadFactor own = dyad_factor(hinge.own_cross);
        DyadFactor wing = dyad_factor(hinge.wing_cross);
        own.unit *= own_scale;
        wing.unit *= wing_scale;
        dyads[side] = dyad_of(stiffness, own, wing);
        gradient = hinge_gradient(hinge, lanes3_scale(own.whole, own.unit),
                                  lanes3_scale(wing.whole, wing.unit));
        Lanes3 corner = lanes3_scale(gradient.corner, stiffness);
        blocks[side] = row_block_add_outer(
            blocks[side], lanes3_scale(gradient.start, stiffness * 0.5f), gradient.end);
        blocks[next] = row_block_add_outer(blocks[next], gradient.end, corner);
        blocks[far] = row_block_add_outer(blocks[far], corner, gradient.start);
    }
}
