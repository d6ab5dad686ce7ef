/* The things that a page can be made of. */
#pragma once

#include "base/cancel.h"
#include "base/os/path.h"
#include "debugtool/page/page.h"

typedef struct Filling {
    const char *input;
    Cancel cancel;
    const char *title;
    Page *page; /* empty, but for its stride and limit */
    /* How much of the input had been read, if it stopped early because the page was overfull. */
    double share;
    Error *error;
    Path altered; /* a snapshot whose checksum is wrong, or empty */
} Filling;

Status fill_from_gmsh(Filling *filling);
Status fill_from_mesh(Filling *filling);
Status fill_from_run(Filling *filling);
Status fill_from_snapshots(Filling *filling);
