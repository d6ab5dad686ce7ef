/* What the stages of squeezes_find share. */
#pragma once

#include <stdatomic.h>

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
    atomic_bool is_driven; /* some contact is */
    int chunk_size;        /* of suspects */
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

#define FOR_EACH_PRESS(squeezes, node, index)                                                      \
    for (int(index) = (squeezes)->firsts.items[node]; (index) >= 0;                                \
         (index) = (squeezes)->presses.items[index].next)

static inline Vec3 way_of_press(const Squeezes *squeezes, int index)
{
    const float *way = squeezes->presses.items[index].way;
    return vec3(way[0], way[1], way[2]);
}

/* Whether some contact pushes on the node against `push`, by a cosine under this. */
static inline bool is_opposed(const Search *search, int node, Vec3 push, double cosine)
{
    FOR_EACH_PRESS (search->squeezes, node, index) {
        if (vec3_dot(way_of_press(search->squeezes, index), push) < cosine) {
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
