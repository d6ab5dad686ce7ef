/* Variable-step BDF2 as a minimisation, and backward Euler where there is no history. Euler alone
 * at 96 steps a second takes 62% from a 5 Hz flutter in each period; BDF2 takes about 5%. */
#pragma once

#include "gpu/tables/row_tables.h"
#include "simulation/bodies/bodies.h"

/* A step of any quantity y is: new y = y + carry (y - old y) + lead (new rate of y). */
typedef struct Scheme {
    double length;      /* s */
    double last_length; /* s; 0 without history */
    double carry;
    double lead; /* s */
} Scheme;

Scheme scheme_for(double length, double last_length);

/* Guesses each free node's position after the step. It measures the bodies at the start. */
void integrator_predict(const Scheme *scheme, const Model *model, const Packed *packed,
                        Bodies *bodies, Vec3 *ends);

/* Gives each node a third of its faces' areas at `ends`, along their normals. */
Status integrator_gather_areas(const Packed *packed, const Vec3 *ends, Vec3Array *areas);

/* Gives each node its inertia, soft pin, gravity, pressure and air, for a step that ends at `time`.
 * The last two act on those areas. Fields are taken at `ends`. */
void integrator_load(const Scheme *scheme, double time, const Model *model, const Packed *packed,
                     const Vec3 *ends, const Vec3 *areas, NodeLoad *loads);

/* The displacement over the step of a node that ends it standing still. */
static inline Vec3 carried_shift(const Scheme *scheme, const Packed *packed, int node)
{
    return vec3_scale(packed->velocities[VELOCITY_MEAN].items[node],
                      scheme->carry * scheme->last_length);
}

/* Of a node that ends the step at `end`. */
static inline Vec3 integrator_velocity(const Scheme *scheme, const Packed *packed, int node,
                                       Vec3 end)
{
    Vec3 shift = vec3_sub(end, packed->positions.items[node]);
    return packed->fixed.items[node]
               ? vec3_scale(shift, 1 / scheme->length)
               : vec3_scale(vec3_sub(shift, carried_shift(scheme, packed, node)), 1 / scheme->lead);
}

/* Moves the nodes to `ends`, with the velocities that this implies. The bodies must be measured
 * there. */
void integrator_finish(const Scheme *scheme, Packed *packed, Bodies *bodies, Vec3 *ends);
