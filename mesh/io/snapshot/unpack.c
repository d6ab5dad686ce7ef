#include "mesh/io/snapshot/unpack.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

/* The first byte of a value, from MessagePack's specification. */
enum {
    FIXED_MAP = 0x80,
    FIXED_ARRAY = 0x90,
    FIXED_TEXT = 0xA0,
    FIRST_TAG = 0xC0,
    UNUSED_TAG = 0xC1,
    ARRAY_16 = 0xDC,
    MAP_16 = 0xDE,
    FIXED_NEGATIVE = 0xE0,
};

/* For each tag from FIRST_TAG: the bytes of the length after it, and the bytes beyond those. */
static const uint8_t LENGTH_BYTES[] = {0, 0, 0, 0, 1, 2, 4, 1, 2, 4, 0, 0, 0, 0, 0, 0,
                                       0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 2, 4, 2, 4};
static const uint8_t FIXED_BYTES[] = {0, 0, 0, 0, 0, 0, 0, 1, 1,  1, 4, 8, 1, 2, 4, 8,
                                      1, 2, 4, 8, 2, 3, 5, 9, 17, 0, 0, 0, 0, 0, 0, 0};

/* A value, without the values in it. */
typedef struct Extent {
    int64_t bytes;
    int64_t children;
} Extent;

static Extent extent_of(const uint8_t *value, int64_t available)
{
    int tag = value[0];
    if (tag < FIXED_MAP || tag >= FIXED_NEGATIVE) {
        return (Extent){1, 0};
    }
    if (tag < FIXED_TEXT) {
        return (Extent){1, tag < FIXED_ARRAY ? 2 * (tag - FIXED_MAP) : tag - FIXED_ARRAY};
    }
    if (tag < FIRST_TAG) {
        return (Extent){1 + tag - FIXED_TEXT, 0};
    }
    int64_t head = 1 + LENGTH_BYTES[tag - FIRST_TAG];
    int64_t length = 0;
    for (int byte = 1; byte < head && byte < available; byte++) {
        length = length << 8 | value[byte];
    }
    if (tag >= ARRAY_16) {
        return (Extent){head, tag >= MAP_16 ? 2 * length : length};
    }
    return (Extent){head + FIXED_BYTES[tag - FIRST_TAG] + length, 0};
}

static bool ends_in_checksum(const CharArray *bytes)
{
    static const char KEY[] = SNAPSHOT_CHECKSUM_KEY "\xC4\x08";
    int start = bytes->count - SNAPSHOT_CHECKSUM_BYTES - (int)strlen(KEY);
    return start >= 0 && memcmp(bytes->items + start, KEY, strlen(KEY)) == 0;
}

bool checksum_holds(const CharArray *bytes)
{
    if (!ends_in_checksum(bytes)) {
        return true;
    }
    char checksum[SNAPSHOT_CHECKSUM_BYTES];
    size_t covered = (size_t)bytes->count - sizeof checksum;
    snapshot_checksum(bytes->items, covered, checksum);
    return memcmp(bytes->items + covered, checksum, sizeof checksum) == 0;
}

static Status damaged_at(int64_t offset, const char *cause, Error *error)
{
    return FAIL(error, STATUS_BAD_INPUT, "is damaged at byte %lld: %s", (long long)offset, cause);
}

/* msgpack-c allocates whatever a length claims, so a file must first prove to hold that much. */
static Status check_lengths(const CharArray *bytes, Error *error)
{
    const uint8_t *start = (const uint8_t *)bytes->items;
    int64_t offset = 0;
    int64_t pending = 1;
    while (pending > 0 && offset < bytes->count) {
        if (start[offset] == UNUSED_TAG) {
            return damaged_at(offset, "no MessagePack value starts so", error);
        }
        Extent extent = extent_of(start + offset, bytes->count - offset);
        pending += extent.children - 1;
        if (offset + extent.bytes + pending > bytes->count && ends_in_checksum(bytes)) {
            return damaged_at(offset, "by here it claims more than it holds", error);
        }
        offset += extent.bytes;
    }
    if (pending > 0 || offset > bytes->count) {
        return FAIL(error, STATUS_BAD_INPUT, "is cut short: it ends at byte %d, inside its data",
                    bytes->count);
    }
    return offset == bytes->count ? STATUS_OK : damaged_at(offset, "its data ends early", error);
}

