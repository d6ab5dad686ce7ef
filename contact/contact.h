/* Two elements that are near each other, and what follows from their positions alone. */
#pragma once

#include "contact/geometry/pair_code.h"

/* A pair that is near, or that would meet: a point and a face, two edges, or a node and a plane.
 * Its separation at positions x is normal . (sum of weights[k] x[points[k]]). */
typedef struct Contact {
    uint64_t key;      /* names the pair until the mesh changes; contacts are sorted by it */
    int points[4];     /* a point and a face's corners, or two edges' ends */
    double weights[4]; /* of the closest points: one side's sum to 1, the other's to -1 */
    Vec3 normal;       /* of unit length, towards the side with positive weights */
    double gap;        /* m: the separation at which it starts to push */
    double distance;   /* m: its separation at the end of the move; negative once through */
    /* The share of the move that is free for this pair, at which weights and normal are taken:
     * 1 if it never comes closer than its floor on the way. */
    double time_of_impact;
    double area; /* m^2 of cloth that it stands for, so that refining changes no pressure */
    double friction;
    double ghosts; /* about how many it stands for too: see geometry/ghosts.h */
} Contact;

typedef ARRAY(Contact) ContactArray;

/* How many of a contact's points make up its first side. */
static inline int contact_first_side(const Contact *contact)
{
    return (int)pair_code_kind(key_code(contact->key));
}

/* 0 for a corner of the contact's first side, whose weights are positive; else 1. */
static inline int contact_side_of(const Contact *contact, int corner)
{
    return corner >= contact_first_side(contact);
}

/* The way that a contact pushes one of its sides. */
static inline Vec3 contact_push_on(const Contact *contact, int side)
{
    return vec3_scale(contact->normal, side == 0 ? 1 : -1);
}

/* The closest point of one side, at these positions. */
static inline Vec3 contact_place(const Contact *contact, int side, const Vec3 *points)
{
    Vec3 place = {0};
    for (int corner = 0; corner < 4; corner++) {
        if (contact_side_of(contact, corner) == side) {
            double weight = side == 0 ? contact->weights[corner] : -contact->weights[corner];
            place = vec3_add_scaled(place, points[contact->points[corner]], weight);
        }
    }
    return place;
}

static inline bool contact_is_blocked(const Contact *contact)
{
    return contact->time_of_impact < 1;
}

/* From a contact's negative side to its positive side, at these positions. */
static inline Vec3 contact_offset(const Contact *contact, const Vec3 *points)
{
    Vec3 origin = points[contact->points[0]];
    Vec3 offset = {0};
    for (int corner = 1; corner < 4; corner++) {
        if (contact->points[corner] >= 0) {
            offset = vec3_add_scaled(offset, vec3_sub(points[contact->points[corner]], origin),
                                     contact->weights[corner]);
        }
    }
    return offset;
}

static inline double contact_separation(const Contact *contact, const Vec3 *points)
{
    return vec3_dot(contact->normal, contact_offset(contact, points));
}
