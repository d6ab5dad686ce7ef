/* An animated collider's skeleton, skin and clip, in the scene's file. */
#pragma once

#include "mesh/character/character.h"
#include "scene/cache/archive.h"

/* An empty character adds no column. */
Status character_put(ArchiveWriter *writer, const char *object, const Character *character);
/* What it reads is unchecked. */
Status character_get(Archive *archive, const char *object, Character *character);
