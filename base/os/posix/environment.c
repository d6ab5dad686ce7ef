#include "base/os/environment.h"

#include <stdlib.h>

bool environment_path(const char *variable, Path *path)
{
    const char *value = getenv(variable);
    Error unused;
    return value && path_format(path, &unused, "%s", value) == STATUS_OK;
}
