#include "base/os/lock.h"

#include <errno.h>

#include "base/os/disk.h"
#include "base/os/system_error.h"

Status lock_take(Lock *lock, const char *folder, Error *error)
{
    Descriptor descriptor = 0;
    if (!disk_lock_folder(folder, &descriptor)) {
        if (errno != EWOULDBLOCK) {
            return SYSTEM_FAIL(error, folder, "lock");
        }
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
        disk_unlock_folder(lock->descriptor);
    }
    *lock = (Lock){0};
}
