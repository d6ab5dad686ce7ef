/* Whole files. Every error names the path and the cause. */
#pragma once

#include <stdbool.h>

#include "base/array.h"

/* The most that a CharArray can hold, rounded down. */
#define LARGEST_FILE_BYTES ((int64_t)2000 << 20)

/* Replaces `bytes` with the file, and puts a NUL after them. Refuses one over `byte_limit`.
 * A pipe will do, but no device. */
Status file_read(const char *path, int64_t byte_limit, CharArray *bytes, Error *error);

/* Writes a hidden file beside `path`, then renames it: whether the disk fills or the process is
 * killed, `path` is either as it was or whole. A device or pipe is written directly. */
Status file_write(const char *path, const void *bytes, size_t count, Error *error);

/* Says what would stop file_write, for a caller that has long work to do first. */
Status file_check_writable(const char *path, Error *error);

/* Gives a file's next part, which must last until the next call; a count of 0 ends the file. */
typedef Status FileSource(void *context, const void **bytes, size_t *count);

/* As file_write, for a file that need not fit in memory. A failure of `source` is passed on. */
Status file_write_parts(const char *path, FileSource *source, void *context, Error *error);

/* Adds to the end of a file, which it makes if need be. A failure may leave a part added. */
Status file_append(const char *path, const void *bytes, size_t count, Error *error);

/* True for a folder too. */
bool file_exists(const char *path);

/* The same for every name and link of one file. Zeroed, it is that of no file. */
typedef struct FileId {
    uint64_t device;
    uint64_t node;
} FileId;

typedef ARRAY(FileId) FileIdArray;

FileId file_id(const char *path);

static inline bool file_ids_equal(FileId a, FileId b)
{
    return a.node != 0 && a.node == b.node && a.device == b.device;
}

/* Whether both name one file that exists, by whatever links. */
bool file_is_same(const char *path, const char *other);

/* A file that is not there is no error. */
Status file_remove(const char *path, Error *error);
