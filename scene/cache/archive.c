#include "scene/cache/archive.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>
#include <zstd.h>

#include "base/os/file.h"

/* The envelope (magic, version, length, and the checksum at the end) never changes, so any version
 * can tell a newer file from a damaged one. */
static const char MAGIC[] = "PLEATARC";

enum {
    ARCHIVE_VERSION = 1, /* rises only when older readers would misread a file */
    MAGIC_BYTES = sizeof MAGIC - 1,
    VERSION_AT = MAGIC_BYTES,
    LENGTH_AT = VERSION_AT + 4,
    HEADER_BYTES = LENGTH_AT + 8,
    CHECKSUM_BYTES = 8,
    BLOCK_NUMBERS = 64,     /* a cache line of each plane */
    PART_BYTES = 128 << 10, /* of a file, written at once */
    COLUMN_NAME_BYTES = 128,
    COLUMN_HEAD_BYTES = 1 + 4 + 4, /* after the name: type, count, packed bytes */
    /* A level below 1 skips entropy coding, which gains little on the low bytes of doubles. From
     * -1 to this, a frame takes about a fifth less time and a twentieth more space. */
    COMPRESSION_LEVEL = -10
};

static void store_number(uint8_t *at, uint64_t number, int bytes)
{
    for (int byte = 0; byte < bytes; byte++) {
        at[byte] = (uint8_t)(number >> 8 * byte);
    }
}

static uint64_t load_number(const uint8_t *at, int bytes)
{
    uint64_t number = 0;
    for (int byte = 0; byte < bytes; byte++) {
        number |= (uint64_t)at[byte] << 8 * byte;
    }
    return number;
}

/* Where, in a number in memory, its byte of rank `plane` is: 0 is the least. */
static size_t byte_place(size_t plane, size_t width)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? plane : width - 1 - plane;
}

/* Given a constant width, compilers turn each block into vector shuffles. */
static inline void split_blocks(const uint8_t *restrict values, size_t count, size_t width,
                                uint8_t *restrict planes)
{
    size_t item = 0;
    for (; item + BLOCK_NUMBERS <= count; item += BLOCK_NUMBERS) {
        uint8_t block[COLUMN_DOUBLES][BLOCK_NUMBERS];
        for (size_t number = 0; number < BLOCK_NUMBERS; number++) {
#pragma GCC unroll 8
            for (size_t plane = 0; plane < width; plane++) {
                block[plane][number] = values[(item + number) * width + byte_place(plane, width)];
            }
        }
        for (size_t plane = 0; plane < width; plane++) {
            memcpy(planes + plane * count + item, block[plane], BLOCK_NUMBERS);
        }
    }
    for (; item < count; item++) {
        for (size_t plane = 0; plane < width; plane++) {
            planes[plane * count + item] = values[item * width + byte_place(plane, width)];
        }
    }
}

/* All the numbers' lowest bytes, then all their next: high bytes then form long runs, and random
 * low ones are passed over quickly. */
static void split_planes(const uint8_t *values, size_t count, ColumnType type, uint8_t *planes)
{
    if (type == COLUMN_DOUBLES) {
        split_blocks(values, count, COLUMN_DOUBLES, planes);
    } else if (type == COLUMN_INTS) {
        split_blocks(values, count, COLUMN_INTS, planes);
    } else {
        memcpy(planes, values, count);
    }
}

static inline void join_numbers(const uint8_t *restrict planes, size_t count, size_t width,
                                uint8_t *restrict values)
{
    size_t item = 0;
    for (; item + BLOCK_NUMBERS <= count; item += BLOCK_NUMBERS) {
        for (size_t number = 0; number < BLOCK_NUMBERS; number++) {
#pragma GCC unroll 8
            for (size_t plane = 0; plane < width; plane++) {
                values[(item + number) * width + byte_place(plane, width)] =
                    planes[plane * count + item + number];
            }
        }
    }
    for (; item < count; item++) {
        for (size_t plane = 0; plane < width; plane++) {
            values[item * width + byte_place(plane, width)] = planes[plane * count + item];
        }
    }
}

