#include "tests/support/scratch.h"

#include <string.h>

#include "base/os/disk.h"
#include "tests/support/system.h"

Path scratch_make(void)
{
    return system_make_temporary_folder("pleat test \xC3\xA9 ");
}

static bool remove_entry(void *folder, const char *name)
{
    if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
        Path path = scratch_path(folder, name);
        scratch_remove(&path);
    }
    return true;
}

void scratch_remove(const Path *scratch)
{
    if (disk_entry(scratch->text).kind != ENTRY_FOLDER || disk_is_link(scratch->text)) {
        assert_true(disk_remove(scratch->text));
        return;
    }
    assert_true(disk_list(scratch->text, remove_entry, (void *)scratch));
    system_remove_empty_folder(scratch->text);
}

Path scratch_path(const Path *scratch, const char *name)
{
    Path path;
    Error error;
    assert_ok(path_join(&path, scratch->text, name, &error));
    return path;
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part)) {
        print_error("\"%s\" does not contain \"%s\"\n", text, part);
        _fail(file, line);
    }
}
