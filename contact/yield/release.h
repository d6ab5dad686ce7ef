/* Lets cloth go where giving way is not enough: a limb goes right through another, or a collider
 * drags cloth that is held. The collider's points there pass through for one step, and the
 * untangler then puts the cloth back outside. Cloth is never let through cloth. */
#pragma once

#include "contact/detector.h"
#include "contact/response/constraints.h"
#include "contact/yield/kinematic.h"

/* Sets the marks, by point, of the nodes that are stretched too far at `points`. */
typedef struct OverstretchTest {
    void (*mark)(void *context, const Vec3 *points, uint8_t *marks);
    void *context;
} OverstretchTest;

/* A step that has been solved. */
typedef struct ReleaseJob {
    const Move *move;
    const ContactArray *contacts;
    const Constraints *constraints;
    OverstretchTest overstretch;
    bool is_stuck; /* then whatever presses hard or is still blocked lets go */
} ReleaseJob;

/* Releases what dents too deep or stretches cloth too far. Tells whether any point is new; then the
 * step must be solved again, and `place` is where. */
Status release_find(Detector *detector, Kinematic *kinematic, const ReleaseJob *job, bool *found,
                    Vec3 *place);

/* After the kinematic points are aimed: sends those that are released straight to their targets. */
void release_aim(const Detector *detector, const Kinematic *kinematic, const Move *move);
