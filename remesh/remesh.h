/* Static and dynamic remeshing of a mesh over its reference surface. */
#pragma once

#include "base/warning.h"
#include "remesh/job.h"

Status remesher_create(Remesher **remesher);
void remesher_free(Remesher *remesher);

/* About how many faces a static remesh gives this area, in m^2. */
double remesh_even_faces(double area, double edge);

/* About how many faces the lengths ask for, where the mesh is at its coarsest. */
double remesh_least_faces(const Reference *reference, RemeshSettings settings);

/* Refuses settings that make no sense, or that need more faces than the limit. */
Status remesh_check_settings(const Reference *reference, RemeshSettings settings, Error *error);

/* The detail that asks for edges of this length, as far as the limits allow. */
double remesh_detail_for(RemeshSettings settings, double length);

/* The remesh before any motion. Static: to the edge length. Dynamic: to the shape's curvature,
 * until it settles. Nodes stay on the input. */
Status remesh_start(Remesher *remesher, const RemeshJob *job, Error *error);

/* After that: warns if the edges that are kept leave the mesh over `max_faces`. */
Status remesh_warn_over_budget(const RemeshJob *job, WarningArray *warnings);

/* One dynamic remesh of a moving mesh: sizes it from its shape and motion, then adapts to that.
 * Keeps the mean of each velocity, weighted by rest area. */
Status remesh_adapt(Remesher *remesher, const RemeshJob *job, Error *error);

/* Welds the threads that are shorter than `within`, in m, and a seam's last one if it is nearly so,
 * as far as the guard allows, in any mode. Keeps the means as remesh_adapt does. */
Status remesh_weld(Remesher *remesher, const RemeshJob *job, double within, Error *error);

/* Splits, collapses or flips one Edge of a mesh that has not moved, in any mode, unless that would
 * break the mesh or what it must keep. */
Status remesh_operate(Remesher *remesher, const RemeshJob *job, OperationKind kind, EdgeHandle edge,
                      bool *done, Error *error);
