/* Where the input's positions lie on a remeshed mesh, so that results map back to its topology. */
#pragma once

#include "remesh/reference/reference.h"

typedef struct MeshPoint {
    FaceHandle face;
    double weights[3]; /* of that Face's Verts */
} MeshPoint;

typedef ARRAY(MeshPoint) MeshPointArray;

/* Replaces `points` with one for each position of the reference's surface: the nearest point of
 * the mesh at rest, on the position's own layer and side of any cut. A position that is still a
 * Node gets exactly that Node. The Face is unset for a position that is in no face. */
Status locate_input_positions(const Reference *reference, const Mesh *mesh, MeshPointArray *points);
