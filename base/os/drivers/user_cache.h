#pragma once

#include "base/os/path.h"

/* pleat's folder among the user's caches, which may not exist yet. False if the user has none. */
bool user_cache_folder(Path *folder);
