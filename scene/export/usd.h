/* A run as one USD file in text form (usda 1.0): a UsdGeomMesh for each cloth and solid.
 *
 * The format lists all of one attribute's times together, so frames go to a spool as they come,
 * and are put in order at the end. Only one frame is ever in memory. */
#pragma once

#include "base/os/spool.h"
#include "scene/export/shape.h"

/* A zeroed UsdWriter is empty. */
typedef struct UsdWriter {
    Spool spool;
    int frames;
    ARRAY(SpoolPart) samples; /* by frame, object and attribute */
    ARRAY(SpoolPart) file;    /* in the file's order */
    int parts_written;
    CharArray text;
    Error *error; /* the caller sets this */
} UsdWriter;

typedef struct UsdStage {
    const char *name; /* of the run: any text */
    double fps;
    Vec3 gravity;
} UsdStage;

void usd_writer_free(UsdWriter *writer);

/* Adds the next frame, from 0. Every frame has the same objects. */
Status usd_add_frame(UsdWriter *writer, const Shape *shapes, int count);
/* Atomically. `shapes` are those of any frame. */
Status usd_write(UsdWriter *writer, UsdStage stage, const Shape *shapes, int count,
                 const char *path);
