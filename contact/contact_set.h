/* The contacts of the move that is being solved for. */
#pragma once

#include "contact/detector.h"
#include "contact/move.h"

/* A zeroed ContactSet is empty. */
typedef struct ContactSet {
    ContactArray contacts; /* of the last sweep */
    int blocked;           /* how many of those would pass through */
    bool is_carried;       /* they include the pairs that a first guess has opened */
    bool is_current;       /* they are what touches where the next move starts */
    bool is_whole;         /* they are just what a sweep that stood still at their end would give */
    uint64_t kept;         /* see contact_set_keep; or 0 */
    double seconds;        /* spent in sweeps, for the report */
    bool is_lent;          /* they must outlast the next sweep, which then moves them to `lent` */
    ContactArray lent;
    ContactArray carried; /* scratch, as is the next */
    ContactArray merged;
} ContactSet;

void contact_set_free(ContactSet *set);

/* Sweeps the move, and sets `contacts` and `blocked`. */
Status contact_set_sweep(ContactSet *set, Detector *detector, const Move *move);
/* The same by detector_glance. A sweep must follow before the move is taken. */
Status contact_set_glance(ContactSet *set, Detector *detector, const Move *move);

/* As a frame ends at these points. If the next starts from the same, and nothing else has changed,
 * contact_set_carry then needs no sweep for the same result. */
void contact_set_keep(ContactSet *set, const Detector *detector, const Vec3 *points);

/* Sets `contacts` to those of the move's start, with their distances at its end. */
Status contact_set_carry(ContactSet *set, Detector *detector, const Move *move);

/* After contact_set_carry: glances at the move, and keeps the carried pairs that it opens. Where a
 * collider changes its speed, a first guess lifts taut cloth off it, and with no pair to hold that
 * cloth, the first iteration would pull it deep in. */
Status contact_set_glance_carried(ContactSet *set, Detector *detector, const Move *move);
