#include "base/os/environment.h"

#include "base/os/windows/wide.h"

bool environment_path(const char *variable, Path *path)
{
    wchar_t name[MAX_PATH];
    WidePath value;
    DWORD length = MultiByteToWideChar(CP_UTF8, 0, variable, -1, name, MAX_PATH)
                       ? GetEnvironmentVariableW(name, value.text, PATH_BYTES)
                       : 0;
    return length > 0 && length < PATH_BYTES &&
           wide_to_utf8(value.text, path->text, sizeof path->text);
}
