/* For base/ only: words for a failed call to the operating system. */
#pragma once

#include <stdbool.h>

#include "base/error.h"

/* Writes "PATH: cannot ACTION: CAUSE" from errno. True if memory ran out. */
bool system_error_write(Error *error, const char *path, const char *action);

#define SYSTEM_FAIL(error, path, action)                                                           \
    (system_error_write((error), (path), (action)) ? STATUS_NO_MEMORY : STATUS_IO)
