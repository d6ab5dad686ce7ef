#include "base/os/file.h"

#include <errno.h>
#include <string.h>

#include "base/os/disk.h"
#include "base/os/system_error.h"
#include "base/text/utf8.h"

enum {
    READ_BYTES = 1 << 16,     /* at a time, from a pipe, whose size is not known */
    PARTIAL_NAME_BYTES = 200, /* of the real name, so that the whole stays under 255 */
};

static Status too_large(const char *path, int64_t byte_limit, Error *error)
{
    return FAIL(error, STATUS_BAD_INPUT, "%s: is larger than the limit of %.6g MB", path,
                (double)byte_limit / (1 << 20));
}

static Status read_all(Descriptor file, Entry entry, const char *path, int64_t byte_limit,
                       CharArray *bytes, Error *error)
{
    if (entry.kind == ENTRY_FOLDER) {
        return FAIL(error, STATUS_IO, "%s: is a folder, not a file", path);
    }
    if (entry.kind == ENTRY_DEVICE) {
        return FAIL(error, STATUS_IO, "%s: is a device, not a file", path);
    }
    if (entry.bytes > byte_limit) {
        return too_large(path, byte_limit, error);
    }
    TRY(array_reserve(bytes, entry.bytes + READ_BYTES));
    while (bytes->count <= byte_limit) {
        TRY(array_reserve(bytes, (int64_t)bytes->count + READ_BYTES));
        char *end = bytes->items + bytes->count;
        int64_t got = disk_read(file, end, (size_t)(bytes->capacity - bytes->count));
        if (got < 0) {
            return SYSTEM_FAIL(error, path, "read");
        }
        if (got == 0 && bytes->count == 0 && entry.kind == ENTRY_PIPE) {
            return FAIL(error, STATUS_IO, "%s: is a pipe that nothing writes to", path);
        }
        if (got == 0) {
            *end = '\0';
            return STATUS_OK;
        }
        bytes->count += (int)got;
    }
    return too_large(path, byte_limit, error);
}

Status file_read(const char *path, int64_t byte_limit, CharArray *bytes, Error *error)
{
    bytes->count = 0;
    Descriptor file = 0;
    Entry entry;
    if (!disk_open_to_read(path, &file, &entry)) {
        return SYSTEM_FAIL(error, path, "read");
    }
    Status status = read_all(file, entry, path, byte_limit, bytes, error);
    disk_close(file);
    return status;
}

static bool write_all(Descriptor file, const char *bytes, size_t count)
{
    while (count > 0) {
        int64_t written = disk_write(file, bytes, count);
        if (written < 0) {
            return false;
        }
        bytes += written;
        count -= (size_t)written;
    }
    return true;
}

typedef struct Content {
    FileSource *source;
    void *context;
} Content;

static Status write_content(Descriptor file, const char *path, Content content, Error *error)
{
    const void *bytes = NULL;
    size_t count = 0;
    do {
        TRY(content.source(content.context, &bytes, &count));
        if (!write_all(file, bytes, count)) {
            return SYSTEM_FAIL(error, path, "write");
        }
    } while (count > 0);
    return disk_finish_writing(file) ? STATUS_OK : SYSTEM_FAIL(error, path, "write");
}

static Status write_directly(const char *path, bool (*open)(const char *, Descriptor *),
                             Content content, Error *error)
{
    Descriptor file = 0;
    if (!open(path, &file)) {
        return SYSTEM_FAIL(error, path, "write");
    }
    Status status = write_content(file, path, content, error);
    disk_close(file);
    return status;
}

/* The name is fixed, so that the next run reuses what a killed one left. Two writers of one path
 * could therefore meet in it, and only one may go on. */
static Status name_partial(const char *path, Path *partial, Error *error)
{
    const char *name = path_name(path);
    int length = (int)strlen(name);
    if (length > PARTIAL_NAME_BYTES) {
        /* Windows and macOS refuse a name that ends inside a character. */
        length = utf8_valid_length(name, PARTIAL_NAME_BYTES);
    }
    return path_format(partial, error, "%.*s.%.*s.partial", (int)(name - path), path, length, name);
}

/* `old` is what is at `path` now. */
static Status write_and_rename(const char *path, Entry old, Content content, Error *error)
{
    Path partial;
    TRY(name_partial(path, &partial, error));
    Descriptor file = 0;
    if (!disk_claim_file(partial.text, &file)) {
        return errno == EWOULDBLOCK
                   ? FAIL(error, STATUS_IO, "%s: cannot write: another process is writing it", path)
                   : SYSTEM_FAIL(error, path, "write");
    }
    Status status = write_content(file, path, content, error);
    if (status == STATUS_OK && !disk_rename(partial.text, path)) {
        status = SYSTEM_FAIL(error, path, "write");
    }
    if (status != STATUS_OK) {
        disk_remove(partial.text);
    } else if (old.kind == ENTRY_FILE) {
        disk_set_permissions(file, old.permissions);
    }
    disk_close(file);
    return status;
}

Status file_write_parts(const char *path, FileSource *source, void *context, Error *error)
{
    Content content = {source, context};
    Entry old = disk_entry(path);
    if (old.kind != ENTRY_NONE && old.kind != ENTRY_FILE) {
        return write_directly(path, disk_open_to_write, content, error);
    }
    /* Renaming onto a link would replace the link, not the file that it names. */
    Path target;
    if (old.kind == ENTRY_FILE && disk_is_link(path)) {
        if (!disk_real_path(path, &target)) {
            return SYSTEM_FAIL(error, path, "write");
        }
        path = target.text;
    }
    return write_and_rename(path, old, content, error);
}

Status file_check_writable(const char *path, Error *error)
{
    EntryKind kind = disk_entry(path).kind;
    if (kind == ENTRY_FOLDER) {
        return FAIL(error, STATUS_IO, "%s: cannot write: it is a folder", path);
    }
    Path folder;
    TRY(path_beside(&folder, path, ".", error));
    /* A link or a device is written through, so its own folder does not matter. */
    bool is_indirect = kind != ENTRY_NONE && (kind != ENTRY_FILE || disk_is_link(path));
    if (is_indirect || disk_may_write_in(folder.text)) {
        return STATUS_OK;
    }
    return errno == ENOENT
               ? FAIL(error, STATUS_IO, "%s: cannot write: its folder does not exist", path)
               : SYSTEM_FAIL(error, path, "write");
}

typedef struct Whole {
    const void *bytes;
    size_t count;
} Whole;

static Status give_whole(void *context, const void **bytes, size_t *count)
{
    Whole *whole = context;
    *bytes = whole->bytes;
    *count = whole->count;
    whole->count = 0;
    return STATUS_OK;
}

Status file_write(const char *path, const void *bytes, size_t count, Error *error)
{
    return file_write_parts(path, give_whole, &(Whole){bytes, count}, error);
}

Status file_append(const char *path, const void *bytes, size_t count, Error *error)
{
    Content content = {give_whole, &(Whole){bytes, count}};
    return write_directly(path, disk_open_to_append, content, error);
}

bool file_exists(const char *path)
{
    return disk_entry(path).kind != ENTRY_NONE;
}

FileId file_id(const char *path)
{
    Entry entry = disk_entry(path);
    return entry.kind == ENTRY_FILE ? (FileId){entry.device, entry.node} : (FileId){0};
}

bool file_is_same(const char *path, const char *other)
{
    return file_ids_equal(file_id(path), file_id(other));
}

Status file_remove(const char *path, Error *error)
{
    if (!disk_remove(path) && errno != ENOENT) {
        return SYSTEM_FAIL(error, path, "remove");
    }
    return STATUS_OK;
}
