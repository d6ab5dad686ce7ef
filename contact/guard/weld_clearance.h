/* Judges a weld as a motion: both Nodes go straight to where they meet, and drag their faces. */
#pragma once

#include "contact/guard/fan_clearance.h"

/* Holds the whole motion. */
Bounds weld_bounds(const Mesh *mesh, const Operation *weld);

/* Whether the weld's faces neither sweep through these, which include its own, nor end too close.
 * Pairs that will share the merged Node are exempt. Every other way in which an edge can come to
 * cross a face is tested, so a weld makes no crossing. `cloth` is the mesh's object. */
bool weld_clears(const Surfaces *surfaces, int cloth, const Mesh *mesh, const Operation *weld,
                 const NearFaceArray *faces);
