/* What only tests ask of the operating system. */
#pragma once

#include "base/os/path.h"

#ifdef _WIN32
#define COMMA_LOCALE "German_Germany"
#else
#define COMMA_LOCALE "de_DE"
#endif

/* Makes a folder in the temporary one, whose name starts with `prefix` and is no other's. Its path
 * has no backslash, so JSON can hold it as it is. */
Path system_make_temporary_folder(const char *prefix);
void system_remove_empty_folder(const char *path);
void system_set_variable(const char *name, const char *value);
