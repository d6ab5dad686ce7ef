/* Where a cut leaves a Node, and an Edge to carry it. For this folder only. */
#pragma once

#include "remesh/flat_fan.h"
#include "remesh/remesher.h"

/* The angle at which the plane across `pull` leaves the Node, kept from turning back on a tear or
 * grazing a boundary. False if there is none. */
bool course_across(const Mesh *mesh, const Dial *dial, Vec3 pull, double *angle);

/* Gives the Node an inner Edge at about that angle, and gives its far end, or else an unset handle.
 * The dial is out of date afterwards. */
Status course_lay_edge(Remesher *remesher, Dial *dial, double angle, NodeHandle *far);
