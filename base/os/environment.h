#pragma once

#include "base/os/path.h"

/* An environment variable, in UTF-8. False if it is not set, or is too long for a path. */
bool environment_path(const char *variable, Path *path);