static void join_planes(const uint8_t *planes, size_t count, ColumnType type, uint8_t *values)
{
    if (type == COLUMN_DOUBLES) {
        join_numbers(planes, count, COLUMN_DOUBLES, values);
    } else if (type == COLUMN_INTS) {
        join_numbers(planes, count, COLUMN_INTS, values);
    } else {
        memcpy(values, planes, count);
    }
}

static int name_column(const char *group, const char *name, char full[COLUMN_NAME_BYTES])
{
    return int_min(snprintf(full, COLUMN_NAME_BYTES, "%s.%s", group, name), COLUMN_NAME_BYTES - 1);
}

void archive_writer_free(ArchiveWriter *writer)
{
    array_free(&writer->bytes, &writer->spans, &writer->earlier_bytes, &writer->earlier_spans,
               &writer->planes);
    ZSTD_freeCCtx(writer->compressor);
    writer->compressor = NULL;
}

void archive_writer_retire(ArchiveWriter *writer)
{
    ByteArray spare = writer->earlier_bytes;
    writer->earlier_bytes = writer->bytes;
    writer->bytes = spare;
    if (array_copy(&writer->earlier_spans, &writer->spans) != STATUS_OK) {
        writer->earlier_spans.count = 0;
    }
    writer->spans.count = 0;
}

Status archive_begin(ArchiveWriter *writer)
{
    if (!writer->compressor) {
        writer->compressor = ZSTD_createCCtx();
    }
    writer->spans.count = 0;
    TRY(array_resize_zeroed(&writer->bytes, HEADER_BYTES));
    memcpy(writer->bytes.items, MAGIC, MAGIC_BYTES);
    store_number(writer->bytes.items + VERSION_AT, ARCHIVE_VERSION, 4);
    return writer->compressor ? STATUS_OK : STATUS_NO_MEMORY;
}

Status archive_put_if_changed(ArchiveWriter *writer, uint64_t checksum, ColumnMaker *put,
                              const void *context)
{
    WrittenSpan span = {checksum, writer->bytes.count, 0};
    const WrittenSpan *same = NULL;
    for (int index = 0; index < writer->earlier_spans.count && !same; index++) {
        const WrittenSpan *earlier = &writer->earlier_spans.items[index];
        same = earlier->checksum == checksum ? earlier : NULL;
    }
    TRY(same ? array_append(&writer->bytes, writer->earlier_bytes.items + same->start, same->count)
             : put(writer, context));
    span.count = writer->bytes.count - span.start;
    pool_give_way(writer->pool);
    return array_push(&writer->spans, span);
}

typedef struct NewColumn {
    char name[COLUMN_NAME_BYTES];
    int name_bytes;
    ColumnType type;
    const void *values;
    int64_t count;
} NewColumn;

static Status compress_column(ArchiveWriter *writer, const void *context)
{
    const NewColumn *column = context;
    TRY(array_resize(&writer->planes, column->count * column->type));
    split_planes(column->values, column->count, column->type, writer->planes.items);
    pool_give_way(writer->pool);
    TRY(array_push(&writer->bytes, (uint8_t)column->name_bytes));
    TRY(array_append(&writer->bytes, (const uint8_t *)column->name, column->name_bytes));
    size_t room = ZSTD_compressBound(writer->planes.count);
    TRY(array_reserve(&writer->bytes, (size_t)writer->bytes.count + COLUMN_HEAD_BYTES + room));
    uint8_t *head = writer->bytes.items + writer->bytes.count;
    size_t packed =
        ZSTD_compressCCtx(writer->compressor, head + COLUMN_HEAD_BYTES, room, writer->planes.items,
                          writer->planes.count, COMPRESSION_LEVEL);
    if (ZSTD_isError(packed)) {
        return STATUS_NO_MEMORY;
    }
    head[0] = (uint8_t)column->type;
    store_number(head + 1, column->count, 4);
    store_number(head + 5, packed, 4);
    writer->bytes.count += COLUMN_HEAD_BYTES + (int)packed;
    return STATUS_OK;
}

