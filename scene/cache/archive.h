/* The file format of the cache: named, typed, compressed columns of numbers under one checksum.
 * Readers skip columns that they do not know, so a later version may add some. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/os/path.h"
#include "base/os/pool.h"
#include "base/sort.h"

/* Each value is the bytes of one number. */
typedef enum ColumnType {
    COLUMN_BYTES = 1,
    COLUMN_INTS = 4,    /* signed or not */
    COLUMN_DOUBLES = 8, /* or 64-bit checksums */
} ColumnType;

/* Where some whole columns are among a writer's bytes. */
typedef struct WrittenSpan {
    uint64_t checksum; /* of all that they were made from */
    int start;
    int count;
} WrittenSpan;

/* A zeroed ArchiveWriter is ready, and keeps its memory from one archive to the next. */
typedef struct ArchiveWriter {
    ByteArray bytes;
    ARRAY(WrittenSpan) spans;
    /* Of the archive that it last retired. Most columns are the same between two remeshes. */
    ByteArray earlier_bytes;
    ARRAY(WrittenSpan) earlier_spans;
    ByteArray planes;
    struct ZSTD_CCtx_s *compressor;
    Pool *pool; /* to which it gives way every few tens of microseconds; or NULL */
} ArchiveWriter;

void archive_writer_free(ArchiveWriter *writer);
/* Between archives: the next may copy columns from this one. */
void archive_writer_retire(ArchiveWriter *writer);
Status archive_begin(ArchiveWriter *writer);
/* The column is named `group`, a dot, then `name`. `count` is of numbers. */
Status archive_put(ArchiveWriter *writer, const char *group, const char *name, ColumnType type,
                   const void *values, int64_t count);
/* Adds the columns that `put` adds, unless the last archive had some with the same checksum of all
 * that they are made from: those are copied instead. */
typedef Status ColumnMaker(ArchiveWriter *writer, const void *context);
Status archive_put_if_changed(ArchiveWriter *writer, uint64_t checksum, ColumnMaker *put,
                              const void *context);
/* Adds the columns of another that was begun. */
Status archive_put_all(ArchiveWriter *writer, const ArchiveWriter *other);
/* Writes the file atomically. */
Status archive_save(ArchiveWriter *writer, const char *path, uint64_t *checksum, Error *error);

/* For an ARRAY whose items hold only numbers of one type. */
#define archive_put_array(writer, group, name, type, array)                                        \
    archive_put((writer), (group), (name), (type), (array)->items,                                 \
                (array)->count *(int64_t)(sizeof *(array)->items / (type)))

typedef struct Column {
    const uint8_t *name;
    int name_bytes;
    int type;
    uint32_t count;
    const uint8_t *packed;
    uint32_t packed_bytes;
} Column;

/* A zeroed Archive is ready to load, and keeps its memory from one file to the next. */
typedef struct Archive {
    Path path;
    Error *error;
    CharArray bytes;
    uint64_t checksum;
    bool is_broken; /* the last failure was a cut or damaged file, not a newer or unreadable one */
    ARRAY(Column) columns;
    KeyedArray names; /* the columns, by their names' hashes */
    ByteArray planes;
    struct ZSTD_DCtx_s *decompressor;
} Archive;

void archive_free(Archive *archive);
/* Later failures go to `error` too. */
Status archive_load(Archive *archive, const char *path, Error *error);
/* Lets another thread get columns from `second`, for as long as `archive` keeps its file. */
Status archive_share(const Archive *archive, Archive *second, Error *error);

/* Says that the file is damaged, and why. */
#define ARCHIVE_FAIL(archive, ...)                                                                 \
    (error_write((archive)->error, __VA_ARGS__), archive_blame(archive), STATUS_BAD_INPUT)
void archive_blame(Archive *archive);

/* The column must have just `count` numbers. A missing one reads as zeros. */
Status archive_get(Archive *archive, const char *group, const char *name, ColumnType type,
                   void *values, int64_t count);

/* Replaces the ARRAY's items with the column. A missing one reads as empty. */
#define archive_get_array(archive, group, name, type, array)                                       \
    archive_get_array_raw((archive), (group), (name), (type), (array), sizeof *(array)->items)
Status archive_get_array_raw(Archive *archive, const char *group, const char *name, ColumnType type,
                             void *array, size_t item_bytes);
