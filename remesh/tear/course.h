/* Where a cut leaves a Node, and an Edge to carry it. For this folder only. */
#pragma once

#include "remesh/remesher.h"

/* A Node's fan laid flat. Angles are at rest, from its first Edge. */
typedef struct Dial {
    Wedge fan;
    double angles[WEDGE_LIMIT + 1]; /* at which each Face begins, and the last one ends */
} Dial;

/* The fan that a Face of the Node is in. A closed one begins with that Face. */
bool dial_of(const Mesh *mesh, NodeHandle node, FaceHandle face, Dial *dial);

/* The Node's fan, from the Face that begins at the Edge to `far` if it is closed. */
bool dial_from(const Mesh *mesh, NodeHandle node, NodeHandle far, Dial *dial);

static inline double dial_span(const Dial *dial)
{
    return dial->angles[dial->fan.count];
}

/* The angle at which the plane across `pull` leaves the Node, kept from turning back on a tear or
 * grazing a boundary. False if there is none. */
bool course_across(const Mesh *mesh, const Dial *dial, Vec3 pull, double *angle);

/* Gives the Node an inner Edge at about that angle, and gives its far end, or else an unset handle.
 * The dial is out of date afterwards. */
Status course_lay_edge(Remesher *remesher, Dial *dial, double angle, NodeHandle *far);
