/* Shuts a fixed mesh's seams wherever the adaptive mesh has welded its own. */
#pragma once

#include "scene/export/shape.h"

/* The two sides of a seam follow different faces, and so end up a little apart. This gives the ends
 * of each such thread one position and velocity. The shape has a point for each position. */
Status shape_close_seams(Shape *shape, const Mesh *mesh);
