/* Poses a character: morph targets, then linear blend skinning. */
#pragma once

#include "base/os/pool.h"
#include "mesh/character/character.h"

/* The memory that posing works in, so that it allocates none. A zeroed Poser is empty. */
typedef struct Poser {
    DoubleArray pose;
    AffineArray nodes;
    AffineArray joints; /* of the last pose: from bind positions to the world */
} Poser;

void poser_free(Poser *poser);
/* Sizes it for a character that is not empty. */
Status poser_prepare(Poser *poser, const Character *character);

/* Writes each vertex's position in the pose that clip_sample gives, with `root` acting last. It
 * writes to the poser's arrays too, so one poser serves one thread at a time. */
void character_pose(const Character *character, const Poser *poser, const Affine *root, double time,
                    double share, Pool *pool, Vec3 *positions);
