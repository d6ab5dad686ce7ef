#include "debugtool/page/tables.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Differences of these stay under 2^53, so JavaScript holds them exactly. */
#define LARGEST_CELL 0x1p45
#define NOT_FINITE_CELL ((int64_t)1 << 46)

enum {
    /* A plane this long earns a Huffman code of its own: neighbouring planes have little alike. */
    OWN_CODE_BYTES = 512,
    DEFLATE_ROOM_BYTES = 1 << 16,
    DEFLATE_LEVEL = 6,
    DEFLATE_MEMORY_LEVEL = 9,
};

void tables_free(Tables *tables)
{
    for (int i = 0; i < tables->all.count; i++) {
        Table *table = tables->all.items[i];
        array_free(&table->cells, &table->stored_cells, &table->touched_rows, &table->is_touched);
        free(table);
    }
    if (tables->deflater) {
        deflateEnd(tables->deflater);
        free(tables->deflater);
    }
    array_free(&tables->all, &tables->packed, &tables->pending, &tables->column);
    *tables = (Tables){0};
}

static Status grow_table(Table *table, int rows)
{
    int had = table->is_touched.count;
    int64_t columns = table->shape.columns;
    TRY(array_resize(&table->cells, rows * columns));
    TRY(array_resize(&table->stored_cells, rows * columns));
    TRY(array_reserve(&table->touched_rows, rows));
    TRY(array_resize(&table->is_touched, rows));
    size_t added_bytes = (size_t)(rows - had) * columns * sizeof(int64_t);
    memset(table->cells.items + had * columns, 0, added_bytes);
    memset(table->stored_cells.items + had * columns, 0, added_bytes);
    memset(table->is_touched.items + had, 0, (size_t)(rows - had));
    return STATUS_OK;
}

Status tables_open(Tables *tables, TableShape shape, int rows, Table **table)
{
    *table = NULL;
    for (int i = 0; i < tables->all.count && !*table; i++) {
        const TableShape *known = &tables->all.items[i]->shape;
        if (known->object == shape.object && strcmp(known->name, shape.name) == 0) {
            *table = tables->all.items[i];
        }
    }
    if (!*table) {
        TRY(array_reserve_raw(&tables->all, tables->all.count + 1, sizeof(Table *)));
        *table = calloc(1, sizeof(Table));
        if (!*table) {
            return STATUS_NO_MEMORY;
        }
        (*table)->shape = shape;
        tables->all.items[tables->all.count++] = *table;
    }
    if (rows > (*table)->is_touched.count) {
        TRY(grow_table(*table, rows));
    }
    (*table)->first_new_row = (*table)->rows;
    (*table)->rows = rows;
    return STATUS_OK;
}

static void touch(Table *table, int row)
{
    if (!table->is_touched.items[row]) {
        table->is_touched.items[row] = true;
        table->touched_rows.items[table->touched_rows.count++] = row;
    }
}

static int64_t cell_of(const Table *table, double value)
{
    double units = clamped(value / table->shape.unit, -LARGEST_CELL, LARGEST_CELL);
    return isfinite(value) ? llrint(units) : NOT_FINITE_CELL;
}

void table_set(Table *table, int row, const double *values)
{
    int64_t *cells = table->cells.items + (int64_t)row * table->shape.columns;
    for (int column = 0; column < table->shape.columns; column++) {
        cells[column] = cell_of(table, values[column]);
    }
    touch(table, row);
}

void table_set_point(Table *table, int row, Vec3 point)
{
    int64_t *cells = table->cells.items + (int64_t)row * 3;
    cells[0] = cell_of(table, point.x);
    cells[1] = cell_of(table, point.y);
    cells[2] = cell_of(table, point.z);
    touch(table, row);
}

void table_set_first(Table *table, int row, int64_t value)
{
    table->cells.items[(int64_t)row * table->shape.columns] = value;
    touch(table, row);
}

