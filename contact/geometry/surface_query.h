/* Whether a point is inside an object's surface, and the surface's nearest point. Inside is by the
 * winding number (Jacobson, Kavan and Sorkine-Hornung 2013), which holds where a surface overlaps
 * itself or has small holes. Far patches count as dipoles (Barill et al. 2018). */
#pragma once

#include "contact/contact.h"
#include "contact/geometry/surfaces.h"

typedef struct Dipole {
    Vec3 centre;
    double radius; /* m: the patch lies within it */
    Vec3 area;     /* m^2, along the normal */
} Dipole;

/* A zeroed SurfaceQuery is empty. */
typedef struct SurfaceQuery {
    const ContactObject *object;
    const Patch *patches;
    const Vec3 *points; /* the object's own */
    Bounds bounds;
    ARRAY(Dipole) dipoles; /* by patch */
} SurfaceQuery;

void surface_query_free(SurfaceQuery *query);

/* Takes an object that is no plane and has a face. Its points must not change meanwhile. */
Status surface_query_set(SurfaceQuery *query, const Surfaces *surfaces, int object,
                         const Vec3 *points);

/* 0 outside, 1 inside whichever way the faces are wound, and 2 where the surface overlaps itself.
 */
double surface_query_winding(const SurfaceQuery *query, Vec3 point);

/* Whether the point is inside, and no hole in the surface leads out. */
bool surface_query_encloses(const SurfaceQuery *query, Vec3 point);

/* Sets the contact's face, weights, normal and distance to the nearest point of the surface. With
 * `is_inside`, only faces that the point is behind count, the normal points out through the face,
 * and the distance is negative. False if no face counts. */
bool surface_query_nearest(const SurfaceQuery *query, Vec3 point, bool is_inside, Contact *contact);
