/* Where faces or tetrahedra go in the kernels' tables, and how each row finds their forces. */
#pragma once

#include "base/array.h"

/* A zeroed Tiling is empty. */
typedef struct Tiling {
    int count;              /* in whole tiles, with at least one element of padding */
    IntArray places;        /* of each element in the tables */
    IntArray elements;      /* at each place, before the padding */
    IntArray source_starts; /* by bin, into sources */
    IntArray sources;       /* each row's forces, interleaved and padded like the matrix */
    IntArray tallies;       /* by bin, then by row */
} Tiling;

/* Takes one row of each element in `places`. Elements follow the order of those rows, so that each
 * kernel gathers from memory it has just read. */
Status tiling_place(Tiling *tiling, int bins);

/* `rows` is a table of `field_count` fields, whose first `node_count` are the rows that an element
 * has a force on. The padding's forces must be zero. */
Status tiling_list_sources(Tiling *tiling, const int *rows, int node_count, int field_count,
                           int bins);

/* Writes one element's fields into a table. */
void tiling_put(const Tiling *tiling, float *table, int element, const float *fields,
                int field_count);

void tiling_free(Tiling *tiling);
