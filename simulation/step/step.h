/* One implicit step of every soft object, with its pins, colliders and contact. solve.c lists the
 * stages that find where it ends, and step.c those that take it. */
#pragma once

#include "simulation/bodies/rigid_moves.h"
#include "simulation/step/integrator.h"
#include "simulation/step/newton.h"
#include "simulation/step/pin_offsets.h"

/* Working memory. */
typedef struct Step {
    World *world;
    Kinds *kinds;
    Device *device;
    Energy *energy;
    HostTerms host;
    Bodies bodies;
    Balance balance;
    RigidMoveArray rigids;
    LocatedTieArray ties;
    TrappedAir air;
    PinMemoryArray pin_memories;
    Vec3Array starts; /* by point: nodes, then colliders */
    Vec3Array ends;
    Vec3Array direction; /* by node, as are the next two */
    Vec3Array areas;
    ARRAY(NodeLoad) loads;
    double tolerance; /* of the step being tried, as newton.h has it */
    bool is_fresh;    /* as a NewtonProblem has it */
    bool has_let_go;  /* in the step being tried */
    Vec3 let_go_place;
    bool is_retake; /* the frame is being taken again, to a tighter tolerance */
} Step;

static inline Move step_move(const Step *step)
{
    return (Move){step->starts.items,
                  step->ends.items,
                  step->loads.items,
                  step->world->packed.node_objects.items,
                  step->loads.count,
                  step->world->pool,
                  step->rigids.count > 0 ? step->rigids.items : NULL};
}

/* Sets up a zeroed Step. Free it even if this fails. */
Status step_init(Step *step, World *world, Kinds *kinds, Device *device);
void step_free(Step *step);

Status step_load_state(Step *step, const State *state, Error *error);
/* Writes back what the steps since then have changed, but for the frame and the steps' lengths. */
Status step_store_state(const Step *step, State *state);

/* Lets go of the pins and ties whose time is up, makes the ties whose time has come, and tells
 * whether there were any. */
Status step_change_holds(Step *step, State *state, double pin_time, double tie_time, bool *changed,
                         Error *error);

/* What is done about a step that is hard to solve. */
typedef enum Effort {
    EFFORT_USUAL,    /* nothing, since it can be shortened */
    EFFORT_SHORTEST, /* colliders that are in the way let go */
    EFFORT_PATIENT,  /* and it takes more iterations first */
} Effort;

typedef struct StepResult {
    NewtonResult newton;
    bool failed;      /* it is far from solved, or something would pass through something */
    bool is_strained; /* by being nudged clear */
} StepResult;

/* Solves for a step that ends at `time`, without taking it. */
Status step_try(Step *step, const Scheme *scheme, double time, Effort effort, StepResult *result,
                FrameOutput *output);

/* Takes the step that was last tried. If it is not solved, whatever is still blocked stops short,
 * no energy is gained, and the next step must not use its history. */
Status step_accept(Step *step, const Scheme *scheme, bool is_solved, State *state,
                   FrameOutput *output);

/* The same two for a step in which the scene's time stands still, no load acts, and no
 * speed is gained. Inertia is as in a step of `length` seconds. Only the objects that `may_move`
 * has a flag for do, and those that are tied to them. Soft pins and threads act if `is_held`. */
Status step_try_relaxing(Step *step, double length, const uint8_t *may_move, bool is_held,
                         bool *is_solved, FrameOutput *output);
Status step_accept_relaxing(Step *step, State *state);

/* Forgets what was learnt from a step that failed. */
void step_discard(Step *step);

/* Where something is blocked, or else the node that the last Newton iteration moved farthest. */
Vec3 step_worst_place(const Step *step);

/* Replaces `matrix` with the Hessian at the step's first guess, without contact. */
Status step_matrix(Step *step, const Scheme *scheme, double time, MatrixCopy *matrix, Error *error);
