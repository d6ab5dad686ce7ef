/* Turns elements into MessagePack, for the recorder. */
#pragma once

#include "mesh/io/snapshot/fields.h"

/* A zeroed Pack is empty. Once memory runs out, `status` says so and nothing more is added. */
typedef struct Pack {
    CharArray bytes;
    int items; /* the caller's count of what it holds, for the array that they will go in */
    Status status;
} Pack;

void pack_clear(Pack *pack);

void pack_map(Pack *pack, int pairs);
void pack_array(Pack *pack, int items);
void pack_text(Pack *pack, const char *text);
void pack_integer(Pack *pack, int64_t value);
void pack_boolean(Pack *pack, bool value);
void pack_nil(Pack *pack);
void pack_handle(Pack *pack, Handle handle);
/* Adds all that `items` holds, as an array. */
void pack_items(Pack *pack, const Pack *items);
/* Ends a file with the last key of its map. */
void pack_checksum(Pack *pack);

/* How many fields differ from `before`; all of them, if that is NULL. */
int count_changed_fields(const StoredField *fields, const Record *before, const Record *record);
/* Adds just those fields, as keys and values. */
void pack_changed_fields(Pack *pack, const StoredField *fields, const Record *before,
                         const Record *record);
