/* Turns what touches into forces and stiffness for a Newton iteration. */
#pragma once

#include "cloth/contact/law.h"
#include "cloth/contact/move.h"
#include "cloth/host_terms.h"

typedef struct Pair {
    Touch touch;
    Grip grip;
    PairForce force;
    double most_squeeze; /* N: the most that it pushes while pins or colliders give way to it */
} Pair;

typedef ARRAY(Pair) PairArray;

typedef struct KeyedGrip {
    uint64_t key;
    Grip grip;
} KeyedGrip;

typedef ARRAY(KeyedGrip) KeyedGripArray;

/* One that does not has no grip and no force. */
static inline bool pair_pushes(const Pair *pair)
{
    return pair->force.stiffness > 0;
}

/* Zero it, then set the first three. */
typedef struct Response {
    const Model *model;
    const Packed *packed;
    Sweeper *sweeper;

    TouchArray touches; /* of the last sweep */
    TouchArray carried; /* scratch, as is the next */
    TouchArray merged;
    int blocked;                 /* how many of those would pass through */
    bool is_carried;             /* they include the pairs that a first guess has opened */
    bool is_current;             /* they are what touches where the next move starts */
    PairArray pairs;             /* one for each touch that was last linearised */
    double firmness;             /* J: their stiffnesses times their gaps squared, summed */
    int pushing;                 /* how many of those push */
    KeyedGripArray old_grips;    /* as response_follow last left them */
    DoubleArray friction_shares; /* by soft object: how much of its friction it has now */
    ByteArray bouncing;          /* scratch, by pair */
    double seconds;              /* spent here, for the report */
} Response;

void response_free(Response *response);

/* Takes the meshes, after any change to them. */
Status response_set_state(Response *response, const State *state);

/* Drops the estimates of force, as a new mesh or a failed step requires. */
void response_forget(Response *response);

/* Sweeps the move, and sets `touches` and `blocked`. */
Status response_sweep(Response *response, const Move *move);

/* Sets `touches` to those of the move's start, with their distances at its end. */
Status response_carry(Response *response, const Move *move);

/* After that: sweeps the move, and keeps the carried pairs that it opens. Where a collider changes
 * its speed, a first guess lifts taut cloth off it, and with no pair to hold that cloth, the first
 * iteration would pull it deep in. */
Status response_sweep_carried(Response *response, const Move *move);

/* Brings the touches' distances up to date with the move's ends, along the normals that they have.
 */
void response_measure(Response *response, const Move *move);

/* From the last sweep, sets `pairs` and adds their terms, for a step that ends at `time`. */
Status response_linearise(Response *response, const Move *move, double time, HostTerms *host);

/* After response_follow: lowers a pair's estimate of its push to `most_squeeze`. */
void response_limit_push(Response *response, int pair);

/* N: the scale of a touch's forces, at which half of the barrier's travel is used; 0 if nothing in
 * it is free. */
double response_unit_force(const Response *response, const Move *move, const Touch *touch);

/* Shares a loop over the pairs among the threads. */
void response_run(const Response *response, PoolTask *task, void *context);

/* Updates the estimates of force, after the nodes moved by `reach` times the direction. */
void response_follow(Response *response, const Move *move, const Vec3 *direction, double reach);
