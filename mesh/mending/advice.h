/* Warnings for a mesh that is sound, but hardly what its maker meant. Each says what to set.
 * `name`, such as the file's, starts the message. */
#pragma once

#include "base/warning.h"
#include "mesh/surface/surface.h"

/* For one that looks to be in centimetres or millimetres; `scale` is what has been applied to it.
 * Scenery, such as a floor or a wall, may rightly be wide or long, and is judged by its depth. */
Status advise_on_units(const Vec3Array *positions, double scale, bool is_scenery, const char *name,
                       WarningArray *warnings);

/* For a mended one whose faces still have vertices of their own, since they only nearly touch. */
Status advise_on_loose_faces(const Surface *surface, const char *name, WarningArray *warnings);
