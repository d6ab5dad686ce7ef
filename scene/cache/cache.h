/* Reads a run's directory, which holds all that is needed to go on, view and export. The format is
 * in docs/cache.md. A cut, damaged, newer or foreign file is an error that names it. */
#pragma once

#include "base/os/path.h"
#include "scene/report.h"
#include "scene/scene.h"

/* A zeroed Cache is closed. */
typedef struct Cache {
    Path directory;
    Scene scene;
    uint64_t identity; /* of the run's scene, which each frame repeats */
    int frame_count;   /* the last frame that has a file, plus one; a run may be adding more */
    FrameRowArray times;
} Cache;

/* Whether the directory holds a run's scene. */
bool cache_exists(const char *directory);

/* Takes no lock: a run may be read while it is written. Leaves `cache` closed on failure. */
Status cache_open(const char *directory, Cache *cache, Error *error);
void cache_close(Cache *cache);

/* Replaces `state` and `row`, and appends the frame's warnings; those about the input are in the
 * scene. Any of the three may be NULL, and without `state` it is much faster. */
Status cache_read_frame(const Cache *cache, int frame, State *state, FrameRow *row,
                        WarningArray *warnings, Error *error);

/* Fills an empty source with the run's settings and meshes, to be changed and built again. */
Status cache_read_source(const char *directory, SceneSource *source, Error *error);
