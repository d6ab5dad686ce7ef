/* Kinematic points: pins and colliders, which the scene moves. Each point is at its target plus an
 * offset, which is zero unless cloth is squeezed between them. A step carries the offsets along
 * with the targets, so squeezed cloth travels with the body. Colliders never meet each other. */
#pragma once

#include "contact/yield/relief.h"

enum {
    MOVERS_PER_CHUNK = 512
};

/* Zero it, then set `surfaces`. */
typedef struct Kinematic {
    const Surfaces *surfaces;
    int pin_count;
    IntArray movers;    /* the pins, then the points of colliders that move */
    ByteArray is_mover; /* by point, as are the next three */
    Vec3Array targets;  /* as last aimed */
    Vec3Array offsets;  /* as the step starts */
    ByteArray marks;    /* scratch */
    Vec3Array pressing; /* scratch */
    bool has_offsets;
    bool has_yielded; /* in this step */
    Squeezes squeezes;
    Relief relief;
} Kinematic;

void kinematic_free(Kinematic *kinematic);

/* After the points are numbered anew: the scene's targets for all of them, which it may then change
 * in place. */
Status kinematic_reset(Kinematic *kinematic, const Vec3Array *targets);

/* Makes the movers these nodes, and the points of the colliders that move. */
Status kinematic_set_pins(Kinematic *kinematic, const IntArray *nodes);

/* Once the targets are those of a step's end: sets the movers' ends, with the offsets that they
 * have. */
void kinematic_aim(Kinematic *kinematic, const Move *move);

/* m: the largest offset that a pin or collider may have. */
double kinematic_deepest_offset(const Kinematic *kinematic);

bool kinematic_collider_moves(const Kinematic *kinematic, const Move *move);

/* Once the contacts are found for a first guess: takes back as much of the offsets as there is room
 * for in a step of `length` seconds. */
Status kinematic_recover(Kinematic *kinematic, const ContactArray *contacts, const Move *move,
                         double length);

/* After a sweep: moves back what squeezes cloth, so that there is room once the cloth has moved. */
Status kinematic_make_room(Kinematic *kinematic, const ContactArray *contacts, const Move *move);

/* After a Newton iteration has moved the nodes: moves back what squeezes them, and forward again
 * what gave way for nothing. While the untangler pulls, it moves pins too, and none comes forward.
 */
Status kinematic_give_way(Kinematic *kinematic, const ContactArray *contacts, const Move *move,
                          bool pins_are_pulled);

/* After a step is taken. */
void kinematic_arrive(Kinematic *kinematic, Pool *pool, const Vec3 *points);

/* Then: a pin, or a point of a rigid collider, that has given way more than a grip needs; or -1.
 * Unlike skin's overlaps, that is a mistake in the scene. */
int kinematic_far_off(const Kinematic *kinematic);
