/* Finds what is wrong with a Surface, and changes nothing. */
#pragma once

#include "base/sort.h"
#include "mesh/surface/surface.h"

/* A side is 3 * face + k, and runs from the face's corner k to the next. */
static inline int side_corner(const TriangleArray *faces, int side, int step)
{
    return faces->items[side / 3].corners[(side % 3 + step) % 3];
}

/* Every side, keyed by its edge and sorted: a run is all the faces on one edge. */
Status sort_sides(const Surface *surface, KeyedArray *sides);

typedef enum FaceShape {
    FACE_SOUND,
    FACE_NEEDLE, /* next to no area, because its shortest side has next to no length */
    FACE_CAP,    /* next to no area, because a corner lies on its longest side */
} FaceShape;

typedef struct FaceMeasure {
    FaceShape shape;
    int shortest; /* k of that side */
    int longest;
    double longest_length;
} FaceMeasure;

FaceMeasure measure_face(const Surface *surface, int face);

/* Each sets one flag for each position, face or thread. Of equal ones, the first is not flagged. */
Status flag_used_corners(const TriangleArray *faces, int count, ByteArray *used);
Status flag_duplicate_faces(const Surface *surface, ByteArray *duplicate);
Status flag_useless_threads(const Surface *surface, ByteArray *useless);
