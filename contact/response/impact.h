/* Makes the impacts of sheets inelastic.
 *
 * BDF2 extrapolates a node's last change of velocity, so one that has just been stopped would
 * spring back at up to two thirds of its speed. Cloth does not bounce. A solid's surface is
 * held by what lies behind it, and is left to that. */
#pragma once

#include "contact/response/solver.h"

/* After a step is finished: takes each pair's braking out of its nodes' history. Momentum is kept.
 */
Status impacts_absorb(ContactSolver *solver, const Move *move,
                      Vec3Array velocities[VELOCITY_KINDS]);
