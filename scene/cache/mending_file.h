/* How each cloth was mended, as columns of a run's scene file. Frames hold addresses on the mended
 * surface, so they stay good when a later version mends in another way. */
#pragma once

#include "scene/cache/archive.h"
#include "scene/scene.h"

Status mending_put(ArchiveWriter *writer, const char *object, const ClothOrigin *origin,
                   const Cloth *cloth);

/* Fills an empty mending. */
Status mending_get(Archive *archive, const char *object, Mending *mending);
