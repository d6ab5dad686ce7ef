#define _POSIX_C_SOURCE 200809L

#include "base/os/system_error.h"

#include <errno.h>
#include <string.h>

bool system_error_write(Error *error, const char *path, const char *action)
{
    int code = errno;
    char words[128];
    const char *cause = words;
    if (code == ENOSPC) {
        cause = "the disk is full (no space left on device)";
    } else if (strerror_r(code, words, sizeof words) != 0) {
        cause = "unknown error";
    }
    error_write(error, "%s: cannot %s: %s", path, action, cause);
    return code == ENOMEM;
}
