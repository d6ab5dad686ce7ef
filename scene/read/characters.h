/* A character whose animation starts away from its rest pose dresses on the spot where frame 0 has
 * it, facing that way. Else the preroll's blend would drag its clothes there. */
#pragma once

#include "scene/read/reader.h"

/* Gives each such collider its Spot. */
Status find_spots(Model *model);

/* Lists the cloths and solids that go along with such a character. The scene has its spots, and
 * was read without carries. */
Status find_carries(const Scene *scene, CarryArray *carries);

/* Whether the source is of a stored run in which one of those objects was not taken along. */
bool run_predates_carries(const SceneSource *source, const Scene *scene, const CarryArray *carries);
