/* Minimises one step's energy by inexact Newton iterations with a line search.
 *
 * An iterate may pass through things: contact pushes it back out. Only the move that is finally
 * taken has to be free, so one pair that is blocked never holds back the rest of the scene. */
#pragma once

#include "simulation/attachments/struts.h"
#include "simulation/bodies/balance.h"
#include "simulation/kinds.h"
#include "simulation/step/trapped_air.h"

/* Sets the move's loads anew, for where it now ends. */
typedef struct Reload {
    Status (*run)(void *context); /* NULL if no load follows the shape */
    void *context;
} Reload;

typedef struct NewtonProblem {
    Device *device;
    Energy *energy; /* with the step started */
    Collisions *collisions;
    const Packed *packed;
    const LocatedTieArray *ties;
    TrappedAir *air;
    Kinds *kinds;   /* whose terms act, such as threads; or NULL */
    Bodies *bodies; /* to keep in balance. NULL in a step that takes no time. */
    Balance *balance;
    Reload reload;
    HostTerms *host;
    double length;        /* s: of the step */
    double time;          /* s: when the step ends */
    Move move;            /* its end is a guess, which becomes the answer */
    Vec3Array *direction; /* scratch, by node */
    double tolerance;     /* root joules: the error, in the energy norm, that is small enough */
    double gap_error;     /* a share of the gap: an error in every pair that is allowed besides */
    double jostle_error;  /* likewise, a share of each two rigid bodies' move together or apart */
    bool needs_two;       /* iterations, however small the first one's error */
    bool is_fresh;   /* the elements' own unknowns have not been relaxed since they were zeroed */
    bool is_patient; /* goes on for longer before it gives up */
} NewtonProblem;

typedef struct NewtonResult {
    int iterations;
    double error;     /* before the last iteration, over the tolerance; not finite if it blew up */
    double tolerance; /* root joules: with what the gaps add */
} NewtonResult;

/* The answer is the last finite iterate, and contact is left with a sweep of it unless it blew up.
 */
Status newton_solve(const NewtonProblem *problem, NewtonResult *result, FrameOutput *output);
