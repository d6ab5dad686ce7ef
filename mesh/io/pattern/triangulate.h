/* Fills a panel's outline with triangles. */
#pragma once

#include "mesh/surface/surface.h"

/* A zeroed Flat is empty. */
typedef struct Flat {
    Vec2Array points;     /* the outline, either way round, and then the points inside it */
    TriangleArray faces;  /* anticlockwise */
    SegmentArray threads; /* that sew the outline to itself; no edge inside may lie along one */
} Flat;

/* Positive if it runs anticlockwise. */
double outline_area(const Vec2 *points, int count);

/* Replaces the faces, given only the outline. Refuses one that crosses or touches itself, and gives
 * the place in metres. */
Status flat_triangulate(Flat *flat, Error *error);

/* Flips the faces into the constrained Delaunay triangulation. Then adds points inside until faces
 * are well shaped and their edges are near `spacing` at most, as far as that can be without
 * splitting the outline. */
Status flat_refine(Flat *flat, double spacing);

/* Whether each has its ends on either side of the other; and if so, where. */
bool segments_cross(const Vec2 a[2], const Vec2 b[2], Vec2 *place);
