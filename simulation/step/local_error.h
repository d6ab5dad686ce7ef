/* Estimates the local error of a step that has been solved, object by object, and from that the
 * length that would suit it (Hairer, Norsett and Wanner 1993, section III.7). */
#pragma once

#include "simulation/step/integrator.h"

/* s: the lengths that the scene allows now. */
typedef struct StepRange {
    double shortest;
    double usual;
    double longest;
} StepRange;

/* rad/s: the most that steps can follow, where `shortest` is as a range has it. */
double local_error_fastest_spin(double shortest);

/* s. Only a fast spin takes it below the range. The bodies must be measured at `ends`.
 * `drift` is the velocity of what carries the scene along, such as a walking body. */
double local_error_length(const Scheme *scheme, const Packed *packed, const Bodies *bodies,
                          const Vec3 *ends, Vec3 drift, StepRange range);
