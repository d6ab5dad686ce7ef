#include "scene/cache/table.h"

#include <string.h>

#include "mesh/by_kind.h"

static size_t slot_of(TableRows rows, int row)
{
    return rows.slots ? rows.slots[row] : row;
}

static size_t numbers_in_field(const TableField *field)
{
    return field->bytes / (field->is_handle ? sizeof(Handle) : (size_t)field->type);
}

/* Given a constant `bytes`, each copy is one move. */
static inline void gather_numbers(const char *first, size_t stride, TableRows rows, size_t parts,
                                  size_t bytes, uint8_t *restrict column)
{
    for (int row = 0; row < rows.count; row++) {
        const char *field = first + slot_of(rows, row) * stride;
        for (size_t part = 0; part < parts; part++) {
            memcpy(column + (part * rows.count + row) * bytes, field + part * bytes, bytes);
        }
    }
}

static void gather_handles(const char *first, size_t stride, TableRows rows, size_t parts,
                           uint8_t *restrict column)
{
    for (int row = 0; row < rows.count; row++) {
        const char *field = first + slot_of(rows, row) * stride;
        for (size_t part = 0; part < parts; part++) {
            Handle handle;
            memcpy(&handle, field + part * sizeof handle, sizeof handle);
            uint32_t stored = (handle.index + 1) * HANDLE_IS_SET(handle);
            memcpy(column + (part * rows.count + row) * sizeof stored, &stored, sizeof stored);
        }
    }
}

/* A column holds the field's first number for every row, then its second: like stays with like. */
static void gather(const Table *table, const TableField *field, TableRows rows, uint8_t *column)
{
    if (rows.count == 0) {
        return;
    }
    size_t parts = numbers_in_field(field);
    const char *first = (char *)rows.items + field->offset;
    if (field->is_handle) {
        gather_handles(first, table->item_bytes, rows, parts, column);
    } else if (field->type == COLUMN_DOUBLES) {
        gather_numbers(first, table->item_bytes, rows, parts, COLUMN_DOUBLES, column);
    } else {
        gather_numbers(first, table->item_bytes, rows, parts, COLUMN_INTS, column);
    }
}

Status table_put(ArchiveWriter *writer, const char *group, const Table *table, TableRows rows,
                 ByteArray *scratch)
{
    for (int index = 0; index < table->field_count; index++) {
        const TableField *field = &table->fields[index];
        int64_t count = (int64_t)numbers_in_field(field) * rows.count;
        TRY(array_resize(scratch, count * field->type));
        gather(table, field, rows, scratch->items);
        TRY(archive_put(writer, group, field->name, field->type, scratch->items, count));
    }
    return STATUS_OK;
}

/* False if one names no element. */
static bool scatter_handles(const uint8_t *column, const Arena *arena, TableRows rows, size_t parts,
                            size_t stride, char *first)
{
    bool is_whole = true;
    for (int row = 0; row < rows.count; row++) {
        char *field = first + slot_of(rows, row) * stride;
        for (size_t part = 0; part < parts; part++) {
            uint32_t stored = 0;
            memcpy(&stored, column + (part * rows.count + row) * sizeof stored, sizeof stored);
            Handle handle = {0, 0};
            if (stored > 0 && stored <= (uint32_t)arena->slots) {
                handle = (Handle){stored - 1, arena->generations[stored - 1]};
            }
            memcpy(field + part * sizeof handle, &handle, sizeof handle);
            is_whole &= stored == 0 || (handle.generation & 1);
        }
    }
    return is_whole;
}

static inline void scatter_numbers(const uint8_t *restrict column, size_t bytes, TableRows rows,
                                   size_t parts, size_t stride, char *first)
{
    for (int row = 0; row < rows.count; row++) {
        char *field = first + slot_of(rows, row) * stride;
        for (size_t part = 0; part < parts; part++) {
            memcpy(field + part * bytes, column + (part * rows.count + row) * bytes, bytes);
        }
    }
}

/* Row by row, since the structs are far larger than the processor's cache. */
static bool scatter(const Table *table, const TableField *field, TableRows rows, const Mesh *mesh,
                    const uint8_t *column)
{
    if (rows.count == 0) {
        return true;
    }
    size_t parts = numbers_in_field(field);
    char *first = (char *)rows.items + field->offset;
    if (field->is_handle) {
        return scatter_handles(column, mesh_arena(mesh, field->target), rows, parts,
                               table->item_bytes, first);
    }
    if (field->type == COLUMN_DOUBLES) {
        scatter_numbers(column, COLUMN_DOUBLES, rows, parts, table->item_bytes, first);
    } else {
        scatter_numbers(column, COLUMN_INTS, rows, parts, table->item_bytes, first);
    }
    return true;
}

Status table_get(Archive *archive, const char *group, const Table *table, TableRows rows,
                 const Mesh *mesh, ByteArray *scratch)
{
    for (int index = 0; index < table->field_count; index++) {
        const TableField *field = &table->fields[index];
        int64_t count = (int64_t)numbers_in_field(field) * rows.count;
        TRY(array_resize(scratch, count * field->type));
        TRY(archive_get(archive, group, field->name, field->type, scratch->items, count));
        if (!scatter(table, field, rows, mesh, scratch->items)) {
            return ARCHIVE_FAIL(archive, "%s.%s names an element that is not there", group,
                                field->name);
        }
    }
    return STATUS_OK;
}
