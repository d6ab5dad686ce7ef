/* The callbacks of the program that uses the library. */
#pragma once

#include <stdatomic.h>

#include "base/cancel.h"
#include "modifier/pleat.h"

typedef struct Host {
    PleatProgress *progress;
    PleatCancel *cancel;
    void *context;
    atomic_bool is_interrupted; /* any thread may set it */
    unsigned operations;        /* since the host was last asked */
} Host;

/* STATUS_CANCELLED if the host wants the work stopped. */
Status host_poll(const Host *host, Error *error);

/* The same for each operation of a remesh, which is too short to ask the host every time. */
Status host_poll_sometimes(Host *host, Error *error);

/* For the folders below, which know no Host. */
Cancel host_cancel(Host *host);

void host_report_progress(const Host *host, double frames_done);