Status unpack_file(const CharArray *bytes, msgpack_unpacked *unpacked, Error *error)
{
    int tag = bytes->count > 0 ? (uint8_t)bytes->items[0] : FIXED_MAP;
    if ((tag < FIXED_MAP || tag >= FIXED_ARRAY) && tag != MAP_16 && tag != MAP_16 + 1) {
        return FAIL(error, STATUS_BAD_INPUT, "is not a snapshot: byte 0 starts no MessagePack map");
    }
    TRY(check_lengths(bytes, error));
    size_t offset = 0;
    /* msgpack gives one code for a full heap and for its own full stack. */
    errno = 0;
    if (msgpack_unpack_next(unpacked, bytes->items, (size_t)bytes->count, &offset) !=
        MSGPACK_UNPACK_SUCCESS) {
        return errno == ENOMEM ? STATUS_NO_MEMORY
                               : damaged_at((int64_t)offset, "it nests too deeply", error);
    }
    return STATUS_OK;
}

bool unpack_is_text(const msgpack_object *object, const char *text)
{
    return object && object->type == MSGPACK_OBJECT_STR && object->via.str.size == strlen(text) &&
           memcmp(object->via.str.ptr, text, object->via.str.size) == 0;
}

const msgpack_object *unpack_member(const msgpack_object *map, const char *key)
{
    if (!map || map->type != MSGPACK_OBJECT_MAP) {
        return NULL;
    }
    for (uint32_t pair = 0; pair < map->via.map.size; pair++) {
        if (unpack_is_text(&map->via.map.ptr[pair].key, key)) {
            return &map->via.map.ptr[pair].val;
        }
    }
    return NULL;
}

bool unpack_integer(const msgpack_object *object, int64_t least, int64_t most, int64_t *value)
{
    bool fits = object &&
                (object->type == MSGPACK_OBJECT_NEGATIVE_INTEGER ||
                 (object->type == MSGPACK_OBJECT_POSITIVE_INTEGER && object->via.u64 <= INT64_MAX));
    *value = fits ? object->via.i64 : 0;
    return fits && *value >= least && *value <= most;
}

static bool is_array_of(const msgpack_object *object, int count)
{
    return object->type == MSGPACK_OBJECT_ARRAY && object->via.array.size == (uint32_t)count;
}

bool unpack_handle(const msgpack_object *object, Handle *handle)
{
    int64_t index = 0;
    int64_t generation = 0;
    bool is_handle =
        object && (object->type == MSGPACK_OBJECT_NIL ||
                   (is_array_of(object, 2) &&
                    unpack_integer(&object->via.array.ptr[0], 0, UINT32_MAX, &index) &&
                    unpack_integer(&object->via.array.ptr[1], 0, UINT32_MAX, &generation)));
    *handle = (Handle){(uint32_t)index, (uint32_t)generation};
    return is_handle;
}

static bool unpack_real(const msgpack_object *object, double *value)
{
    if (object->type == MSGPACK_OBJECT_FLOAT32 || object->type == MSGPACK_OBJECT_FLOAT64) {
        *value = object->via.f64;
        return true;
    }
    int64_t whole = 0;
    bool is_whole = unpack_integer(object, INT64_MIN, INT64_MAX, &whole);
    *value = (double)whole;
    return is_whole;
}

static bool unpack_value(const msgpack_object *object, StoredType type, StoredValue *value)
{
    int64_t whole = 0;
    bool fits = false;
    switch (type) {
    case STORED_DOUBLE:
        return unpack_real(object, &value->real);
    case STORED_HANDLE:
        return unpack_handle(object, &value->handle);
    case STORED_INT:
        fits = unpack_integer(object, INT_MIN, INT_MAX, &whole);
        value->integer = (int)whole;
        break;
    case STORED_FLAGS:
        fits = unpack_integer(object, 0, UINT32_MAX, &whole);
        value->flags = (uint32_t)whole;
        break;
    }
    return fits;
}

static bool unpack_field(const msgpack_object *object, const StoredField *field, Record *record)
{
    if (field->count > 1 && !is_array_of(object, field->count)) {
        return false;
    }
    const msgpack_object *values = field->count > 1 ? object->via.array.ptr : object;
    for (int index = 0; index < field->count; index++) {
        StoredValue value = {0};
        if (!unpack_value(&values[index], field->type, &value)) {
            return false;
        }
        record_set(record, field, index, value);
    }
    return true;
}

Status unpack_fields(const msgpack_object *map, const StoredField *fields, Record *record,
                     Error *error)
{
    for (const StoredField *field = fields; field->name; field++) {
        const msgpack_object *object = unpack_member(map, field->name);
        if (object && !unpack_field(object, field, record)) {
            return FAIL(error, STATUS_BAD_INPUT, "\"%s\" must be %d %s%s", field->name,
                        field->count, field->type == STORED_HANDLE ? "handle" : "number",
                        field->count > 1 ? "s" : "");
        }
    }
    return STATUS_OK;
}
