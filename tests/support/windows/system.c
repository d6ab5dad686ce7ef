#include "tests/support/system.h"

#include <errno.h>
#include <stdlib.h>

#include "base/os/disk.h"
#include "base/os/environment.h"
#include "base/os/windows/wide.h"
#include "tests/support/check.h"

Path system_make_temporary_folder(const char *prefix)
{
    Path folder;
    Error error;
    assert_true(environment_path("TEMP", &folder));
    assert_ok(path_beside(&folder, "", folder.text, &error));
    for (int number = 0;; number++) {
        Path path;
        assert_ok(path_format(&path, &error, "%s/%s%lu-%d", folder.text, prefix,
                              GetCurrentProcessId(), number));
        if (disk_make_folder(path.text)) {
            return path;
        }
        assert_int_equal(errno, EEXIST);
    }
}

void system_remove_empty_folder(const char *path)
{
    WidePath wide;
    assert_true(wide_path(path, &wide) && RemoveDirectoryW(wide.text));
}

void system_set_variable(const char *name, const char *value)
{
    WidePath wide_name;
    WidePath wide_value;
    assert_true(MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name.text, PATH_BYTES));
    assert_true(MultiByteToWideChar(CP_UTF8, 0, value, -1, wide_value.text, PATH_BYTES));
    assert_int_equal(_wputenv_s(wide_name.text, wide_value.text), 0);
}
