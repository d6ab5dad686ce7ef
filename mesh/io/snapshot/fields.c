#include "mesh/io/snapshot/fields.h"

#include <string.h>
#include <xxhash.h>

#define VALUES(name, member, type, count)                                                          \
    {                                                                                              \
        name, offsetof(Record, member), type, count, 0                                             \
    }
#define HANDLES(name, member, target, count)                                                       \
    {                                                                                              \
        name, offsetof(Record, member), STORED_HANDLE, count, target                               \
    }

static const StoredField NODE_FIELDS[] = {
    VALUES("position", node.position, STORED_DOUBLE, 3),
    VALUES("velocities", node.velocities, STORED_DOUBLE, 3 * VELOCITY_KINDS),
    HANDLES("first_vert", node.first_vert, ELEMENT_VERT, 1),
    VALUES("pin", node.pin, STORED_INT, 1),
    VALUES("flags", node.flags, STORED_FLAGS, 1),
    {0},
};

static const StoredField VERT_FIELDS[] = {
    HANDLES("node", vert.node, ELEMENT_NODE, 1),
    HANDLES("next_vert", vert.next_vert, ELEMENT_VERT, 1),
    HANDLES("first_edge", vert.first_edge, ELEMENT_EDGE, 1),
    VALUES("uv", uv, STORED_DOUBLE, 2),
    VALUES("rest", vert.rest, STORED_DOUBLE, 3),
    VALUES("input_face", vert.address.face, STORED_INT, 1),
    VALUES("weights", vert.address.weights, STORED_DOUBLE, 3),
    VALUES("sizing", vert.sizing, STORED_DOUBLE, 6),
    {0},
};

static const StoredField EDGE_FIELDS[] = {
    HANDLES("verts", edge.verts, ELEMENT_VERT, 2),
    HANDLES("next_edges", edge.next_edge, ELEMENT_EDGE, 2),
    HANDLES("faces", edge.faces, ELEMENT_FACE, 2),
    HANDLES("twin", edge.twin, ELEMENT_EDGE, 1),
    VALUES("flags", edge.flags, STORED_FLAGS, 1),
    {0},
};

static const StoredField FACE_FIELDS[] = {
    HANDLES("verts", face.verts, ELEMENT_VERT, 3),
    HANDLES("edges", face.edges, ELEMENT_EDGE, 3),
    {0},
};

static const StoredField OPERATION_FIELDS[] = {
    HANDLES("edge", operation.edge, ELEMENT_EDGE, 1),
    HANDLES("ends", operation.ends, ELEMENT_NODE, 2),
    HANDLES("wings", operation.wings, ELEMENT_NODE, 2),
    VALUES("position", operation.position, STORED_DOUBLE, 3),
    {0},
};

const StoredField *element_fields(ElementKind kind)
{
    static const StoredField *const FIELDS[ELEMENT_KINDS] = {NODE_FIELDS, VERT_FIELDS, EDGE_FIELDS,
                                                             FACE_FIELDS};
    return FIELDS[kind];
}

const StoredField *operation_fields(void)
{
    return OPERATION_FIELDS;
}

const char *element_list_name(ElementKind kind)
{
    static const char *const NAMES[ELEMENT_KINDS] = {"nodes", "verts", "edges", "faces"};
    return NAMES[kind];
}

static size_t value_bytes(const StoredField *field)
{
    static const size_t BYTES[] = {[STORED_DOUBLE] = sizeof(double),
                                   [STORED_INT] = sizeof(int),
                                   [STORED_FLAGS] = sizeof(uint32_t),
                                   [STORED_HANDLE] = sizeof(Handle)};
    return BYTES[field->type];
}

StoredValue record_get(const Record *record, const StoredField *field, int index)
{
    StoredValue value = {0};
    size_t bytes = value_bytes(field);
    memcpy(&value, (const char *)record + field->offset + (size_t)index * bytes, bytes);
    return value;
}

void record_set(Record *record, const StoredField *field, int index, StoredValue value)
{
    size_t bytes = value_bytes(field);
    memcpy((char *)record + field->offset + (size_t)index * bytes, &value, bytes);
}

bool records_agree(const Record *a, const Record *b, const StoredField *field)
{
    return memcmp((const char *)a + field->offset, (const char *)b + field->offset,
                  (size_t)field->count * value_bytes(field)) == 0;
}

Record record_in_slot(const Arena *arena, uint32_t slot)
{
    Record record;
    memset(&record, 0, sizeof record);
    memcpy(&record, arena->items + slot * arena->item_bytes, arena->item_bytes);
    return record;
}

Status record_store(Arena *arena, Handle handle, const Record *record)
{
    if (handle.index >= (uint32_t)arena->slots) {
        TRY(arena_reserve(arena, (int)handle.index + 1 - arena->slots));
        while ((uint32_t)arena->slots <= handle.index) {
            arena->generations[arena->slots++] = 0;
        }
    }
    arena->count += (int)(handle.generation & 1) - (int)(arena->generations[handle.index] & 1);
    arena->generations[handle.index] = handle.generation;
    if (handle.generation & 1) {
        memcpy(arena->items + handle.index * arena->item_bytes, record, arena->item_bytes);
    }
    return STATUS_OK;
}

void snapshot_checksum(const char *bytes, size_t count, char checksum[SNAPSHOT_CHECKSUM_BYTES])
{
    XXH64_canonical_t big_endian;
    XXH64_canonicalFromHash(&big_endian, XXH64(bytes, count, 0));
    memcpy(checksum, big_endian.digest, SNAPSHOT_CHECKSUM_BYTES);
}
