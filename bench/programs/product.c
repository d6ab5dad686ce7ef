/* product csr|DEVICE SIDE: the seconds of one product with a sheet's matrix, which it checks. */
#include <stdio.h>
#include <string.h>

#include "bench/rig.h"
#include "bench/timing.h"
#include "gpu/kernels/solver/layout.h"
#include "gpu/solver/parts.h"
#include "gpu/system.h"

typedef struct Product {
    Vec3Array x; /* by node, as is y */
    Vec3Array y;
    Vec3Array expected;
    FloatArray floats;

    /* Plain compressed rows of doubles, with the nodes in the system's own order. */
    MatrixCopy blocks;
    IntArray starts;
    IntArray columns;
    DoubleArray values;
    DoubleArray scalar_x;
    DoubleArray scalar_y;
} Product;

static Status add_scalars(Product *product, const float *values, int block_column)
{
    for (int axis = 0; axis < 3; axis++) {
        TRY(array_push(&product->columns, 3 * block_column + axis));
        TRY(array_push(&product->values, values[axis]));
    }
    return STATUS_OK;
}

static Status build_scalar_rows(Rig *rig, Product *product)
{
    const MatrixCopy *blocks = &product->blocks;
    TRY(system_copy_matrix(rig->system, &product->blocks, &rig->error));
    TRY(array_push(&product->starts, 0));
    for (int row = 0; row < blocks->row_nodes.count; row++) {
        Vec3 x = product->x.items[blocks->row_nodes.items[row]];
        TRY(array_append(&product->scalar_x, ((double[]){x.x, x.y, x.z}), 3));
        for (int axis = 0; axis < 3; axis++) {
            TRY(add_scalars(product, &blocks->diagonal.items[9 * row + 3 * axis], row));
            for (int at = blocks->row_starts.items[row]; at < blocks->row_starts.items[row + 1];
                 at++) {
                TRY(add_scalars(product, &blocks->values.items[9 * at + 3 * axis],
                                blocks->columns.items[at]));
            }
            TRY(array_push(&product->starts, product->columns.count));
        }
    }
    return array_resize(&product->scalar_y, product->scalar_x.count);
}

static Status multiply_scalars(void *context)
{
    const Product *product = context;
    const int *starts = product->starts.items;
    const int *columns = product->columns.items;
    const double *values = product->values.items;
    const double *x = product->scalar_x.items;
    for (int repeat = 0; repeat < PRODUCTS_PER_RUN; repeat++) {
        for (int row = 0; row < product->scalar_y.count; row++) {
            double sum = 0;
            for (int at = starts[row]; at < starts[row + 1]; at++) {
                sum += values[at] * x[columns[at]];
            }
            product->scalar_y.items[row] = sum;
        }
    }
    return STATUS_OK;
}

static Status time_scalars(Rig *rig, Product *product, double *seconds)
{
    TRY(build_scalar_rows(rig, product));
    TRY(time_median(multiply_scalars, product, LEAST_RUNS, seconds));
    *seconds /= PRODUCTS_PER_RUN;
    for (int row = 0; row < product->y.count; row++) {
        const double *y = &product->scalar_y.items[3 * row];
        product->y.items[product->blocks.row_nodes.items[row]] = vec3(y[0], y[1], y[2]);
    }
    return STATUS_OK;
}

static Status time_bins(Rig *rig, Product *product, double *seconds)
{
    System *system = rig->system;
    const int *rows = system_node_rows(system);
    TRY(array_resize_zeroed(&product->floats, 4 * system_row_count(system)));
    float *floats = product->floats.items;
    for (int node = 0; node < product->x.count; node++) {
        Vec3 x = product->x.items[node];
        memcpy(&floats[4 * rows[node]], (float[]){(float)x.x, (float)x.y, (float)x.z, 0},
               QUAD_BYTES);
    }
    TRY(buffer_write_array(rig->device, &system->direction, &product->floats));
    TRY(rig_time_product(rig, seconds));
    size_t bytes = (size_t)system_row_count(system) * 3 * sizeof(float);
    TRY(buffer_read(rig->device, system->product, floats, bytes, &rig->error));
    for (int node = 0; node < product->y.count; node++) {
        const float *y = &floats[INTERLEAVED(rows[node], 3)];
        product->y.items[node] = vec3(y[0], y[BIN_ROWS], y[2 * BIN_ROWS]);
    }
    return STATUS_OK;
}

static Status check(Rig *rig, Product *product)
{
    TRY(array_resize(&product->expected, product->x.count));
    sheet_multiply(&rig->sheet, product->x.items, product->expected.items);
    for (int node = 0; node < product->x.count; node++) {
        double off = vec3_distance(product->y.items[node], product->expected.items[node]);
        if (!rig->sheet.fixed.items[node] && !(off < 0.01)) {
            return FAIL(&rig->error, STATUS_FAILED, "the product is off by %g at node %d", off,
                        node);
        }
    }
    return STATUS_OK;
}

static Status measure(Rig *rig, Product *product, const char *kind, const char *side)
{
    bool is_scalar = strcmp(kind, "csr") == 0;
    TRY(rig_open(rig, is_scalar ? "cpu" : kind, side));
    for (int node = 0; node < rig->sheet.positions.count; node++) {
        TRY(array_push(&product->x, vec3(sin(node), cos(node), sin(3.0 * node))));
    }
    TRY(array_resize(&product->y, product->x.count));
    double seconds = 0;
    TRY((is_scalar ? time_scalars : time_bins)(rig, product, &seconds));
    TRY(check(rig, product));
    printf("{\"seconds\": %g}\n", seconds);
    return STATUS_OK;
}

int main(int count, char **words)
{
    static Product product;
    Rig rig = {.error = {"usage: product csr|DEVICE SIDE"}};
    return rig_close(&rig,
                     count == 3 ? measure(&rig, &product, words[1], words[2]) : STATUS_BAD_INPUT);
}
