/* Advances a State by frames. frame.c lists the stages of one. */
#pragma once

#include "gpu/system.h"
#include "model/frame_output.h"
#include "model/state.h"

/* Working memory for one Model on one device. It holds nothing that changes a result. */
typedef struct Simulation Simulation;

/* The model, device and pool must outlive it. */
Status simulation_create(const Model *model, Device *device, Pool *pool, Simulation **simulation,
                         Error *error);
void simulation_free(Simulation *simulation);

/* Fills an empty State with frame 0: the input after its first remesh and the preroll. The report
 * counts the work of all of that; the watcher sees the preroll's frames, with negative numbers. */
Status simulation_start(Simulation *simulation, State *state, FrameOutput *output);

/* Makes `state` the next frame. On failure, a cancel too, it is left as it was. */
Status simulation_advance(Simulation *simulation, State *state, FrameOutput *output);

/* The same in two parts, so that `state` can be read until the second. */
Status simulation_prepare(Simulation *simulation, const State *state, FrameOutput *output);
void simulation_take(Simulation *simulation, State *state);

/* The matrix of a step from `state`, on its mesh as it is and without contact. For debugging. */
Status simulation_matrix(Simulation *simulation, const State *state, MatrixCopy *matrix,
                         Error *error);
