/* Keeps a mesh within `max_faces` by one factor on its whole sizing field, so that it coarsens
 * evenly. For this folder only. */
#pragma once

#include "remesh/remesher.h"

/* Sets the sizer's `scale` and `load`, from its samples. */
void budget_fit(Sizer *sizer, const RemeshJob *job, SizingMemory memory);

/* After sizing: lets the mesh leave the input as much further as its edges are longer. */
void budget_loosen(Remesher *remesher);

/* After a dynamic remesh: coarsens until the mesh fits, or has only the edges that it must keep. */
Status budget_enforce(Remesher *remesher);

/* Lengthens a static remesh's edges, which now give `faces`, to fit. False if they do already. */
bool budget_lengthen(RemeshSettings *settings, double faces);
