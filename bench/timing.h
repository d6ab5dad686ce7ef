#pragma once

#include "base/error.h"

typedef Status TimedWork(void *context);

/* The median time of `work`, over a third of a second and at least `least_runs` runs. */
Status time_median(TimedWork *work, void *context, int least_runs, double *seconds);
