/* A solid's columns in the scene's archive and in a frame's. */
#pragma once

#include "scene/cache/archive.h"
#include "scene/scene.h"

/* The tetrahedra that a surface was filled with, if it was. What is read is unchecked. */
Status filled_put(ArchiveWriter *writer, const SolidOrigin *origin, const SolidMesh *mesh);
Status filled_get(Archive *archive, const char *object, Filled *filled);

Status solid_state_put(ArchiveWriter *writer, int index, const SolidState *state,
                       const Solid *solid);
/* Replaces `state` with one that is safe to use with `solid`. */
Status solid_state_get(Archive *archive, int index, const Solid *solid, SolidState *state);
