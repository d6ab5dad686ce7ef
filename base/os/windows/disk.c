#include "base/os/disk.h"

#include <errno.h>
#include <string.h>
#include <wchar.h>

#include "base/os/windows/wide.h"

enum {
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    SHARE_BUT_WRITING = FILE_SHARE_READ | FILE_SHARE_DELETE,
    PAUSE_MILLISECONDS = 10,
    MOST_PAUSES = 200,            /* two seconds */
    MOST_BYTES_AT_ONCE = 1 << 24, /* network disks refuse far larger ones */
};

static const char LOCK_NAME[] = ".pleat.lock";

/* A file cannot be replaced or removed while another program has it open. Virus scanners, indexers
 * and readers of a run all do so for a moment, so such a failure is worth another try. */
static bool waits_for_others(int *pauses)
{
    DWORD code = GetLastError();
    if ((code != ERROR_ACCESS_DENIED && code != ERROR_SHARING_VIOLATION) ||
        ++*pauses > MOST_PAUSES) {
        return false;
    }
    Sleep(PAUSE_MILLISECONDS);
    return true;
}

static bool open_with(const char *path, DWORD access, DWORD share, DWORD disposition, DWORD flags,
                      Descriptor *file)
{
    WidePath wide;
    if (!wide_path(path, &wide)) {
        return false;
    }
    HANDLE handle = CreateFileW(wide.text, access, share, NULL, disposition, flags, NULL);
    *file = (Descriptor)handle;
    return handle != INVALID_HANDLE_VALUE || windows_failure();
}

/* Without that flag, a folder cannot be opened. */
static bool open_existing(const char *path, DWORD access, Descriptor *file)
{
    return open_with(path, access, SHARE_ALL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, file);
}

