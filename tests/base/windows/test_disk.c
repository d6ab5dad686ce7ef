#include <string.h>

#include "base/os/disk.h"
#include "base/os/folder.h"
#include "base/os/thread.h"
#include "base/os/windows/wide.h"
#include "tests/base/files.h"

static void check_join(const char *folder, const char *name, const char *expected)
{
    Path path;
    Error error;
    assert_ok(path_join(&path, folder, name, &error));
    assert_string_equal(path.text, expected);
}

TEST(drives_shares_and_backslashes_are_understood)
{
    check_join("a", "D:\\b.obj", "D:\\b.obj");
    check_join("a", "\\\\server\\share\\b.obj", "\\\\server\\share\\b.obj");
    check_join("a\\", "b", "a\\b");
    check_join("C:", "b", "C:b");
    check_join("//server/share", "b", "//server/share/b");
    assert_string_equal(path_name("C:\\v1.2/runs\\hang.json"), "hang.json");
    assert_string_equal(path_name("C:hang.json"), "hang.json");
    assert_int_equal(path_root_length("\\\\?\\C:\\a"), strlen("\\\\?\\C:\\"));
    assert_int_equal(path_root_length("\\\\?\\UNC\\s\\t\\a"), strlen("\\\\?\\UNC\\s\\t\\"));
    Path path;
    Error error;
    assert_ok(path_trim(&path, "C:\\runs\\", &error));
    assert_string_equal(path.text, "C:\\runs");
    assert_ok(path_trim(&path, "C:\\", &error));
    assert_string_equal(path.text, "C:\\");
}

TEST(a_path_reaches_windows_in_its_long_form)
{
    WidePath wide;
    assert_true(wide_path("C:/a/../\xC3\xA9", &wide));
    assert_int_equal(wcscmp(wide.text, L"\\\\?\\C:\\\u00E9"), 0);
    assert_true(wide_path("//server/share/a", &wide));
    assert_int_equal(wcscmp(wide.text, L"\\\\?\\UNC\\server\\share\\a"), 0);
    assert_false(wide_path("\xE9", &wide));
}

TEST(a_folder_is_the_same_in_any_case_and_with_either_slash)
{
    Path scratch = scratch_make();
    Error error;
    assert_ok(folder_make(scratch_path(&scratch, "Runs\\one\\").text, &error));
    write_text(scratch_path(&scratch, "Runs/one/a.txt"), "a");
    assert_true(folder_is_within(scratch_path(&scratch, "RUNS\\ONE\\new").text,
                                 scratch_path(&scratch, "Runs/one").text));
    assert_true(file_is_same(scratch_path(&scratch, "runs\\one\\A.TXT").text,
                             scratch_path(&scratch, "Runs/one/a.txt").text));
    scratch_remove(&scratch);
}

/* As most programs open a file, it cannot be replaced meanwhile. */
static HANDLE hold_open(Path path)
{
    WidePath wide;
    assert_true(wide_path(path.text, &wide));
    HANDLE file =
        CreateFileW(wide.text, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    assert_true(file != INVALID_HANDLE_VALUE);
    return file;
}

static void close_soon(void *file)
{
    Sleep(100);
    CloseHandle(file);
}

TEST(a_write_waits_for_a_reader_to_finish)
{
    Path scratch = scratch_make();
    Path path = scratch_path(&scratch, "a.txt");
    write_text(path, "old");
    Thread reader;
    assert_true(thread_start(&reader, close_soon, hold_open(path)));
    write_text(path, "new");
    thread_join(&reader);
    assert_file_holds(path, "new");
    scratch_remove(&scratch);
}

TEST(a_file_that_stays_open_is_kept_and_named)
{
    Path scratch = scratch_make();
    Path path = scratch_path(&scratch, "a.txt");
    write_text(path, "old");
    HANDLE file = hold_open(path);
    Error error;
    assert_int_equal(file_write(path.text, "new", 3, &error), STATUS_IO);
    CloseHandle(file);
    assert_contains(error.message, "a.txt: cannot write: ");
    assert_null(strstr(error.message, "unknown"));
    assert_file_holds(path, "old");
    assert_false(file_exists(scratch_path(&scratch, ".a.txt.partial").text));
    scratch_remove(&scratch);
}

TEST(a_device_is_written_but_not_read)
{
    CharArray bytes = {0};
    Error error;
    assert_ok(file_write("NUL", "a", 1, &error));
    assert_int_equal(file_read("NUL", 1, &bytes, &error), STATUS_IO);
    assert_contains(error.message, "is a device");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drives_shares_and_backslashes_are_understood),
        cmocka_unit_test(a_path_reaches_windows_in_its_long_form),
        cmocka_unit_test(a_folder_is_the_same_in_any_case_and_with_either_slash),
        cmocka_unit_test(a_write_waits_for_a_reader_to_finish),
        cmocka_unit_test(a_file_that_stays_open_is_kept_and_named),
        cmocka_unit_test(a_device_is_written_but_not_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
