/* One edge of a panel, in the panel's plane, in metres. */
#pragma once

#include "base/math/vec.h"

enum {
    CURVE_STEPS = 128 /* as chords, they measure a half circle to 3 parts in 100,000 */
};

/* A cubic Bezier curve, unless it has a sweep. */
typedef struct Curve {
    Vec2 start, end;
    Vec2 controls[2];
    Vec2 centre;  /* of an arc */
    double sweep; /* of an arc, in radians anticlockwise */
} Curve;

Curve curve_straight(Vec2 start, Vec2 end);
Curve curve_quadratic(Vec2 start, Vec2 control, Vec2 end);
Curve curve_cubic(Vec2 start, Vec2 first, Vec2 second, Vec2 end);
/* A radius too short to span the ends gives a half circle, as in SVG. */
Curve curve_arc(Vec2 start, Vec2 end, double radius, bool is_large, bool is_anticlockwise);

/* Finds a curve's points by arc length. The curve must outlive it. */
typedef struct Tape {
    const Curve *curve;
    double length;
    double turn;                   /* of the tangent, both ways added, in radians */
    double marks[CURVE_STEPS + 1]; /* the length so far, at equal steps of the parameter */
} Tape;

void tape_measure(Tape *tape, const Curve *curve);
Vec2 tape_point(const Tape *tape, double fraction);

/* Of a polyline: the rising values of `marks`, one more than there are `steps`. Gives where it
 * reaches `share` of its last value, from 0 to 1. */
double marks_invert(const double *marks, int steps, double share);
