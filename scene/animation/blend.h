/* Carries values from an object's input, as it was read, to the positions that are simulated: a
 * cloth's mended surface, or a solid's nodes. */
#pragma once

#include "scene/scene.h"

/* Each fills the origin's `blends`. A node of a filled solid takes the input's nearest point. */
Status find_blends(ClothOrigin *origin, const Surface *mended);
Status find_solid_blends(SolidOrigin *origin, const SolidMesh *mesh);

/* Each replaces `weights`. `values` has one for each of the input's nodes, or is NULL for none. */
Status blend_pin_weights(const InputBlendArray *blends, const double *values, DoubleArray *weights);
/* Of a cloth's nodes that mending merged, the greatest pin weight and detail count, and the least
 * contact weight. */
Status blend_cloth_pin_weights(const ClothOrigin *origin, const double *values,
                               DoubleArray *weights);
Status blend_detail(const ClothOrigin *origin, const double *values, DoubleArray *weights);
Status blend_contact_weights(const ClothOrigin *origin, const double *values, DoubleArray *weights);

/* Moves each of `positions` as the input's nodes have moved from `placed` to `values`, which has x,
 * y, z for each, before `placing`. An input that has not moved thus changes nothing. */
void blend_shifts(const InputBlendArray *blends, const Vec3Array *placed, const Placing *placing,
                  const double *values, Vec3 *positions);
