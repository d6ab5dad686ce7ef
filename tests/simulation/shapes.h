/* Surfaces for tests to use as cloth and colliders. */
#pragma once

#include "mesh/surface/surface.h"

/* A grid of cells in the plane z = 0, from the origin, with its UVs in metres. */
Surface sheet_surface(Vec2 size, int columns, int rows);

/* Both are closed, about the origin, and face outwards. The ball is a sheet wrapped round, so its
 * seam is not joined and its poles have faces of no area, as in real colliders. */
Surface ball_surface(double radius, int rings);
Surface box_surface(Vec3 size);

/* Turns by Euler angles in degrees, then shifts. */
void surface_place(Surface *surface, Vec3 degrees, Vec3 shift);
