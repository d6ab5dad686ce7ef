#include "base/os/path.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text/text.h"

Status path_format(Path *path, Error *error, const char *format, ...)
{
    Path result;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= PATH_BYTES) {
        return FAIL(error, STATUS_BAD_INPUT, "%.100s...: the path is longer than %d bytes",
                    result.text, PATH_BYTES - 1);
    }
    memcpy(path->text, result.text, (size_t)length + 1);
    return STATUS_OK;
}

static bool is_separator(char letter)
{
    return letter && strchr(PATH_SEPARATORS, letter);
}

#ifdef _WIN32
static int drive_length(const char *path)
{
    char letter = (char)(path[0] | ('a' - 'A'));
    return letter >= 'a' && letter <= 'z' && path[1] == ':' ? 2 : 0;
}

/* //server/share, which also covers //?/C: and //./pipe; or //?/UNC/server/share. */
static int share_length(const char *path)
{
    if (!is_separator(path[0]) || !is_separator(path[1])) {
        return 0;
    }
    bool is_long_form =
        path[2] == '?' && is_separator(path[3]) && _strnicmp(path + 4, "UNC", 3) == 0;
    const char *end = path;
    for (int names = is_long_form ? 4 : 2; names > 0; names--) {
        end += strspn(end, PATH_SEPARATORS);
        end += strcspn(end, PATH_SEPARATORS);
    }
    return (int)(end - path);
}
#else
#define drive_length(path) 0
#define share_length(path) 0
#endif

int path_root_length(const char *path)
{
    int length = drive_length(path) + share_length(path);
    return length + is_separator(path[length]);
}

Status path_join(Path *path, const char *folder, const char *name, Error *error)
{
    if (path_root_length(name) > 0) {
        return path_format(path, error, "%s", name);
    }
    const char *slash = *path_name(folder) ? "/" : "";
    return path_format(path, error, "%s%s%s", folder, slash, name);
}

Status path_beside(Path *path, const char *file, const char *name, Error *error)
{
    Path folder;
    Path slashed;
    TRY(path_format(&folder, error, "%.*s", (int)(path_name(file) - file), file));
    TRY(path_format(&slashed, error, "%s", name));
    for (char *letter = slashed.text; *letter; letter++) {
        if (*letter == '\\') {
            *letter = '/';
        }
    }
    return path_join(path, folder.text, slashed.text, error);
}

Status path_trim(Path *path, const char *folder, Error *error)
{
    int length = (int)strlen(folder);
    while (length > path_root_length(folder) && is_separator(folder[length - 1])) {
        length--;
    }
    return path_format(path, error, "%.*s", length, folder);
}

const char *path_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path + drive_length(path) && !is_separator(name[-1])) {
        name--;
    }
    return name;
}

const char *path_extension(const char *path)
{
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

bool path_has_extension(const char *path, const char *extension)
{
    return text_equal_in_any_case(path_extension(path), extension);
}
