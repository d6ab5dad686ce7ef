#include "gpu/tables/row_tables.h"

#include "gpu/kernels/nodes/layout.h"

enum {
    ROWS_PER_CHUNK = 256
};

/* What a loop reads and writes; each uses some of it. */
typedef struct Transfer {
    const int *row_nodes; /* -1 for padding */
    const Vec3 *values;
    const Vec3 *origins;
    const NodeLoad *loads;
    float *table;
    float *fine_table;
} Transfer;

static void put_vec3(float *fields, ptrdiff_t stride, Vec3 value)
{
    fields[0] = (float)value.x;
    fields[stride] = (float)value.y;
    fields[2 * stride] = (float)value.z;
}

static void put_quad(float *table, ptrdiff_t row, Vec3 value)
{
    put_vec3(&table[4 * row], 1, value);
    table[4 * row + 3] = 0;
}

static Vec3 value_at(const Vec3 *values, int node)
{
    return values && node >= 0 ? values[node] : vec3(0, 0, 0);
}

/* Lets `task` fill a table of `row_bytes` for each row. */
static Status fill(Rows rows, Buffer **table, size_t row_bytes, PoolTask *task, Transfer transfer)
{
    int count = system_row_count(rows.system);
    transfer.row_nodes = system_row_nodes(rows.system);
    TRY(buffer_edit(rows.device, table, (size_t)count * row_bytes, &transfer.table));
    pool_run(rows.pool, count, ROWS_PER_CHUNK, task, &transfer);
    return STATUS_OK;
}

static void put_differences(void *context, int first, int end)
{
    Transfer transfer = *(const Transfer *)context;
    for (int row = first; row < end; row++) {
        int node = transfer.row_nodes[row];
        put_quad(transfer.table, row,
                 vec3_sub(value_at(transfer.values, node), value_at(transfer.origins, node)));
    }
}

Status rows_write_quads(Rows rows, Buffer **table, const Vec3 *values, const Vec3 *origins)
{
    return fill(rows, table, QUAD_BYTES, put_differences,
                (Transfer){.values = values, .origins = origins});
}

/* The leading 24 bits of each coordinate, which a float holds exactly (Dekker 1971). A cast to
 * float and back would do, but gcc 12's vectoriser drops it. */
static Vec3 coarse_part(Vec3 value)
{
    Vec3 scaled = vec3_scale(value, 0x1p29 + 1);
    return vec3_sub(scaled, vec3_sub(scaled, value));
}

static void put_positions(void *context, int first, int end)
{
    Transfer transfer = *(const Transfer *)context;
    for (int row = first; row < end; row++) {
        Vec3 position = value_at(transfer.values, transfer.row_nodes[row]);
        Vec3 coarse = coarse_part(position);
        put_quad(transfer.table, row, coarse);
        put_quad(transfer.fine_table, row, vec3_sub(position, coarse));
    }
}

Status rows_write_positions(Rows rows, Buffer **coarse, Buffer **fine, const Vec3 *positions)
{
    Transfer transfer = {.values = positions};
    size_t bytes = (size_t)system_row_count(rows.system) * QUAD_BYTES;
    TRY(buffer_edit(rows.device, fine, bytes, &transfer.fine_table));
    return fill(rows, coarse, QUAD_BYTES, put_positions, transfer);
}

static void put_loads(void *context, int first, int end)
{
    static const NodeLoad none;
    Transfer transfer = *(const Transfer *)context;
    for (int row = first; row < end; row++) {
        int node = transfer.row_nodes[row];
        const NodeLoad *load = node < 0 ? &none : &transfer.loads[node];
        float *fields = &transfer.table[TILE_INDEX((ptrdiff_t)row, 0, ROW_FIELDS)];
        put_vec3(&fields[TILE_INDEX(0, ROW_TARGET, ROW_FIELDS)], BIN_ROWS, load->target);
        put_vec3(&fields[TILE_INDEX(0, ROW_NORMAL, ROW_FIELDS)], BIN_ROWS, load->normal);
        put_vec3(&fields[TILE_INDEX(0, ROW_PLACE, ROW_FIELDS)], BIN_ROWS,
                 vec3_sub(transfer.values[int_max(node, 0)], transfer.values[0]));
        fields[TILE_INDEX(0, ROW_INERTIA, ROW_FIELDS)] = (float)load->inertia;
        fields[TILE_INDEX(0, ROW_AIR, ROW_FIELDS)] = (float)load->air;
        fields[TILE_INDEX(0, ROW_DRAG, ROW_FIELDS)] = (float)load->drag;
        fields[TILE_INDEX(0, ROW_SLOW, ROW_FIELDS)] = (float)load->slow;
    }
}

Status rows_write_loads(Rows rows, Buffer **table, const NodeLoad *loads, const Vec3 *positions)
{
    return fill(rows, table, ROW_FIELDS * sizeof(float), put_loads,
                (Transfer){.values = positions, .loads = loads});
}

typedef struct Reading {
    const int *node_rows;
    const float *table;
    Vec3 *values;
} Reading;

static void get_quads(void *context, int first, int end)
{
    Reading reading = *(const Reading *)context;
    for (int node = first; node < end; node++) {
        const float *quad = &reading.table[4 * (ptrdiff_t)reading.node_rows[node]];
        reading.values[node] = vec3(quad[0], quad[1], quad[2]);
    }
}

void rows_take_quads(Rows rows, const float *table, Vec3 *values, int node_count)
{
    Reading reading = {system_node_rows(rows.system), table, values};
    pool_run(rows.pool, node_count, ROWS_PER_CHUNK, get_quads, &reading);
}
