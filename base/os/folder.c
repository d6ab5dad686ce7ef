#define _DEFAULT_SOURCE

#include "base/os/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/os/file.h"
#include "base/os/system_error.h"
#include "base/text/text.h"

enum {
    EVERYONE_MAY_ENTER = 0777 /* before the umask */
};

bool folder_exists(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

static Status make_last_folder(const char *path, Error *error)
{
    if (folder_exists(path) || mkdir(path, EVERYONE_MAY_ENTER) == 0) {
        return STATUS_OK;
    }
    if (errno != EEXIST) {
        return SYSTEM_FAIL(error, path, "make the folder");
    }
    /* Another process may have made it just now. */
    return folder_exists(path) ? STATUS_OK
                               : FAIL(error, STATUS_IO, "%s: is a file, not a folder", path);
}

Status folder_make(const char *path, Error *error)
{
    Path above;
    TRY(path_format(&above, error, "%s", path));
    for (char *letter = above.text; *letter; letter++) {
        if (*letter == '/' && letter != above.text) {
            *letter = '\0';
            TRY(make_last_folder(above.text, error));
            *letter = '/';
        }
    }
    return make_last_folder(path, error);
}

/* The absolute path, without links and with a slash at its end. Its last folders need not exist. */
static Status resolve(const char *path, Path *resolved, Error *error)
{
    if (!realpath(path[0] == '/' ? "/" : ".", resolved->text)) {
        return SYSTEM_FAIL(error, path, "find the folder");
    }
    for (const char *name = path; *name; name += strspn(name, "/")) {
        int length = (int)strcspn(name, "/");
        Path longer;
        Path real;
        TRY(path_format(&longer, error, "%.*s", length, name));
        TRY(path_join(&longer, resolved->text, longer.text, error));
        if (realpath(longer.text, real.text)) {
            *resolved = real;
        } else if (length != 1 || name[0] != '.') {
            *resolved = longer;
        }
        name += length;
    }
    return path_join(resolved, resolved->text, "", error);
}

bool folder_is_within(const char *path, const char *outer)
{
    Path inner_path;
    Path outer_path;
    Error unused;
    return resolve(path, &inner_path, &unused) == STATUS_OK &&
           resolve(outer, &outer_path, &unused) == STATUS_OK &&
           strncmp(inner_path.text, outer_path.text, strlen(outer_path.text)) == 0;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const FileName *)a)->text, ((const FileName *)b)->text);
}

static Status read_names(DIR *folder, const char *extension, FileNameArray *names)
{
    for (struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (entry->d_name[0] != '.' &&
            (!extension || path_has_extension(entry->d_name, extension))) {
            FileName name = {0};
            (void)snprintf(name.text, sizeof name.text, "%s", entry->d_name);
            TRY(array_push(names, name));
        }
    }
    return STATUS_OK;
}

Status folder_list(const char *path, const char *extension, FileNameArray *names, Error *error)
{
    names->count = 0;
    DIR *folder = opendir(path);
    if (!folder) {
        return SYSTEM_FAIL(error, path, "list the folder");
    }
    Status status = read_names(folder, extension, names);
    closedir(folder);
    if (names->count > 1) {
        qsort(names->items, (size_t)names->count, sizeof(FileName), compare_names);
    }
    return status;
}

/* `name` is the end of `path`. */
static Status match_last_name(const char *path, char *name)
{
    Path folder;
    Error unused;
    SCRATCH FileNameArray names = {0};
    Status status = path_format(&folder, &unused, "%.*s.", (int)(name - path), path);
    if (status == STATUS_OK) {
        status = folder_list(folder.text, NULL, &names, &unused);
    }
    const char *match = NULL;
    int matches = 0;
    for (int index = 0; status == STATUS_OK && index < names.count; index++) {
        if (text_equal_in_any_case(names.items[index].text, name)) {
            match = names.items[index].text;
            matches++;
        }
    }
    if (matches == 1) {
        memcpy(name, match, strlen(name) + 1);
    }
    return status == STATUS_NO_MEMORY ? status : STATUS_OK;
}

Status folder_match_case(Path *path)
{
    Path respelled = *path;
    for (char *name = respelled.text; *(name += strspn(name, "/"));) {
        char *end = name + strcspn(name, "/");
        char ending = *end;
        *end = '\0';
        TRY(file_exists(respelled.text) ? STATUS_OK : match_last_name(respelled.text, name));
        *end = ending;
        name = end;
    }
    if (file_exists(respelled.text)) {
        *path = respelled;
    }
    return STATUS_OK;
}
