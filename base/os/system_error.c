#include "base/os/system_error.h"

#include <errno.h>

#include "base/os/disk.h"

bool system_error_write(Error *error, const char *path, const char *action)
{
    int code = errno;
    char words[512];
    const char *cause = words;
    if (code == ENOSPC) {
        cause = "the disk is full (no space left on device)";
    } else if (!disk_describe_error(code, words, sizeof words)) {
        cause = "unknown error";
    }
    error_write(error, "%s: cannot %s: %s", path, action, cause);
    return code == ENOMEM;
}
