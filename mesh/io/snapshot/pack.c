#include "mesh/io/snapshot/pack.h"

#include <float.h>
#include <msgpack.h>
#include <string.h>

void pack_clear(Pack *pack)
{
    pack->bytes.count = 0;
    pack->items = 0;
    pack->status = STATUS_OK;
}

static int append(void *context, const char *bytes, size_t count)
{
    Pack *pack = context;
    if (pack->status == STATUS_OK) {
        pack->status = array_append(&pack->bytes, bytes, count);
    }
    return 0;
}

#define PACKER(pack) (&(msgpack_packer){.data = (pack), .callback = append})

void pack_map(Pack *pack, int pairs)
{
    msgpack_pack_map(PACKER(pack), (size_t)pairs);
}

void pack_array(Pack *pack, int items)
{
    msgpack_pack_array(PACKER(pack), (size_t)items);
}

void pack_text(Pack *pack, const char *text)
{
    msgpack_pack_str(PACKER(pack), strlen(text));
    msgpack_pack_str_body(PACKER(pack), text, strlen(text));
}

void pack_integer(Pack *pack, int64_t value)
{
    msgpack_pack_int64(PACKER(pack), value);
}

void pack_boolean(Pack *pack, bool value)
{
    (void)(value ? msgpack_pack_true(PACKER(pack)) : msgpack_pack_false(PACKER(pack)));
}

void pack_nil(Pack *pack)
{
    msgpack_pack_nil(PACKER(pack));
}

void pack_handle(Pack *pack, Handle handle)
{
    if (handle.index == 0 && handle.generation == 0) {
        pack_nil(pack);
        return;
    }
    pack_array(pack, 2);
    pack_integer(pack, handle.index);
    pack_integer(pack, handle.generation);
}

void pack_items(Pack *pack, const Pack *items)
{
    pack_array(pack, items->items);
    append(pack, items->bytes.items, (size_t)items->bytes.count);
    if (items->status != STATUS_OK) {
        pack->status = items->status;
    }
}

void pack_checksum(Pack *pack)
{
    char checksum[SNAPSHOT_CHECKSUM_BYTES];
    pack_text(pack, SNAPSHOT_CHECKSUM_KEY);
    msgpack_pack_bin(PACKER(pack), sizeof checksum);
    snapshot_checksum(pack->bytes.items, (size_t)pack->bytes.count, checksum);
    msgpack_pack_bin_body(PACKER(pack), checksum, sizeof checksum);
}

/* In the shortest form that loses nothing. */
static void pack_real(Pack *pack, double value)
{
    if (!signbit(value) && value <= INT16_MAX && value == floor(value)) {
        pack_integer(pack, (int64_t)value);
    } else if (fabs(value) <= FLT_MAX && (double)(float)value == value) {
        msgpack_pack_float(PACKER(pack), (float)value);
    } else {
        msgpack_pack_double(PACKER(pack), value);
    }
}

static void pack_value(Pack *pack, StoredType type, StoredValue value)
{
    switch (type) {
    case STORED_DOUBLE:
        pack_real(pack, value.real);
        break;
    case STORED_INT:
        pack_integer(pack, value.integer);
        break;
    case STORED_FLAGS:
        pack_integer(pack, value.flags);
        break;
    case STORED_HANDLE:
        pack_handle(pack, value.handle);
        break;
    }
}

int count_changed_fields(const StoredField *fields, const Record *before, const Record *record)
{
    int count = 0;
    for (const StoredField *field = fields; field->name; field++) {
        count += !before || !records_agree(before, record, field);
    }
    return count;
}

void pack_changed_fields(Pack *pack, const StoredField *fields, const Record *before,
                         const Record *record)
{
    for (const StoredField *field = fields; field->name; field++) {
        if (before && records_agree(before, record, field)) {
            continue;
        }
        pack_text(pack, field->name);
        if (field->count > 1) {
            pack_array(pack, field->count);
        }
        for (int index = 0; index < field->count; index++) {
            pack_value(pack, field->type, record_get(record, field, index));
        }
    }
}
