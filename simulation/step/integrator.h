/* Variable-step BDF2 as a minimisation, and backward Euler where there is no history. Euler alone
 * at 96 steps a second takes 62% from a 5 Hz flutter in each period; BDF2 takes about 5%. */
#pragma once

#include "gpu/tables/row_tables.h"
#include "model/packed.h"

/* A step of any quantity y is: new y = y + carry (y - old y) + lead (new rate of y). */
typedef struct Scheme {
    double length;      /* s */
    double last_length; /* s; 0 without history */
    double carry;
    double lead; /* s */
} Scheme;

Scheme scheme_for(double length, double last_length);

/* Guesses each free node's position after the step. */
void integrator_predict(const Scheme *scheme, const Model *model, const Packed *packed, Vec3 *ends);

/* Gives each node its inertia, soft pin, gravity, pressure and air, for a step that ends at `time`.
 * The last two act along the normals at `ends`. */
void integrator_load(const Scheme *scheme, double time, const Model *model, const Packed *packed,
                     const Vec3 *ends, NodeLoad *loads);

/* Moves the nodes to `ends`, with the velocities that this implies. */
void integrator_finish(const Scheme *scheme, Packed *packed, const Vec3 *ends);

/* After a step whose answer is in doubt: slows each node to its speed before the step, so that the
 * error cannot feed on itself. The next step must not use the history. */
void integrator_limit_speeds(Packed *packed);
