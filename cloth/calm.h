/* How long a step can be when little is happening, as in a drape that settles. */
#pragma once

#include "cloth/step.h"

/* Whether a step that ends by `time` may be long at all: the cloth has had time to get going, and
 * nothing in the scene is due to disturb it. */
bool calm_is_possible(const Step *step, double time);

/* s: the longest step that would follow motion like that of the step last tried, which was `length`
 * long. It may be zero or infinite. */
double calm_step_length(const Step *step, double length);
