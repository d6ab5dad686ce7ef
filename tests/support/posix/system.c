#define _DEFAULT_SOURCE

#include "tests/support/system.h"

#include <stdlib.h>
#include <unistd.h>

#include "tests/support/check.h"

Path system_make_temporary_folder(const char *prefix)
{
    const char *folder = getenv("TMPDIR");
    Path path;
    Error error;
    assert_ok(path_join(&path, folder ? folder : "/tmp", prefix, &error));
    assert_ok(path_format(&path, &error, "%sXXXXXX", path.text));
    assert_non_null(mkdtemp(path.text));
    return path;
}

void system_remove_empty_folder(const char *path)
{
    assert_int_equal(rmdir(path), 0);
}

void system_set_variable(const char *name, const char *value)
{
    assert_int_equal(setenv(name, value, 1), 0);
}
