/* Short runs of the scenes in scenes/. None of these asserts, so any thread may call them. */
#pragma once

#include "base/os/folder.h"
#include "tests/modifier/hosting.h"

#define FAULT_SCENES PLEAT_SOURCE_DIR "/tests/faults/scenes"

/* Returns from the calling function when a call of the library fails. */
#define STEP(call)                                                                                 \
    do {                                                                                           \
        PleatStatus step_status = (call);                                                          \
        if (step_status != PLEAT_OK) {                                                             \
            return step_status;                                                                    \
        }                                                                                          \
    } while (0)

enum {
    FAULT_FRAMES = 2 /* that every scene has */
};

/* Loads the scene with this file name, starts it, and advances to its end. */
PleatStatus run_scene(Pleat *pleat, const char *name, const char *options);

/* A hash of a file, or of the files in a folder but the report, which has times. */
uint64_t hash_of_files(const Path *path);