Status archive_put(ArchiveWriter *writer, const char *group, const char *name, ColumnType type,
                   const void *values, int64_t count)
{
    if (count == 0) {
        return STATUS_OK;
    }
    NewColumn column = {.type = type, .values = values, .count = count};
    column.name_bytes = name_column(group, name, column.name);
    uint64_t seed = XXH3_64bits_withSeed(column.name, (size_t)column.name_bytes, type);
    return archive_put_if_changed(writer, XXH3_64bits_withSeed(values, (size_t)count * type, seed),
                                  compress_column, &column);
}

Status archive_put_all(ArchiveWriter *writer, const ArchiveWriter *other)
{
    return array_append(&writer->bytes, other->bytes.items + HEADER_BYTES,
                        other->bytes.count - HEADER_BYTES);
}

typedef struct Saving {
    const ArchiveWriter *writer;
    int done; /* bytes */
} Saving;

static Status give_part(void *context, const void **bytes, size_t *count)
{
    Saving *saving = context;
    pool_give_way(saving->writer->pool);
    *bytes = saving->writer->bytes.items + saving->done;
    *count = (size_t)int_min(saving->writer->bytes.count - saving->done, PART_BYTES);
    saving->done += (int)*count;
    return STATUS_OK;
}

Status archive_save(ArchiveWriter *writer, const char *path, uint64_t *checksum, Error *error)
{
    int checked = writer->bytes.count;
    TRY(array_resize(&writer->bytes, (int64_t)checked + CHECKSUM_BYTES));
    uint8_t *bytes = writer->bytes.items;
    store_number(bytes + LENGTH_AT, writer->bytes.count, 8);
    *checksum = XXH3_64bits(bytes, checked);
    store_number(bytes + checked, *checksum, CHECKSUM_BYTES);
    return file_write_parts(path, give_part, &(Saving){writer, 0}, error);
}

void archive_free(Archive *archive)
{
    array_free(&archive->bytes, &archive->columns, &archive->names, &archive->planes);
    ZSTD_freeDCtx(archive->decompressor);
    archive->decompressor = NULL;
}

void archive_blame(Archive *archive)
{
    archive->is_broken = true;
    error_prefix(archive->error, "%s: is damaged: ", archive->path.text);
}

static Status check_envelope(Archive *archive)
{
    const uint8_t *bytes = (const uint8_t *)archive->bytes.items;
    int size = archive->bytes.count;
    if (memcmp(bytes, MAGIC, int_min(size, MAGIC_BYTES)) != 0) {
        return ARCHIVE_FAIL(archive, "it does not begin as a pleat cache file does");
    }
    if (size < HEADER_BYTES + CHECKSUM_BYTES) {
        return ARCHIVE_FAIL(archive, "it is cut short, after %d bytes", size);
    }
    unsigned long long length = load_number(bytes + LENGTH_AT, 8);
    if (length > (unsigned long long)size) {
        return ARCHIVE_FAIL(archive, "it is cut short, after %d of its %llu bytes", size, length);
    }
    archive->checksum = load_number(bytes + size - CHECKSUM_BYTES, CHECKSUM_BYTES);
    if (archive->checksum != XXH3_64bits(bytes, size - CHECKSUM_BYTES)) {
        return ARCHIVE_FAIL(archive, "its checksum does not match");
    }
    unsigned long long version = load_number(bytes + VERSION_AT, 4);
    if (version > ARCHIVE_VERSION) {
        return FAIL(archive->error, STATUS_BAD_INPUT,
                    "%s: is of cache version %llu, newer than this pleat's %d; update pleat",
                    archive->path.text, version, ARCHIVE_VERSION);
    }
    return STATUS_OK;
}

