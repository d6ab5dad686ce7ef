/* Contact's part in a step, stage by stage. This is the place to start reading: each stage hands
 * the data below to the modules that do the work, and none of those knows another's.
 *
 * Contact sees points, edges and faces, and knows no kind of object. */
#pragma once

#include "contact/contact_set.h"
#include "contact/response/solver.h"
#include "contact/yield/release.h"

/* A zeroed Collisions is empty. It points into itself, so it must not move. */
typedef struct Collisions {
    Detector detector;
    ContactSet set;
    ContactSolver solver;
    Kinematic kinematic;
} Collisions;

/* Once the detector's surfaces have their objects. `device` is as for detector_init. */
Status collisions_init(Collisions *collisions, double frame_rate, Device *device, Pool *pool);
void collisions_free(Collisions *collisions);

/* Drops what earlier steps have taught, as a new mesh or a failed step requires. */
void collisions_forget(Collisions *collisions);

/* Gives a step's first guess its contacts, once the kinematic targets are those of its end. They
 * may be those of its start, so a sweep must follow. `length` is the step's, in seconds. Tells
 * whether cloth is carried along by what moves. */
Status collisions_begin_step(Collisions *collisions, const Move *move, double length,
                             bool *carries);

/* The same for a step in which the targets stand still. */
Status collisions_begin_relaxing(Collisions *collisions, const Move *move, double length);

/* Adds the terms of contact and of the untangler's pulls. `brakes` is as for pulls_add_terms. */
Status collisions_add_terms(Collisions *collisions, const Move *move, double length, bool brakes,
                            HostTerms *host);

/* After a Newton iteration has moved the nodes by `step_size` times the direction: updates the
 * multipliers, lets what squeezes the nodes give way, and finds the contacts again. It finds all of
 * them only if it `is_thorough`, as the last must be. */
Status collisions_follow(Collisions *collisions, const Move *move, const Vec3 *direction,
                         double step_size, bool is_thorough);

/* Then, in root joules: what pairs that the move takes well into their gaps may add to the error of
 * an iteration that did not know of them. Infinite if any would pass through. */
double collisions_impact_error(const Collisions *collisions, const Move *move);

/* After the last iteration: tries to clear what is still blocked. */
Status collisions_nudge(Collisions *collisions, const Move *move);

/* Then: lets go where there is no way out. The arguments are as release.h has them. */
Status collisions_release(Collisions *collisions, const Move *move, OverstretchTest overstretch,
                          bool is_stuck, bool *found, Vec3 *place);

/* Before a move that is not solved is taken: sweeps it, and shortens it until nothing passes
 * through anything. */
Status collisions_stop(Collisions *collisions, const Move *move);

/* After it is taken, to `points`: keeps the kinematic offsets, and follows the crossings. */
Status collisions_arrive(Collisions *collisions, const Vec3 *points, CrossingArray *crossings);
