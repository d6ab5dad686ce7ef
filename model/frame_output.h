/* What making a frame reports. */
#pragma once

#include "base/warning.h"
#include "mesh/diff.h"

typedef struct FrameReport {
    int frame;
    int faces;
    int steps;
    int newton;            /* iterations, over all steps */
    int cg;                /* iterations, over all steps */
    int contacts;          /* pairs that push, in the last step */
    int islands;           /* pieces, where something can tear; else 0 */
    double kinetic_energy; /* J */
    double solve_seconds;
    double contact_seconds;
    double remesh_seconds;
} FrameReport;

/* How a caller follows the work. Any callback may be NULL. A failure that one returns, such as
 * STATUS_CANCELLED, ends the frame. */
typedef struct SimulationWatcher {
    /* Before each cloth's remesh, after each of its operations, and after it; in every frame, even
     * if the cloth keeps its mesh. That is round 0. Each time that it tears is a later round. */
    Status (*remesh_begins)(void *context, int frame, int round, int cloth, const Mesh *mesh);
    MeshWatcher remesh;
    Status (*remesh_ends)(void *context, const Mesh *mesh);
    /* After each step, with the share of the frame that is done, and every point as contact has it:
     * each cloth's Nodes as mesh_number has them, each solid's nodes, then each collider's points,
     * three for a plane. */
    Status (*step_done)(void *context, double share, const Vec3 *positions);
    void *context;
} SimulationWatcher;

/* Warnings are appended. */
typedef struct FrameOutput {
    SimulationWatcher watcher;
    FrameReport report;
    WarningArray *warnings;
    Error *error;
} FrameOutput;
