/* `pleat view`: one page that shows a mesh, a run or snapshots. */
#pragma once

#include <stdint.h>

#include "base/cancel.h"
#include "base/os/path.h"

typedef struct ViewJob {
    const char *input; /* a mesh file, a run's directory, a snapshot or a folder of them */
    const char *output;
    /* Steps are left out to stay under this. The first and the last never are. */
    int64_t byte_limit;
    Cancel cancel;
} ViewJob;

typedef struct ViewResult {
    int steps;    /* frames or operations in the input */
    int kept;     /* of those, in the page */
    Path altered; /* a snapshot whose checksum is wrong, or empty */
} ViewResult;

Status view_write(const ViewJob *job, ViewResult *result, Error *error);
