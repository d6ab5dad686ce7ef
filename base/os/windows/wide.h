/* For this folder only: UTF-8 to and from the UTF-16 that Windows takes, and its errors as errno.
 */
#pragma once

#include <windows.h>

#include "base/os/path.h"

typedef struct WidePath {
    wchar_t text[PATH_BYTES];
} WidePath;

/* Absolute, and in the \\?\ form, which has no limit of 260 characters. Sets errno if it fails. */
bool wide_path(const char *path, WidePath *wide);

/* Sets errno if it does not fit. */
bool wide_to_utf8(const wchar_t *wide, char *text, size_t bytes);

/* Sets errno from GetLastError, and gives false. What errno has no name for is kept as its
 * negative.
 */
bool windows_failure(void);
