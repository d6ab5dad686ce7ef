/* Before each frame: welds the seams that have closed, and adapts each cloth's mesh to its shape.
 */
#pragma once

#include "cloth/remeshing/editor.h"
#include "cloth/remeshing/obstacle_sizing.h"

Status remesh_cloths(Editor *editor, ObstacleSizer *sizer, State *state, FrameOutput *output);
