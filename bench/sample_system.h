/* A real linear system: the first of a step, at one frame of a scene, on a mesh of a chosen size.
 */
#pragma once

#include "cloth/elements/face_tables.h"
#include "scene/scene.h"
#include "simulation/step/step.h"

/* Zero it. It lasts as long as the program does. */
typedef struct SampleSystem {
    Scene scene;
    Pool *pool;
    Device *device;
    State state;
    World world;
    Kinds kinds;
    Step step;
    NodeLinkArray links;
    Pattern pattern;
    FaceTables tables; /* the links and pattern that the system was set from */
    System *system;
    WarningArray warnings;
    Error error;
} SampleSystem;

/* Simulates the scene to `frame`, gives its first cloth a mesh of about `nodes`, lets that settle,
 * and leaves the next step's system assembled, on two threads of the built-in device. */
Status sample_system_open(SampleSystem *sample, const char *scene, int frame, int nodes);

/* All that a solve needs when the mesh is new: order, pattern, terms, matrix and preconditioner. */
Status sample_system_set_up(SampleSystem *sample);

/* Writes the system, without its terms, and its last solution. peers/eigen_solve.cpp reads that. */
Status sample_system_write(SampleSystem *sample, const char *path);
