/* One implicit step of every cloth, with its pins, colliders and contact. */
#pragma once

#include "cloth/contact/prescribed.h"
#include "cloth/integrator.h"
#include "cloth/newton.h"
#include "cloth/solid/fracture/fracture.h"

/* Working memory. It points into itself, so it must not move. */
typedef struct Step {
    const Model *model;
    Device *device;
    Pool *pool;
    Energy *energy;
    Packed packed;
    Response response;
    Prescribed prescribed;
    Guides guides;
    HostTerms host;
    Fracture fracture;
    Vec3Array starts; /* by point: nodes, then colliders */
    Vec3Array ends;
    Vec3Array direction; /* by node */
    ARRAY(NodeLoad) loads;
    double tolerance; /* of the step being tried, as newton.h has it */
    bool angles_are_fresh;
} Step;

/* Sets up a zeroed Step. Free it even if this fails. */
Status step_init(Step *step, const Model *model, Device *device, Pool *pool, Sweeper *sweeper);
void step_free(Step *step);

Status step_take_state(Step *step, const State *state, Error *error);
/* Writes back what the steps since then have changed, but for the frame and the steps' lengths. */
Status step_give_state(const Step *step, State *state);

/* Lets go of the pins whose time is up, and tells whether there were any. */
Status step_release_pins(Step *step, double time, bool *released, Error *error);

typedef struct StepResult {
    NewtonResult newton;
    bool blocked; /* something would pass through something */
} StepResult;

/* Solves for a step that ends at `time`, without taking it. */
Status step_try(Step *step, const Scheme *scheme, double time, bool is_patient, StepResult *result,
                FrameOutput *output);

/* Takes the step that was last tried. Whatever is still blocked stops short. */
Status step_take(Step *step, const Scheme *scheme, State *state, FrameOutput *output);

/* Forgets what was learnt from a step that failed. */
Status step_discard(Step *step);

/* Where something is blocked, or else the node that the last Newton iteration moved farthest. */
Vec3 step_worst_place(const Step *step);

/* Replaces `matrix` with the Hessian at the step's first guess, without contact. */
Status step_matrix(Step *step, const Scheme *scheme, double time, MatrixCopy *matrix, Error *error);
