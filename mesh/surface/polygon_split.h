/* Splits one polygon into triangles: as a fan, or else by clipping ears (Meisters 1975). */
#pragma once

#include "mesh/surface/surface.h"

/* A corner that is not clipped yet. */
typedef struct RingCorner {
    Vec2 point; /* in the polygon's plane, where it runs anticlockwise */
    int place;  /* in the polygon */
    bool is_ear;
} RingCorner;

/* A zeroed PolygonSplit is ready, and may be used again. */
typedef struct PolygonSplit {
    TriangleArray faces; /* the result, as places in the polygon, from 0 */
    ARRAY(RingCorner) ring;
} PolygonSplit;

/* Always gives size - 2 faces, for a polygon that is warped or crosses itself too. */
Status polygon_split(PolygonSplit *split, const Vec3 *positions, const int *corners, int size);
/* Adds the faces of a ring that the caller has filled. Where it can, each cut passes further than
 * `margin` from every other corner. */
Status polygon_clip_ears(PolygonSplit *split, double margin);
void polygon_split_free(PolygonSplit *split);
