/* Faces of any number of corners, as an artist made them, and their split into triangles. */
#pragma once

#include "mesh/surface/surface.h"

enum {
    NO_UV = -1,
    MAX_POLYGON_CORNERS = 10000 /* splitting a concave one takes time as the square of this */
};

/* A zeroed Polygons is empty. */
typedef struct Polygons {
    IntArray sizes;      /* of each polygon: 3 or more */
    IntArray corners;    /* indices of positions, polygon after polygon */
    IntArray corner_uvs; /* one for each corner: an index of uvs, or NO_UV */
    Vec2Array uvs;       /* as given, repeats too */
} Polygons;

void polygons_free(Polygons *polygons);

/* Replaces the faces and UVs of `surface`, whose positions the polygons use. A polygon of n
 * corners gives n - 2 faces, in order: a fan from its first corner, unless that would invert one.
 * Equal UVs become one. If only some corners have a UV, the others get (0, 0). */
Status polygons_triangulate(const Polygons *polygons, Surface *surface);
