/* The numbers of a page: tables of whole numbers, of which each step stores what changed.
 *
 * Steps follow each other in one zlib stream, which debugtool/viewer/data/recording.js reads:
 *
 *     step    the number of tables that changed, then for each of them:
 *             its number, the change in its count of rows, the number N of rows that changed,
 *             a column of the gaps between those rows, and for each column one of differences
 *     column  a count of planes, then each plane as N bytes: the lowest byte of every number first
 *
 * Signs are folded (0, -1, 1, -2 become 0, 1, 2, 3), and lone numbers are LEB128. Differences can
 * be undone, so the page steps backwards as cheaply as forwards and needs no key frames. */
#pragma once

#include <stdbool.h>

#include "base/array.h"

typedef ARRAY(int64_t) Int64Array;

/* Of the scene, not of one object. */
enum {
    NO_OBJECT = -1
};

typedef struct TableShape {
    int object;
    const char *name; /* a literal */
    int columns;
    double unit; /* values are rounded to multiples of this */
} TableShape;

typedef struct Table {
    TableShape shape;
    int rows;
    int first_new_row; /* the count of rows before the last tables_open */
    int stored_rows;
    Int64Array cells;
    Int64Array stored_cells;
    IntArray touched_rows;
    ByteArray is_touched;
} Table;

/* A zeroed Tables is empty. */
typedef struct Tables {
    ARRAY(Table *) all;
    struct z_stream_s *deflater;
    ByteArray packed;
    ByteArray pending; /* not yet given to the deflater */
    Int64Array column;
} Tables;

void tables_free(Tables *tables);

/* Finds a table by its object and name, or makes it with this shape, and gives it `rows` rows. The
 * caller sets any that are new. */
Status tables_open(Tables *tables, TableShape shape, int rows, Table **table);

/* `values` has one for each column. They need not be finite. */
void table_set(Table *table, int row, const double *values);
/* For a table of three columns. */
void table_set_point(Table *table, int row, Vec3 point);
/* Leaves the row's other columns as they are, which costs nothing to store. */
void table_set_first(Table *table, int row, int64_t value);

/* Stores what has changed since the last step. */
Status tables_end_step(Tables *tables);
/* Completes `packed`. */
Status tables_finish(Tables *tables);
