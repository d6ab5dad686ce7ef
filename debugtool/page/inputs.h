/* The things that a page can be made of. */
#pragma once

#include "debugtool/page/page.h"
#include "debugtool/view.h"

typedef struct Filling {
    const ViewJob *job;
    const char *title;
    Page *page; /* empty, but for its stride and limit */
    /* How much of the input had been read, if it stopped early because the page was overfull. */
    double share;
    Error *error;
    Path altered; /* as in ViewResult */
} Filling;

Status fill_from_gmsh(Filling *filling);
Status fill_from_mesh(Filling *filling);
Status fill_from_run(Filling *filling);
Status fill_from_snapshots(Filling *filling);
