/* Carries values from a cloth's input, as it was read, to the positions of its mended surface. */
#pragma once

#include "scene/scene.h"

/* Fills the origin's `blends`. */
Status find_blends(ClothOrigin *origin, const Surface *mended);

/* Each replaces its last argument. `values` has one weight for each of the input's nodes, or is
 * NULL, which gives none. */
Status blend_weights(const ClothOrigin *origin, const double *values, DoubleArray *weights);
/* `values` has x, y, z for each of the input's nodes, before `placing`. */
Status blend_positions(const ClothOrigin *origin, const Surface *mended, const Placing *placing,
                       const double *values, Vec3Array *positions);
