/* Where a cut leaves a Node, and an Edge to carry it. For this folder only. */
#pragma once

#include "remesh/flat_fan.h"
#include "remesh/remesher.h"

/* The angle at which the plane across `pull` leaves the Node, kept from turning back on a tear or
 * grazing a boundary. False if there is none. */
bool crack_angle(const Mesh *mesh, const FlatFan *flat, Vec3 pull, double *angle);

/* Gives the Node an inner Edge at about that angle, and gives its far end, or else an unset handle.
 * The fan is out of date afterwards. */
Status crack_lay_edge(Remesher *remesher, FlatFan *flat, double angle, NodeHandle *far);
