/* Small mended surfaces with the features that operations and remeshing must cope with. */
#pragma once

#include "mesh/surface/surface.h"
#include "tests/support/random.h"

typedef Vec3 ShapeAt(double u, double v);

/* A grid over the unit square of UVs. A closed direction shares its first and last positions. */
Surface specimen_grid(int columns, int rows, bool closed_u, bool closed_v, ShapeAt *shape);

/* The unit square in the plane z = 0, with its positions as UVs, numbered row by row. */
Surface specimen_sheet(int cells);

/* That sheet, for a multiple of 6 cells, with: a seam along x = 1/2 whose right side has u moved
 * by 1; a seam along y = 1/2 from x = 0 to a tip at x = 1/3; a square hole of side 1/6; a face
 * that touches it at one corner; and threads, two of which meet at a position in no face. */
Surface specimen_patchwork(int cells);

/* Radius 1/4 and height 1, open at both ends, with a seam. */
Surface specimen_tube(int around, int along);
/* Radii 1 and 0.4, with two seams that cross. */
Surface specimen_torus(int around, int across);

/* One of those two, with bumps of any steepness on cells of any aspect. */
Surface specimen_rough(Random *random);

/* These have no UVs. */
Surface specimen_cube(void);
Surface specimen_tetrahedron(void);
/* A fan of radius 1. */
Surface specimen_disc(int sides);

Surface specimen_of(const Vec3 *positions, int position_count, const Triangle *faces,
                    int face_count);
