/* The continuous test: how far a pair can move in straight lines before it comes too close. */
#pragma once

#include "spatial/closest.h"

/* Shares of a pair's gap. A move may bring it as close as the first. Once it is closer than twice
 * that, a move may halve its distance, but only down to the second; from there it may only part.
 * A pair under the third can therefore only have started so, and counts as crossed. */
#define FLOOR_SHARE 0.1
#define LEAST_SHARE 0.01
#define CROSSED_SHARE 0.005

/* The distance under which a move may not take a pair that starts at `distance`. */
double pair_floor(double gap, double distance);

/* The share to report for a pair that reaches its floor at `reached`, having been free at `free`.
 * It stops a little short, so that the shortened move is free whatever the rounding. */
double share_short_of(double free, double reached);

/* 1 if the pair stays over its floor all the way. Otherwise a share of the move that does, with
 * the closest points there in `stop`. May stop early, but never late. */
double pair_time_of_impact(PairKind kind, const Vec3 from[4], const Vec3 to[4], double gap,
                           Closest *stop);
