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

Status path_join(Path *path, const char *folder, const char *name, Error *error)
{
    if (name[0] == '/' || folder[0] == '\0') {
        return path_format(path, error, "%s", name);
    }
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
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
    while (length > 1 && folder[length - 1] == '/') {
        length--;
    }
    return path_format(path, error, "%.*s", length, folder);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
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
