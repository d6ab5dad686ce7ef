#include "base/os/drivers/user_cache.h"

#include "base/os/environment.h"

#if defined(_WIN32)
static const char USUAL_ROOT[] = "LOCALAPPDATA";
static const char USUAL_NAME[] = "pleat";
#elif defined(__APPLE__)
static const char USUAL_ROOT[] = "HOME";
static const char USUAL_NAME[] = "Library/Caches/pleat";
#else
static const char USUAL_ROOT[] = "HOME";
static const char USUAL_NAME[] = ".cache/pleat";
#endif

/* As the XDG base directory specification asks, a relative path is ignored. */
static bool folder_under(const char *variable, const char *name, Path *folder)
{
    Error unused;
    return environment_path(variable, folder) && path_root_length(folder->text) > 0 &&
           path_join(folder, folder->text, name, &unused) == STATUS_OK;
}

bool user_cache_folder(Path *folder)
{
    return folder_under("XDG_CACHE_HOME", "pleat", folder) ||
           folder_under(USUAL_ROOT, USUAL_NAME, folder);
}
