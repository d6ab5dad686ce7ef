/* Paths as UTF-8 text. Nothing here touches the disk. On Windows, either slash parts names. */
#pragma once

#include <stdbool.h>

#include "base/error.h"

#ifdef _WIN32
#define PATH_SEPARATORS "/\\"
#else
#define PATH_SEPARATORS "/"
#endif

enum {
    PATH_BYTES = 4096
};

typedef struct Path {
    char text[PATH_BYTES];
} Path;

/* These four fail only when the result is too long. Their arguments may point into `path`. */
Status path_format(Path *path, Error *error, const char *format, ...) PRINTF_LIKE(3);
/* An absolute `name` is taken as it is. */
Status path_join(Path *path, const char *folder, const char *name, Error *error);
/* `name` as the file `file` means it: relative to its folder, with backslashes read as slashes. */
Status path_beside(Path *path, const char *file, const char *name, Error *error);
/* Without the slashes that end it, so that path_name gives a folder's name. */
Status path_trim(Path *path, const char *folder, Error *error);

/* The bytes of its root: "/", or on Windows also "C:/" or "//server/share/". 0 if it is relative.
 */
int path_root_length(const char *path);
/* What follows the last slash. */
const char *path_name(const char *path);
/* The name's last dot and what follows, or the empty end of `path`. */
const char *path_extension(const char *path);
/* In any letter case. `extension` has its dot: ".obj". */
bool path_has_extension(const char *path, const char *extension);
