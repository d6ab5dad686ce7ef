#include "base/os/drivers/user_cache.h"

#include <stdlib.h>

/* As the XDG base directory specification asks, a relative path is ignored. */
static bool folder_under(const char *variable, const char *name, Path *folder)
{
    const char *root = getenv(variable);
    Error unused;
    return root && root[0] == '/' && path_join(folder, root, name, &unused) == STATUS_OK;
}

bool user_cache_folder(Path *folder)
{
    return folder_under("XDG_CACHE_HOME", "pleat", folder) ||
           folder_under("HOME", ".cache/pleat", folder);
}