static Status deflate_pending(Tables *tables, int flush)
{
    if (!tables->deflater) {
        tables->deflater = calloc(1, sizeof(z_stream));
        if (!tables->deflater ||
            deflateInit2(tables->deflater, DEFLATE_LEVEL, Z_DEFLATED, MAX_WBITS,
                         DEFLATE_MEMORY_LEVEL, Z_FILTERED) != Z_OK) {
            return STATUS_NO_MEMORY;
        }
    }
    z_stream *deflater = tables->deflater;
    deflater->next_in = tables->pending.items;
    deflater->avail_in = (uInt)tables->pending.count;
    tables->pending.count = 0;
    do {
        TRY(array_reserve(&tables->packed, (int64_t)tables->packed.count + DEFLATE_ROOM_BYTES));
        deflater->next_out = tables->packed.items + tables->packed.count;
        deflater->avail_out = DEFLATE_ROOM_BYTES;
        deflate(deflater, flush);
        tables->packed.count += DEFLATE_ROOM_BYTES - (int)deflater->avail_out;
    } while (deflater->avail_out == 0);
    return STATUS_OK;
}

static uint64_t fold_sign(int64_t value)
{
    return value < 0 ? (uint64_t)-value * 2 - 1 : (uint64_t)value * 2;
}

static Status store_number(Tables *tables, int value)
{
    uint64_t code = fold_sign(value);
    for (; code > 127; code >>= 7) {
        TRY(array_push(&tables->pending, (uint8_t)(code | 128)));
    }
    return array_push(&tables->pending, (uint8_t)code);
}

static Status store_column(Tables *tables)
{
    const Int64Array *column = &tables->column;
    uint64_t bits = 0;
    for (int i = 0; i < column->count; i++) {
        bits |= fold_sign(column->items[i]);
    }
    int planes = 0;
    while (bits >> (8 * planes)) {
        planes++;
    }
    TRY(store_number(tables, planes));
    for (int plane = 0; plane < planes; plane++) {
        for (int i = 0; i < column->count; i++) {
            TRY(array_push(&tables->pending,
                           (uint8_t)(fold_sign(column->items[i]) >> (8 * plane))));
        }
        if (column->count >= OWN_CODE_BYTES) {
            TRY(deflate_pending(tables, Z_BLOCK));
        }
    }
    return STATUS_OK;
}

/* Leaves in `touched_rows` only those that exist and differ from what is stored. */
static void settle_touched_rows(Table *table)
{
    size_t columns = (size_t)table->shape.columns;
    int kept = 0;
    for (int i = 0; i < table->touched_rows.count; i++) {
        int row = table->touched_rows.items[i];
        table->is_touched.items[row] = false;
        if (row < table->rows &&
            memcmp(table->cells.items + row * columns, table->stored_cells.items + row * columns,
                   columns * sizeof(int64_t)) != 0) {
            table->touched_rows.items[kept++] = row;
        }
    }
    table->touched_rows.count = kept;
}

static bool has_changed(const Table *table)
{
    return table->touched_rows.count > 0 || table->rows != table->stored_rows;
}

static Status store_table(Tables *tables, Table *table)
{
    const int *rows = table->touched_rows.items;
    int count = table->touched_rows.count;
    TRY(store_number(tables, table->rows - table->stored_rows));
    TRY(store_number(tables, count));
    TRY(array_resize(&tables->column, count));
    for (int i = 0; i < count; i++) {
        tables->column.items[i] = rows[i] - (i > 0 ? rows[i - 1] : 0);
    }
    TRY(store_column(tables));
    for (int column = 0; column < table->shape.columns; column++) {
        for (int i = 0; i < count; i++) {
            int64_t cell = (int64_t)rows[i] * table->shape.columns + column;
            tables->column.items[i] = table->cells.items[cell] - table->stored_cells.items[cell];
            table->stored_cells.items[cell] = table->cells.items[cell];
        }
        TRY(store_column(tables));
    }
    table->stored_rows = table->rows;
    table->touched_rows.count = 0;
    return STATUS_OK;
}

Status tables_end_step(Tables *tables)
{
    int changed = 0;
    for (int i = 0; i < tables->all.count; i++) {
        settle_touched_rows(tables->all.items[i]);
        changed += has_changed(tables->all.items[i]);
    }
    TRY(store_number(tables, changed));
    for (int i = 0; i < tables->all.count; i++) {
        if (has_changed(tables->all.items[i])) {
            TRY(store_number(tables, i));
            TRY(store_table(tables, tables->all.items[i]));
        }
    }
    return deflate_pending(tables, Z_NO_FLUSH);
}

Status tables_finish(Tables *tables)
{
    return deflate_pending(tables, Z_FINISH);
}