static Entry entry_of(Descriptor file)
{
    DWORD type = GetFileType((HANDLE)file);
    BY_HANDLE_FILE_INFORMATION facts;
    if (type != FILE_TYPE_DISK || !GetFileInformationByHandle((HANDLE)file, &facts)) {
        return (Entry){.kind = type == FILE_TYPE_PIPE ? ENTRY_PIPE : ENTRY_DEVICE};
    }
    return (Entry){.kind = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? ENTRY_FOLDER
                                                                             : ENTRY_FILE,
                   .bytes = (int64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                   .device = facts.dwVolumeSerialNumber,
                   .node = (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow};
}

Entry disk_entry(const char *path)
{
    /* Opening a pipe to look at it would use up its one connection. */
    static const char PIPES[] = "\\\\.\\pipe\\";
    if (_strnicmp(path, PIPES, strlen(PIPES)) == 0) {
        return (Entry){.kind = ENTRY_PIPE};
    }
    Descriptor file = 0;
    if (!open_existing(path, FILE_READ_ATTRIBUTES, &file)) {
        return (Entry){0};
    }
    Entry entry = entry_of(file);
    disk_close(file);
    return entry;
}

bool disk_is_link(const char *path)
{
    WidePath wide;
    DWORD attributes =
        wide_path(path, &wide) ? GetFileAttributesW(wide.text) : INVALID_FILE_ATTRIBUTES;
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT);
}

bool disk_real_path(const char *path, Path *real)
{
    Descriptor file = 0;
    if (!open_existing(path, FILE_READ_ATTRIBUTES, &file)) {
        return false;
    }
    WidePath wide;
    DWORD length = GetFinalPathNameByHandleW((HANDLE)file, wide.text, PATH_BYTES, 0);
    disk_close(file);
    /* Some RAM disks and virtual drives cannot say. */
    if ((length == 0 || length >= PATH_BYTES) && !wide_path(path, &wide)) {
        return false;
    }
    for (wchar_t *letter = wide.text; *letter; letter++) {
        *letter = *letter == L'\\' ? L'/' : *letter;
    }
    return wide_to_utf8(wide.text, real->text, sizeof real->text);
}

bool disk_may_write_in(const char *folder)
{
    Descriptor file = 0;
    if (!open_existing(folder, FILE_ADD_FILE, &file)) {
        return false;
    }
    bool is_folder = entry_of(file).kind == ENTRY_FOLDER;
    disk_close(file);
    errno = ENOTDIR;
    return is_folder;
}

bool disk_open_to_read(const char *path, Descriptor *file, Entry *entry)
{
    if (!open_existing(path, GENERIC_READ, file)) {
        return false;
    }
    *entry = entry_of(*file);
    return true;
}

bool disk_open_to_write(const char *path, Descriptor *file)
{
    return open_with(path, GENERIC_WRITE, SHARE_ALL, OPEN_EXISTING, 0, file);
}

bool disk_open_to_append(const char *path, Descriptor *file)
{
    return open_with(path, FILE_APPEND_DATA, SHARE_ALL, OPEN_ALWAYS, 0, file);
}

static bool open_alone(const char *path, DWORD flags, Descriptor *file)
{
    int pauses = 0;
    /* Access is denied to a name whose last file is still being removed. */
    while (!open_with(path, GENERIC_WRITE, SHARE_BUT_WRITING, OPEN_ALWAYS,
                      flags | FILE_FLAG_OPEN_REPARSE_POINT, file)) {
        if (errno != EACCES || !waits_for_others(&pauses)) {
            errno = errno == -ERROR_SHARING_VIOLATION ? EWOULDBLOCK : errno;
            return false;
        }
    }
    return true;
}

bool disk_claim_file(const char *path, Descriptor *file)
{
    if (!open_alone(path, 0, file)) {
        return false;
    }
    bool is_empty = SetEndOfFile((HANDLE)*file) || windows_failure();
    if (!is_empty) {
        disk_close(*file);
    }
    return is_empty;
}

/* A folder that is held open alone takes no renamed file, so the lock is a file inside it. */
bool disk_lock_folder(const char *folder, Descriptor *lock)
{
    Path path;
    Error unused;
    if (path_join(&path, folder, LOCK_NAME, &unused) != STATUS_OK) {
        errno = ENAMETOOLONG;
        return false;
    }
    return open_alone(path.text, FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_DELETE_ON_CLOSE, lock);
}

void disk_unlock_folder(Descriptor lock)
{
    disk_close(lock);
}

static DWORD at_once(size_t count)
{
    return count < MOST_BYTES_AT_ONCE ? (DWORD)count : MOST_BYTES_AT_ONCE;
}

int64_t disk_read(Descriptor file, void *bytes, size_t room)
{
    DWORD got = 0;
    bool is_read = ReadFile((HANDLE)file, bytes, at_once(room), &got, NULL) ||
                   GetLastError() == ERROR_BROKEN_PIPE || windows_failure();
    return is_read ? (int64_t)got : -1;
}

int64_t disk_write(Descriptor file, const void *bytes, size_t count)
{
    DWORD written = 0;
    bool is_written =
        WriteFile((HANDLE)file, bytes, at_once(count), &written, NULL) || windows_failure();
    return is_written ? (int64_t)written : -1;
}

/* Windows takes the space as a file grows, so a write has said so already. */
bool disk_finish_writing(Descriptor file)
{
    (void)file;
    return true;
}

/* A new file has its folder's permissions. */
void disk_set_permissions(Descriptor file, unsigned permissions)
{
    (void)file;
    (void)permissions;
}

void disk_close(Descriptor file)
{
    CloseHandle((HANDLE)file);
}

bool disk_rename(const char *from, const char *to)
{
    WidePath source;
    WidePath target;
    if (!wide_path(from, &source) || !wide_path(to, &target)) {
        return false;
    }
    for (int pauses = 0; !MoveFileExW(source.text, target.text, MOVEFILE_REPLACE_EXISTING);) {
        if (!waits_for_others(&pauses)) {
            return windows_failure();
        }
    }
    return true;
}

bool disk_remove(const char *path)
{
    WidePath wide;
    if (!wide_path(path, &wide)) {
        return false;
    }
    for (int pauses = 0; !DeleteFileW(wide.text);) {
        if (!waits_for_others(&pauses)) {
            return windows_failure();
        }
    }
    return true;
}

bool disk_make_folder(const char *path)
{
    WidePath wide;
    return wide_path(path, &wide) && (CreateDirectoryW(wide.text, NULL) || windows_failure());
}

bool disk_list(const char *folder, NameVisitor *visit, void *context)
{
    Path text;
    WidePath pattern;
    Error unused;
    if (!folder[0] || path_join(&text, folder, "*", &unused) != STATUS_OK) {
        errno = folder[0] ? ENAMETOOLONG : ENOENT;
        return false;
    }
    if (!wide_path(text.text, &pattern)) {
        return false;
    }
    WIN32_FIND_DATAW found;
    HANDLE listing = FindFirstFileW(pattern.text, &found);
    if (listing == INVALID_HANDLE_VALUE) {
        /* The top of an empty drive has no "." either. */
        return GetLastError() == ERROR_FILE_NOT_FOUND || windows_failure();
    }
    while (wide_to_utf8(found.cFileName, text.text, sizeof text.text) &&
           visit(context, text.text) && FindNextFileW(listing, &found)) {
    }
    FindClose(listing);
    return true;
}

FILE *disk_open_scratch(void)
{
    wchar_t folder[MAX_PATH + 1];
    wchar_t path[MAX_PATH];
    if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"ple", 0, path)) {
        windows_failure();
        return NULL;
    }
    /* Short-lived, deleted on close, and not inherited. */
    return _wfopen(path, L"w+bTDN");
}

bool disk_describe_error(int code, char *words, size_t bytes)
{
    if (code >= 0) {
        return strerror_s(words, bytes, code) == 0;
    }
    wchar_t wide[MAX_PATH];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, (DWORD)-code, 0, wide, MAX_PATH, NULL);
    while (length > 0 && wcschr(L". ", wide[length - 1])) {
        wide[--length] = L'\0';
    }
    return length > 0 && wide_to_utf8(wide, words, bytes);
}
