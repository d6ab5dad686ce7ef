#pragma once

#include "mesh/character/character.h"

/* Writes the pose that is `share` of the way from the rest pose to the clip's at `time`, in
 * seconds. Each track holds its first value before its keys, and its last after them. */
void clip_sample(const Character *character, double time, double share, double *pose);