static Status list_columns(Archive *archive)
{
    const uint8_t *bytes = (const uint8_t *)archive->bytes.items;
    int64_t end = archive->bytes.count - CHECKSUM_BYTES;
    archive->columns.count = 0;
    archive->names.count = 0;
    for (int64_t at = HEADER_BYTES; at < end;) {
        Column column = {.name = bytes + at + 1, .name_bytes = bytes[at]};
        int64_t packed_at = at + 1 + column.name_bytes + COLUMN_HEAD_BYTES;
        if (packed_at <= end) {
            const uint8_t *head = column.name + column.name_bytes;
            column.type = head[0];
            column.count = (uint32_t)load_number(head + 1, 4);
            column.packed_bytes = (uint32_t)load_number(head + 5, 4);
            column.packed = bytes + packed_at;
        }
        if (packed_at + column.packed_bytes > end) {
            return ARCHIVE_FAIL(archive, "the column at byte %lld runs past its end",
                                (long long)at);
        }
        TRY(array_push(&archive->names, (Keyed){XXH3_64bits(column.name, (size_t)column.name_bytes),
                                                archive->columns.count}));
        TRY(array_push(&archive->columns, column));
        at = packed_at + column.packed_bytes;
    }
    return sort_keyed(&archive->names);
}

Status archive_load(Archive *archive, const char *path, Error *error)
{
    archive->error = error;
    archive->is_broken = false;
    TRY(path_format(&archive->path, error, "%s", path));
    TRY(file_read(path, LARGEST_FILE_BYTES, &archive->bytes, error));
    TRY(check_envelope(archive));
    return list_columns(archive);
}

Status archive_share(const Archive *archive, Archive *second, Error *error)
{
    second->path = archive->path;
    second->error = error;
    second->is_broken = false;
    TRY(array_copy(&second->names, &archive->names));
    return array_copy(&second->columns, &archive->columns);
}

/* NULL if it is missing. */
static const Column *find_column(const Archive *archive, const char *group, const char *name)
{
    char full[COLUMN_NAME_BYTES];
    int name_bytes = name_column(group, name, full);
    const KeyedArray *names = &archive->names;
    int first = keyed_find(names, XXH3_64bits(full, (size_t)name_bytes));
    for (int index = first, end = first < 0 ? first : keyed_run_end(names, first); index < end;
         index++) {
        const Column *column = &archive->columns.items[names->items[index].value];
        if (column->name_bytes == name_bytes && memcmp(column->name, full, name_bytes) == 0) {
            return column;
        }
    }
    return NULL;
}

static Status check_column(Archive *archive, const Column *column, ColumnType type, int64_t count)
{
    if (column->type != (int)type || column->count != count || count * type > INT_MAX ||
        ZSTD_getFrameContentSize(column->packed, column->packed_bytes) != (uint64_t)count * type) {
        return ARCHIVE_FAIL(archive, "%.*s has the wrong size", column->name_bytes, column->name);
    }
    return STATUS_OK;
}

Status archive_get(Archive *archive, const char *group, const char *name, ColumnType type,
                   void *values, int64_t count)
{
    const Column *column = find_column(archive, group, name);
    if (!column) {
        if (count > 0) {
            memset(values, 0, (size_t)count * type);
        }
        return STATUS_OK;
    }
    TRY(check_column(archive, column, type, count));
    TRY(array_resize(&archive->planes, count * type));
    if (!archive->decompressor) {
        archive->decompressor = ZSTD_createDCtx();
    }
    if (!archive->decompressor) {
        return STATUS_NO_MEMORY;
    }
    if (ZSTD_decompressDCtx(archive->decompressor, archive->planes.items, archive->planes.count,
                            column->packed,
                            column->packed_bytes) != (size_t)archive->planes.count) {
        return ARCHIVE_FAIL(archive, "%s.%s does not decompress", group, name);
    }
    if (count > 0) {
        join_planes(archive->planes.items, count, type, values);
    }
    return STATUS_OK;
}

Status archive_get_array_raw(Archive *archive, const char *group, const char *name, ColumnType type,
                             void *array, size_t item_bytes)
{
    const Column *column = find_column(archive, group, name);
    int64_t per_item = (int64_t)(item_bytes / type);
    int64_t items = column ? column->count / per_item : 0;
    if (column) {
        TRY(check_column(archive, column, type, items * per_item));
    }
    TRY(array_resize_raw(array, items, item_bytes));
    CharArray header;
    memcpy(&header, array, sizeof header);
    return archive_get(archive, group, name, type, header.items, items * per_item);
}
