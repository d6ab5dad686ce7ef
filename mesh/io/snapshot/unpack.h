/* Takes MessagePack apart, for the reader. Trusts nothing in it. */
#pragma once

#include <msgpack.h>

#include "mesh/io/snapshot/fields.h"

/* `unpacked` must have been initialised, and will point into `bytes`. */
Status unpack_file(const CharArray *bytes, msgpack_unpacked *unpacked, Error *error);
/* False only if the file ends in a checksum, and that is wrong. */
bool checksum_holds(const CharArray *bytes);

/* NULL if `map` is NULL or no map, or has no such key. */
const msgpack_object *unpack_member(const msgpack_object *map, const char *key);

/* Each of these is false if `object` is NULL or of another type. */
bool unpack_is_text(const msgpack_object *object, const char *text);
bool unpack_integer(const msgpack_object *object, int64_t least, int64_t most, int64_t *value);
bool unpack_handle(const msgpack_object *object, Handle *handle);

/* Sets the fields that `map` has, and leaves the others. */
Status unpack_fields(const msgpack_object *map, const StoredField *fields, Record *record,
                     Error *error);
