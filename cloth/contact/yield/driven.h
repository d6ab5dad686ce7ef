/* Pins and colliders, which the scene drives. Each point is at its target plus an offset, which is
 * zero unless cloth is squeezed between them. A step carries the offsets along with the targets, so
 * squeezed cloth travels with the body. Colliders never meet each other. */
#pragma once

#include "cloth/contact/yield/relief.h"

/* Zero it, then set `response`. */
typedef struct Driven {
    Response *response;
    IntArray movers;    /* the points of pins and of colliders that move */
    ByteArray is_mover; /* by point, as are the next three */
    Vec3Array targets;  /* as last aimed */
    Vec3Array offsets;  /* as the step starts */
    ByteArray marks;    /* scratch */
    Vec3Array pressing; /* scratch */
    bool has_offsets;
    Squeezes squeezes;
    Relief relief;
} Driven;

void driven_free(Driven *driven);

/* After the sweeper takes the state: replaces `points` with every point's position in it. */
Status driven_take_state(Driven *driven, const State *state, Vec3Array *points);

/* Records the colliders' points that have an offset. */
Status driven_store(const Driven *driven, const Vec3 *points, State *state);

/* Sets the driven points' ends for a step that ends at `time`, with the offsets that they have. */
Status driven_aim(Driven *driven, const Move *move, double time);

bool driven_collider_moves(const Driven *driven, const Move *move);

/* Once the touches are found for a first guess: takes back as much of the offsets as there is room
 * for in a step of `length` seconds. */
Status driven_recover(Driven *driven, const Move *move, double length);

/* After a sweep: moves back what squeezes cloth, so that there is room once the cloth has moved. */
Status driven_make_room(Driven *driven, const Move *move);

/* After a Newton iteration has moved the nodes: moves back what squeezes them. */
Status driven_give_way(Driven *driven, const Move *move);

/* After a step is taken. */
void driven_arrive(Driven *driven, const Vec3 *points);

/* Then: a pin, or a point of a rigid collider, that has given way more than a grip needs; or -1.
 * Unlike skin's overlaps, that is a mistake in the scene. */
int driven_far_off(const Driven *driven);
