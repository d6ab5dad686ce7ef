/* Sizing that refines cloth before it reaches a curved or sharp collider. */
#pragma once

#include "model/world.h"

/* Working memory, kept between frames. It holds nothing that changes a result. */
typedef struct ObstacleSizer ObstacleSizer;

/* The world must outlive it. Only its colliders are used. */
Status obstacle_sizer_create(const World *world, ObstacleSizer **sizer);
void obstacle_sizer_free(ObstacleSizer *sizer);

/* Gives a RemeshJob's `extra_sizing` for one cloth, looking some frames ahead; NULL if no collider
 * bends anywhere. It lasts until the next call. */
Status obstacle_sizing(ObstacleSizer *sizer, const State *state, int cloth, int frames,
                       const Sym3 **sizing);
