/* Moves pins and colliders back from the cloth that they squeeze, until it bears no more than skin
 * can give. The move is the least that does so (Hildreth 1957). */
#pragma once

#include "contact/yield/squeezes.h"
#include "contact/yield/visibility.h"

/* Asks that a weighted sum of the points' shifts, along `normal`, be at least `shortfall`. */
typedef struct Projection {
    int count;
    int points[4];
    double weights[4];
    double gives[4]; /* how readily each point moves */
    Vec3 normal;
    double shortfall;  /* m */
    double compliance; /* the sum of the weights' squares, times those */
    double multiplier; /* m */
} Projection;

/* A zeroed Relief is empty. */
typedef struct Relief {
    ARRAY(Projection) projections;
    ByteArray is_shifted; /* by point */
    Vec3Array shifts;     /* of those that are */
    Visibility visibility;
} Relief;

typedef struct ReliefJob {
    const Surfaces *surfaces;
    const ContactArray *contacts; /* with their distances up to date */
    const Move *move;
    const Squeezes *squeezes; /* as found for those contacts */
    const Vec3 *targets;      /* by point: where the scene has the pins and colliders */
    bool cloth_follows;       /* the free nodes have yet to move, and are left their share */
} ReliefJob;

void relief_free(Relief *relief);

/* Changes the ends of pins and colliders. */
Status relief_apply(Relief *relief, const ReliefJob *job);
