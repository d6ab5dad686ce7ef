#include "base/os/windows/wide.h"

#include <errno.h>
#include <string.h>
#include <wchar.h>

#include "base/array.h"

bool wide_path(const char *path, WidePath *wide)
{
    WidePath given;
    WidePath full;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given.text, PATH_BYTES)) {
        return windows_failure();
    }
    DWORD room = PATH_BYTES - (DWORD)wcslen(L"\\\\?\\UNC");
    DWORD length = path[0] ? GetFullPathNameW(given.text, room, full.text, NULL) : 0;
    if (length == 0 || length >= room) {
        errno = length ? ENAMETOOLONG : ENOENT;
        return false;
    }
    bool is_ready =
        wcsncmp(full.text, L"\\\\?\\", 4) == 0 || wcsncmp(full.text, L"\\\\.\\", 4) == 0;
    bool is_share = !is_ready && full.text[0] == L'\\';
    wcscpy(wide->text, is_ready ? L"" : is_share ? L"\\\\?\\UNC" : L"\\\\?\\");
    wcscat(wide->text, full.text + is_share);
    return true;
}

bool wide_to_utf8(const wchar_t *wide, char *text, size_t bytes)
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)bytes, NULL, NULL) ||
           windows_failure();
}

bool windows_failure(void)
{
    static const struct {
        DWORD code;
        int number;
    } NAMED[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_OUTOFMEMORY, ENOMEM},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_INSUFFICIENT_BUFFER, ENAMETOOLONG},
    };
    DWORD code = GetLastError();
    errno = -(int)code;
    for (int index = 0; index < ARRAY_LENGTH(NAMED); index++) {
        if (NAMED[index].code == code) {
            errno = NAMED[index].number;
        }
    }
    return false;
}
