#define _DEFAULT_SOURCE

#include "base/os/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    EVERYONE_MAY_WRITE = 0666, /* before the umask */
    PERMISSION_BITS = 0777,
    WRITER_MILLISECONDS = 2000, /* for a program to open a named pipe that is being read */
};

static Entry entry_of(const struct stat *facts)
{
    EntryKind kind = S_ISREG(facts->st_mode)    ? ENTRY_FILE
                     : S_ISDIR(facts->st_mode)  ? ENTRY_FOLDER
                     : S_ISFIFO(facts->st_mode) ? ENTRY_PIPE
                                                : ENTRY_DEVICE;
    return (Entry){kind, facts->st_size, (uint64_t)facts->st_dev, facts->st_ino,
                   facts->st_mode & PERMISSION_BITS};
}

Entry disk_entry(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 ? entry_of(&facts) : (Entry){0};
}

bool disk_is_link(const char *path)
{
    struct stat facts;
    return lstat(path, &facts) == 0 && S_ISLNK(facts.st_mode);
}

bool disk_real_path(const char *path, Path *real)
{
    return realpath(path, real->text) != NULL;
}

bool disk_may_write_in(const char *folder)
{
    return access(folder, W_OK) == 0;
}

static bool open_with(const char *path, int flags, Descriptor *file)
{
    *file = open(path, flags | O_CLOEXEC, EVERYONE_MAY_WRITE);
    return *file >= 0;
}

static bool abandon(Descriptor file, int code)
{
    disk_close(file);
    errno = code;
    return false;
}

bool disk_open_to_read(const char *path, Descriptor *file, Entry *entry)
{
    /* Opening a named pipe in the usual way would wait for a writer for ever. */
    if (!open_with(path, O_RDONLY | O_NONBLOCK, file)) {
        return false;
    }
    struct stat facts;
    if (fstat((int)*file, &facts) != 0) {
        return abandon(*file, errno);
    }
    *entry = entry_of(&facts);
    if (entry->kind == ENTRY_PIPE) {
        (void)poll(&(struct pollfd){.fd = (int)*file, .events = POLLIN}, 1, WRITER_MILLISECONDS);
    }
    (void)fcntl((int)*file, F_SETFL, 0);
    return true;
}

bool disk_open_to_write(const char *path, Descriptor *file)
{
    return open_with(path, O_WRONLY, file);
}

bool disk_open_to_append(const char *path, Descriptor *file)
{
    return open_with(path, O_WRONLY | O_CREAT | O_APPEND, file);
}

/* Any other failure means a file system without locks, which should still be usable. */
static bool lock_alone(Descriptor file)
{
    return flock((int)file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool disk_claim_file(const char *path, Descriptor *file)
{
    if (!open_with(path, O_WRONLY | O_CREAT | O_NOFOLLOW, file)) {
        return false;
    }
    /* Its last owner may have renamed it since it was opened. */
    struct stat opened;
    if (!lock_alone(*file) || fstat((int)*file, &opened) != 0 ||
        opened.st_ino != disk_entry(path).node) {
        return abandon(*file, EWOULDBLOCK);
    }
    /* ext4 starts writing a file to the disk as it is closed, if it was truncated, even from
     * nothing. */
    return opened.st_size == 0 || ftruncate((int)*file, 0) == 0 || abandon(*file, errno);
}

bool disk_lock_folder(const char *folder, Descriptor *lock)
{
    return open_with(folder, O_RDONLY, lock) && (lock_alone(*lock) || abandon(*lock, EWOULDBLOCK));
}

/* A forked child shares the lock, and would keep it past a mere close. */
void disk_unlock_folder(Descriptor lock)
{
    (void)flock((int)lock, LOCK_UN);
    disk_close(lock);
}

/* macOS refuses to move more at once. */
static size_t at_once(size_t count)
{
    return count < INT_MAX ? count : INT_MAX;
}

int64_t disk_read(Descriptor file, void *bytes, size_t room)
{
    ssize_t got = 0;
    do {
        got = read((int)file, bytes, at_once(room));
    } while (got < 0 && errno == EINTR);
    return got;
}

int64_t disk_write(Descriptor file, const void *bytes, size_t count)
{
    ssize_t written = 0;
    do {
        written = write((int)file, bytes, at_once(count));
    } while (written < 0 && errno == EINTR);
    return written;
}

/* Such errors come on close. Closing a copy keeps the lock. */
bool disk_finish_writing(Descriptor file)
{
    int copy = dup((int)file);
    return copy >= 0 && close(copy) == 0;
}

void disk_set_permissions(Descriptor file, unsigned permissions)
{
    fchmod((int)file, (mode_t)permissions);
}

void disk_close(Descriptor file)
{
    close((int)file);
}

bool disk_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool disk_remove(const char *path)
{
    return unlink(path) == 0;
}

bool disk_make_folder(const char *path)
{
    return mkdir(path, PERMISSION_BITS) == 0;
}

bool disk_list(const char *folder, NameVisitor *visit, void *context)
{
    DIR *listing = opendir(folder);
    if (!listing) {
        return false;
    }
    struct dirent *entry = readdir(listing);
    while (entry && visit(context, entry->d_name)) {
        entry = readdir(listing);
    }
    closedir(listing);
    return true;
}

FILE *disk_open_scratch(void)
{
    return tmpfile();
}

bool disk_describe_error(int code, char *words, size_t bytes)
{
    return strerror_r(code, words, bytes) == 0;
}
