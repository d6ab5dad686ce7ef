/* One even mesh for all of an object's frames: its input is remeshed once, and each vertex then
 * follows its own point of the material. */
#pragma once

#include "base/cancel.h"
#include "scene/export/shape.h"

/* About how many faces an object would get. `edge` is the longest, in m. */
Status even_mesh_estimate_faces(const Scene *scene, int object, double edge, double *faces);

/* Gives an empty `shape` its faces, UVs and threads. */
Status even_mesh_make(Shape *shape, const Scene *scene, int object, double edge, Cancel cancel,
                      Error *error);

/* Gives that shape a frame's positions and velocities. */
Status even_mesh_move(Shape *shape, const Scene *scene, const State *state, int object);
