/* A triangle mesh as plain arrays: what files and hosts give, and what they get back. */
#pragma once

#include "base/array.h"

/* A sharper fold is a crease that the artist meant; a softer one is a sampled curve. */
static const double CREASE_DEGREES = 40;

typedef struct Triangle {
    int corners[3];
} Triangle;

typedef struct Segment {
    int ends[2];
} Segment;

typedef ARRAY(Triangle) TriangleArray;
typedef ARRAY(Segment) SegmentArray;

/* A zeroed Surface is empty. */
typedef struct Surface {
    Vec3Array positions;
    TriangleArray faces; /* indices of positions */
    Vec2Array uvs;
    TriangleArray face_uvs; /* indices of uvs, one for each face; empty without UVs */
    SegmentArray threads;   /* indices of positions */
} Surface;

void surface_free(Surface *surface);
Status surface_copy(Surface *copy, const Surface *surface);
double surface_area(const Surface *surface);

/* The index of a corner's UV; 0 for every corner without UVs. */
static inline int surface_uv_index(const Surface *surface, int face, int corner)
{
    return surface->face_uvs.count > 0 ? surface->face_uvs.items[face].corners[corner] : 0;
}
