/* What the stages of squeezes_find share. */
#pragma once

#include "contact/yield/squeezed.h"

/* Two pushes oppose each other when their cosine is under this. Cloth slips out of a blunter wedge.
 */
static const double OPPOSED_COSINE = -0.5;

/* A node with less weight in a contact does not pass its push on. */
static const double LEAST_WEIGHT = 0.1;

/* A contact's flags. Each of the last two is shifted by the side of the pin or the collider. */
enum {
    IS_PRESSED = 1,
    IS_DRIVEN = 2, /* it is pressed, and has a point that the scene moves */
    MAY_SQUEEZE = 4,
    IS_CRUSHED = 16,
};

typedef struct Search {
    Squeezes *squeezes;
    const Surfaces *surfaces;
    const Vec3 *targets;
    const ContactArray *contacts;
    const Move *move;
    const uint8_t *movers;
    int chunk_size; /* of suspects */
} Search;

static inline bool bears(const Contact *contact, const Move *move, int corner)
{
    return contact->points[corner] < move->node_count &&
           fabs(contact->weights[corner]) > LEAST_WEIGHT;
}

/* The node that takes a corner's push. One of a rigid body's stands for all that are free, since a
 * push goes right through it. */
static inline int bearer(const Contact *contact, const Move *move, int corner)
{
    int point = contact->points[corner];
    const RigidMove *body = point_rigid(move, point);
    return body && point_is_free(move, point) ? body->end - 1 : point;
}

#define FOR_EACH_ENTRY(squeezes, node, entry)                                                      \
    for (int(entry) = (squeezes)->firsts.items[node]; (entry) >= 0;                                \
         (entry) = (squeezes)->nexts.items[entry])

static inline Vec3 push_of_entry(const Search *search, int entry)
{
    const Contact *contact = &search->contacts->items[entry / 4];
    return contact_push_on(contact, contact_side_of(contact, entry % 4));
}

/* Whether some contact pushes on the node against `push`, by a cosine under this. */
static inline bool is_opposed(const Search *search, int node, Vec3 push, double cosine)
{
    FOR_EACH_ENTRY (search->squeezes, node, entry) {
        if (vec3_dot(push_of_entry(search, entry), push) < cosine) {
            return true;
        }
    }
    return false;
}

static inline void mark(Squeezes *squeezes, int node, Squeeze squeeze, Pinch pinch)
{
    if (squeezes->nodes.items[node] == SQUEEZE_NONE ||
        pinch.closing > squeezes->pinches.items[node].closing) {
        squeezes->pinches.items[node] = pinch;
    }
    squeezes->nodes.items[node] = (uint8_t)int_max(squeezes->nodes.items[node], (int)squeeze);
    squeezes->any = true;
}

/* Marks the nodes that the flagged contacts squeeze. */
Status search_suspects(Search *search);
