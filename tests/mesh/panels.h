/* Flat panels joined by threads, for the tests of sewing. */
#pragma once

#include "mesh/surface/surface.h"

/* A grid in a Surface. Its columns run along `across`, and its rows along `up`. */
typedef struct Panel {
    int first; /* position */
    int columns, rows;
} Panel;

/* It faces along across x up, and has its own UVs in metres. */
Panel panel_add(Surface *surface, Vec3 corner, Vec3 across, Vec3 up, int columns, int rows);

static inline int panel_at(Panel panel, int column, int row)
{
    return panel.first + row * (panel.columns + 1) + column;
}

void thread_add(Surface *surface, int a, int b);
/* Threads a column of each, wherever both have a row at the same fraction. */
void panels_sew(Surface *surface, Panel a, int a_column, Panel b, int b_column);

/* Two squares of side 1 that face away from each other, `gap` apart, threaded all round. */
Surface panels_pillow(int cells, double gap);
