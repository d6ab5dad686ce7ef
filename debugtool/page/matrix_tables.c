/* A matrix as tables, which debugtool/viewer/data/matrix.js reads. */
#include "debugtool/page/page.h"

/* Norms are logarithms with this many steps to a doubling, and a bias that leaves 0 for zero. */
#define NORM_STEPS 16
#define NORM_BIAS 4096

/* The whole pattern is counted on a grid of at most this many cells a side. */
enum {
    DENSITY_SIDE = 64
};

static double norm_code(const float *block)
{
    double squares = 0;
    for (int k = 0; k < 9; k++) {
        squares += square(block[k]);
    }
    return squares == 0 ? 0 : NORM_BIAS + NORM_STEPS * log2(squares) / 2;
}

static Status put_leading_rows(Tables *tables, const MatrixCopy *matrix)
{
    int count = int_min(matrix->row_nodes.count, PAGE_MATRIX_ROWS);
    const int *starts = matrix->row_starts.items;
    Table *rows = NULL;
    Table *blocks = NULL;
    TRY(tables_open(tables, (TableShape){NO_OBJECT, "matrix_rows", 3, 1}, count, &rows));
    TRY(tables_open(tables, (TableShape){NO_OBJECT, "matrix_blocks", 2, 1},
                    count > 0 ? starts[count] : 0, &blocks));
    for (int row = 0; row < count; row++) {
        table_set(rows, row,
                  (double[]){matrix->row_nodes.items[row], starts[row + 1] - starts[row],
                             norm_code(matrix->diagonal.items + 9 * row)});
        for (int at = starts[row]; at < starts[row + 1]; at++) {
            table_set(blocks, at,
                      (double[]){matrix->columns.items[at] - row,
                                 norm_code(matrix->values.items + 9 * at)});
        }
    }
    return STATUS_OK;
}

static Status put_density(Tables *tables, const MatrixCopy *matrix, int side)
{
    int size = matrix->row_nodes.count;
    Table *density = NULL;
    TRY(tables_open(tables, (TableShape){NO_OBJECT, "matrix_density", 1, 1}, side * side,
                    &density));
    int row = 0;
    for (int line = 0; line < side; line++) {
        double counts[DENSITY_SIDE] = {0};
        for (; row < size && (int64_t)row * side / size == line; row++) {
            counts[line]++;
            for (int at = matrix->row_starts.items[row]; at < matrix->row_starts.items[row + 1];
                 at++) {
                counts[(int64_t)matrix->columns.items[at] * side / size]++;
            }
        }
        for (int cell = 0; cell < side; cell++) {
            table_set(density, line * side + cell, &counts[cell]);
        }
    }
    return STATUS_OK;
}

Status page_put_matrix(Page *page, const MatrixCopy *matrix)
{
    int side = int_min(matrix->row_nodes.count, DENSITY_SIDE);
    Table *shape = NULL;
    TRY(tables_open(&page->tables, (TableShape){NO_OBJECT, "matrix_shape", 3, 1}, 1, &shape));
    table_set(shape, 0, (double[]){matrix->row_nodes.count, matrix->columns.count, side});
    TRY(put_leading_rows(&page->tables, matrix));
    return put_density(&page->tables, matrix, side);
}
