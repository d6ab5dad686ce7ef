/* The counts and measures of a mesh of tetrahedra, as `info` and `fill` give them. */
#pragma once

#include "model/state.h"
#include "modifier/tools/tool.h"

/* The mesh must be valid. */
Status describe_solid(json_t *result, const SolidMesh *mesh);

Status describe_gmsh_file(ToolCall *call, const char *path);

/* The tetrahedra and the present volume of a frame's solids, if it has any. */
Status describe_solid_states(json_t *result, const State *state);
