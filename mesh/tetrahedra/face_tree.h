/* Finds the nearest point of a surface, and where a segment meets it. */
#pragma once

#include "mesh/surface/surface.h"
#include "spatial/box_tree.h"

typedef struct FaceTree {
    const Surface *surface; /* borrowed; it has a face, and must not move */
    BoxTree tree;
} FaceTree;

typedef struct SurfacePoint {
    int face;
    double weights[3];
    Vec3 position;
} SurfacePoint;

static inline void surface_face_corners(const Surface *surface, int face, Vec3 corners[3])
{
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = surface->positions.items[surface->faces.items[face].corners[corner]];
    }
}

/* Along the normal, with twice the area as its length. */
static inline Vec3 surface_face_cross(const Surface *surface, int face)
{
    Vec3 corners[3];
    surface_face_corners(surface, face, corners);
    return triangle_cross(corners[0], corners[1], corners[2]);
}

/* The fraction of the way at which a segment meets a face; over 1 if it does not. */
double surface_face_hit(const Surface *surface, int face, Vec3 start, Vec3 end);

Status face_tree_build(FaceTree *faces, const Surface *surface);
void face_tree_free(FaceTree *faces);

/* False if nothing is nearer than `reach`. */
bool face_tree_nearest(const FaceTree *faces, Vec3 point, double reach, SurfacePoint *nearest);

/* The least fraction of the way, above `after`, at which a face is met; over 1 if none is. */
double face_tree_first_hit(const FaceTree *faces, Vec3 start, Vec3 end, double after);
