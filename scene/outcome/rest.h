/* Whether a scene has come to rest. */
#pragma once

#include "scene/scene.h"

/* m/s: the root mean square over a soft object's mass. An outline of the State will do. Unless it
 * `is_exact`, one that is soon seen to be over still_speed may be given as infinite. */
double object_speed(const Model *model, const State *state, int object, bool is_exact);

/* m/s: an object is still at no more than this. */
double still_speed(const Model *model, int object);

/* How many frames in a row, up to `frame`, it must be still in to be at rest. That may be more
 * than there are. */
double frames_to_rest(const Scene *scene, int object, int frame);
