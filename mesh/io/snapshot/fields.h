/* What a snapshot stores of each element. One table serves the recorder, the reader and `inspect`:
 * a new field of an element needs a row there, and one in docs/snapshots.md. */
#pragma once

#include "mesh/by_kind.h"
#include "mesh/diff.h"

#define SNAPSHOT_FORMAT "pleat snapshot"
#define SNAPSHOT_CHECKSUM_KEY "checksum"

enum {
    SNAPSHOT_VERSION = 1,
    SNAPSHOT_CHECKSUM_BYTES = 8
};

/* Any one thing that is stored as a map of fields. */
typedef union Record {
    Node node;
    struct {
        Vert vert;
        Vec2 uv;
    };
    Edge edge;
    Face face;
    Operation operation;
} Record;

typedef enum StoredType {
    STORED_DOUBLE,
    STORED_INT,
    STORED_FLAGS,
    STORED_HANDLE,
} StoredType;

typedef struct StoredField {
    const char *name; /* NULL ends a list of fields */
    size_t offset;    /* in a Record */
    StoredType type;
    int count;          /* more than one is stored as an array */
    ElementKind target; /* of a handle */
} StoredField;

/* One value of a field; which member holds it follows from the field's type. */
typedef union StoredValue {
    double real;
    int integer;
    uint32_t flags;
    Handle handle;
} StoredValue;

const StoredField *element_fields(ElementKind kind);
const StoredField *operation_fields(void);
/* "nodes", "verts", "edges" or "faces". */
const char *element_list_name(ElementKind kind);

StoredValue record_get(const Record *record, const StoredField *field, int index);
void record_set(Record *record, const StoredField *field, int index, StoredValue value);
/* Bit for bit, so that a NaN equals itself. */
bool records_agree(const Record *a, const Record *b, const StoredField *field);

/* The element in a slot that holds one. Its UV is zero. */
Record record_in_slot(const Arena *arena, uint32_t slot);
/* Puts an element at exactly this handle, or makes a hole if its generation is even. The arena's
 * free list is not kept up. */
Status record_store(Arena *arena, Handle handle, const Record *record);

/* Of all of a file's bytes before the checksum's own. */
void snapshot_checksum(const char *bytes, size_t count, char checksum[SNAPSHOT_CHECKSUM_BYTES]);
