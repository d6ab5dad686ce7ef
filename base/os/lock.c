#define _DEFAULT_SOURCE

#include "base/os/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/os/system_error.h"

Status lock_take(Lock *lock, const char *folder, Error *error)
{
    int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return SYSTEM_FAIL(error, folder, "lock");
    }
    /* Any other failure means a file system without locks, which should still be usable. */
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(descriptor);
        return FAIL(error, STATUS_IO,
                    "%s: is locked: another run is writing to it; wait, or choose another folder",
                    folder);
    }
    *lock = (Lock){.held = true, .descriptor = descriptor};
    return STATUS_OK;
}

void lock_release(Lock *lock)
{
    if (lock->held) {
        close(lock->descriptor);
    }
    *lock = (Lock){0};
}
