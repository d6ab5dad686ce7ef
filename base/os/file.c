#define _DEFAULT_SOURCE

#include "base/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/path.h"
#include "base/os/system_error.h"

enum {
    READ_BYTES = 1 << 16,      /* at a time, from a pipe, whose size is not known */
    PARTIAL_NAME_BYTES = 200,  /* of the real name, so that the whole stays under 255 */
    EVERYONE_MAY_WRITE = 0666, /* before the umask */
    PERMISSION_BITS = 0777,
    WRITER_MILLISECONDS = 2000, /* for a program to open a named pipe that is being read */
};

static Status too_large(const char *path, int64_t byte_limit, Error *error)
{
    return FAIL(error, STATUS_BAD_INPUT, "%s: is larger than the limit of %.6g MB", path,
                (double)byte_limit / (1 << 20));
}

/* Opening a named pipe in the usual way would wait for a writer for ever. */
static void await_writer(int file)
{
    (void)poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, WRITER_MILLISECONDS);
    (void)fcntl(file, F_SETFL, 0);
}

static Status read_all(int file, const char *path, int64_t byte_limit, CharArray *bytes,
                       Error *error)
{
    struct stat facts;
    if (fstat(file, &facts) != 0) {
        return SYSTEM_FAIL(error, path, "read");
    }
    if (S_ISDIR(facts.st_mode)) {
        return FAIL(error, STATUS_IO, "%s: is a folder, not a file", path);
    }
    if (!S_ISREG(facts.st_mode) && !S_ISFIFO(facts.st_mode)) {
        return FAIL(error, STATUS_IO, "%s: is a device, not a file", path);
    }
    if (facts.st_size > byte_limit) {
        return too_large(path, byte_limit, error);
    }
    await_writer(file);
    TRY(array_reserve(bytes, facts.st_size + READ_BYTES));
    while (bytes->count <= byte_limit) {
        TRY(array_reserve(bytes, (int64_t)bytes->count + READ_BYTES));
        char *end = bytes->items + bytes->count;
        ssize_t got = read(file, end, (size_t)(bytes->capacity - bytes->count));
        if (got == 0 && bytes->count == 0 && S_ISFIFO(facts.st_mode)) {
            return FAIL(error, STATUS_IO, "%s: is a pipe that nothing writes to", path);
        }
        if (got == 0) {
            *end = '\0';
            return STATUS_OK;
        }
        if (got > 0) {
            bytes->count += (int)got;
        } else if (errno != EINTR) {
            return SYSTEM_FAIL(error, path, "read");
        }
    }
    return too_large(path, byte_limit, error);
}

Status file_read(const char *path, int64_t byte_limit, CharArray *bytes, Error *error)
{
    bytes->count = 0;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return SYSTEM_FAIL(error, path, "read");
    }
    Status status = read_all(file, path, byte_limit, bytes, error);
    close(file);
    return status;
}

static bool write_all(int file, const char *bytes, size_t count)
{
    while (count > 0) {
        ssize_t written = write(file, bytes, count);
        if (written >= 0) {
            bytes += written;
            count -= (size_t)written;
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

typedef struct Content {
    FileSource *source;
    void *context;
} Content;

static Status write_content(int file, const char *path, Content content, Error *error)
{
    const void *bytes = NULL;
    size_t count = 0;
    do {
        TRY(content.source(content.context, &bytes, &count));
        if (!write_all(file, bytes, count)) {
            return SYSTEM_FAIL(error, path, "write");
        }
    } while (count > 0);
    /* A network disk reports that it is full on close. Closing a copy keeps the lock. */
    int copy = dup(file);
    return copy >= 0 && close(copy) == 0 ? STATUS_OK : SYSTEM_FAIL(error, path, "write");
}

static Status write_directly(const char *path, int flags, Content content, Error *error)
{
    int file = open(path, flags | O_WRONLY | O_CLOEXEC, EVERYONE_MAY_WRITE);
    if (file < 0) {
        return SYSTEM_FAIL(error, path, "write");
    }
    Status status = write_content(file, path, content, error);
    close(file);
    return status;
}

/* The partial file has a fixed name, so that the next run reuses what a killed one left. Two
 * writers of one path could therefore meet in it, and only one may go on. */
static bool claim_partial(int file, const char *partial)
{
    if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return false;
    }
    struct stat opened;
    struct stat named;
    return fstat(file, &opened) == 0 && stat(partial, &named) == 0 && opened.st_ino == named.st_ino;
}

/* `old` is what is at `path` now, or NULL. */
static Status write_and_rename(const char *path, const struct stat *old, Content content,
                               Error *error)
{
    Path partial;
    const char *name = path_name(path);
    TRY(path_format(&partial, error, "%.*s.%.*s.partial", (int)(name - path), path,
                    PARTIAL_NAME_BYTES, name));
    int file = open(partial.text, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, EVERYONE_MAY_WRITE);
    if (file < 0) {
        return SYSTEM_FAIL(error, path, "write");
    }
    if (!claim_partial(file, partial.text)) {
        close(file);
        return FAIL(error, STATUS_IO, "%s: cannot write: another process is writing it", path);
    }
    Status status = ftruncate(file, 0) == 0 ? write_content(file, path, content, error)
                                            : SYSTEM_FAIL(error, path, "write");
    if (status == STATUS_OK && rename(partial.text, path) != 0) {
        status = SYSTEM_FAIL(error, path, "write");
    }
    if (status != STATUS_OK) {
        unlink(partial.text);
    } else if (old) {
        fchmod(file, old->st_mode & PERMISSION_BITS);
    }
    close(file);
    return status;
}

Status file_write_parts(const char *path, FileSource *source, void *context, Error *error)
{
    Content content = {source, context};
    struct stat old;
    if (stat(path, &old) != 0) {
        return write_and_rename(path, NULL, content, error);
    }
    if (!S_ISREG(old.st_mode)) {
        return write_directly(path, 0, content, error);
    }
    /* Renaming onto a link would replace the link, not the file that it names. */
    struct stat link;
    Path target;
    if (lstat(path, &link) == 0 && S_ISLNK(link.st_mode)) {
        if (!realpath(path, target.text)) {
            return SYSTEM_FAIL(error, path, "write");
        }
        path = target.text;
    }
    return write_and_rename(path, &old, content, error);
}

Status file_check_writable(const char *path, Error *error)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && S_ISDIR(old.st_mode)) {
        return FAIL(error, STATUS_IO, "%s: cannot write: it is a folder", path);
    }
    Path folder;
    TRY(path_beside(&folder, path, ".", error));
    /* A link or a device is written through, so its own folder does not matter. */
    bool is_indirect = exists && lstat(path, &old) == 0 && !S_ISREG(old.st_mode);
    if (is_indirect || access(folder.text, W_OK) == 0) {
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
    return write_directly(path, O_CREAT | O_APPEND, content, error);
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

FileId file_id(const char *path)
{
    struct stat facts;
    bool is_file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
    return is_file ? (FileId){facts.st_dev, facts.st_ino} : (FileId){0};
}

bool file_is_same(const char *path, const char *other)
{
    return file_ids_equal(file_id(path), file_id(other));
}

Status file_remove(const char *path, Error *error)
{
    if (unlink(path) != 0 && errno != ENOENT) {
        return SYSTEM_FAIL(error, path, "remove");
    }
    return STATUS_OK;
}
