/* Whether a collider's side of a contact can squeeze cloth. Newton's iterates pass through things,
 * and dents have steep sides, so contacts alone push every way: this goes by the targets. */
#pragma once

#include "contact/geometry/surfaces.h"
#include "contact/move.h"

typedef struct Wall {
    int object;
    bool pushes; /* it would push that way undented, and from the side that the cloth is on */
    Vec3 normal; /* as its faces are wound; of any length */
    Vec3 place;  /* of the contact, as the move starts */
    Vec3 push;
} Wall;

/* `targets` has every point where the scene wants it. */
Wall wall_of(const Surfaces *surfaces, const Vec3 *targets, const Move *move,
             const Contact *contact, int side);

/* Walls that cloth is wrapped round stand back to back, and squeeze nothing. One surface squeezes
 * cloth only where it faces itself. */
static inline bool walls_face(Wall a, Wall b)
{
    return a.pushes && b.pushes &&
           vec3_dot(vec3_sub(a.push, b.push), vec3_sub(b.place, a.place)) > 0 &&
           (a.object != b.object || vec3_dot(a.normal, b.normal) < 0);
}
