#include <errno.h>
#include <string.h>

#include "base/os/drivers/user_cache.h"
#include "base/os/folder.h"
#include "base/os/lock.h"
#include "base/os/memory.h"
#include "base/os/system_error.h"
#include "tests/base/files.h"
#include "tests/support/system.h"

TEST(reading_names_the_file_and_the_cause)
{
    Path scratch = scratch_make();
    Path path = scratch_path(&scratch, "a.txt");
    CharArray bytes = {0};
    Error error;
    assert_int_equal(file_read(path.text, 10, &bytes, &error), STATUS_IO);
    assert_contains(error.message, "a.txt: cannot read: No such file");
    assert_int_equal(file_read(scratch.text, 10, &bytes, &error), STATUS_IO);
    assert_contains(error.message, "is a folder");
    write_text(path, "12345");
    assert_ok(file_read(path.text, 5, &bytes, &error));
    assert_int_equal(file_read(path.text, 4, &bytes, &error), STATUS_BAD_INPUT);
    assert_contains(error.message, "a.txt: is larger than the limit");
    array_free(&bytes);
    scratch_remove(&scratch);
}

TEST(a_full_disk_is_called_that)
{
    Error error;
    errno = ENOSPC;
    system_error_write(&error, "a.txt", "write");
    assert_contains(error.message, "a.txt: cannot write: the disk is full");
}

TEST(a_write_reuses_what_a_killed_one_left)
{
    Path scratch = scratch_make();
    write_text(scratch_path(&scratch, ".a.txt.partial"), "left from a killed run");
    write_text(scratch_path(&scratch, "a.txt"), "new");
    assert_file_holds(scratch_path(&scratch, "a.txt"), "new");
    assert_false(file_exists(scratch_path(&scratch, ".a.txt.partial").text));
    scratch_remove(&scratch);
}

TEST(folders_are_made_with_their_parents_and_listed_in_order)
{
    Path scratch = scratch_make();
    Path folder = scratch_path(&scratch, "a/b/");
    Error error;
    assert_ok(folder_make(folder.text, &error));
    assert_ok(folder_make(folder.text, &error));
    const char *const files[] = {"c.obj", "a.OBJ", "b.txt", ".hidden.obj"};
    for (int index = 0; index < ARRAY_LENGTH(files); index++) {
        write_text(scratch_path(&folder, files[index]), "");
    }
    FileNameArray names = {0};
    assert_ok(folder_list(folder.text, ".obj", &names, &error));
    assert_int_equal(names.count, 2);
    assert_string_equal(names.items[0].text, "a.OBJ");
    assert_string_equal(names.items[1].text, "c.obj");
    assert_int_equal(folder_make(scratch_path(&folder, "c.obj/d").text, &error), STATUS_IO);
    assert_contains(error.message, "c.obj: is a file, not a folder");
    array_free(&names);
    scratch_remove(&scratch);
}

TEST(a_path_in_a_file_is_relative_to_that_file)
{
    Path path;
    Error error;
    assert_ok(path_beside(&path, "scenes/a.json", "meshes\\b.obj", &error));
    assert_string_equal(path.text, "scenes/meshes/b.obj");
    assert_ok(path_beside(&path, "a.json", "b.obj", &error));
    assert_string_equal(path.text, "b.obj");
    assert_ok(path_beside(&path, "scenes/a.json", "/b.obj", &error));
    assert_string_equal(path.text, "/b.obj");
    assert_string_equal(path_extension("v1.2/mesh"), "");
    assert_int_equal(path_format(&path, &error, "%5000d", 1), STATUS_BAD_INPUT);
}

TEST(peak_memory_counts_what_has_been_freed)
{
    double before = peak_memory_mb();
    ByteArray block = {0};
    assert_ok(array_resize_zeroed(&block, 64 << 20));
    array_free(&block);
    assert_near(peak_memory_mb() - before, 64, 20);
}

TEST(long_paths_in_any_script_are_written_listed_and_read)
{
    Path scratch = scratch_make();
    Path folder = scratch;
    Error error;
    for (int depth = 0; depth < 20; depth++) {
        folder = scratch_path(&folder, "robe d'été 布 🧵 ткань");
    }
    assert_ok(folder_make(folder.text, &error));
    /* The partial file's name is cut at 200 bytes, which is inside a character. */
    Path name = {""};
    for (int letter = 0; letter < 80; letter++) {
        assert_ok(path_format(&name, &error, "%s布", name.text));
    }
    write_text(scratch_path(&folder, name.text), "a\r\nb\n\x1A");
    assert_ok(file_append(scratch_path(&folder, name.text).text, "c", 1, &error));
    assert_file_holds(scratch_path(&folder, name.text), "a\r\nb\n\x1A"
                                                        "c");
    FileNameArray names = {0};
    assert_ok(folder_list(folder.text, NULL, &names, &error));
    assert_int_equal(names.count, 1);
    assert_string_equal(names.items[0].text, name.text);
    assert_true(folder_is_within(folder.text, scratch.text));
    assert_false(folder_is_within(scratch.text, folder.text));
    array_free(&names);
    scratch_remove(&scratch);
}

typedef struct Rival {
    Path path;
    Status status;
    Error error;
} Rival;

static Status write_meanwhile(void *context, const void **bytes, size_t *count)
{
    Rival *rival = context;
    bool is_first = rival->status == STATUS_OK;
    rival->status = file_write(rival->path.text, "second", 6, &rival->error);
    *bytes = "first";
    *count = is_first && rival->status != STATUS_OK ? 5 : 0;
    return STATUS_OK;
}

TEST(of_two_writers_of_a_file_the_second_is_refused)
{
    Path scratch = scratch_make();
    Rival rival = {.path = scratch_path(&scratch, "a.txt")};
    Error error;
    assert_ok(file_write_parts(rival.path.text, write_meanwhile, &rival, &error));
    assert_contains(rival.error.message, "another process is writing it");
    assert_file_holds(rival.path, "first");
    scratch_remove(&scratch);
}

TEST(a_lock_refuses_a_second_and_leaves_the_folder_empty)
{
    Path scratch = scratch_make();
    Lock first = {0};
    Lock second = {0};
    Error error;
    assert_ok(lock_take(&first, scratch.text, &error));
    assert_int_equal(lock_take(&second, scratch.text, &error), STATUS_IO);
    assert_contains(error.message, "another run");
    lock_release(&first);
    assert_ok(lock_take(&second, scratch.text, &error));
    lock_release(&second);
    system_remove_empty_folder(scratch.text);
}

TEST(the_cache_folder_is_where_the_user_says_unless_that_is_relative)
{
    Path folder;
    system_set_variable("XDG_CACHE_HOME", "/caches/布");
    assert_true(user_cache_folder(&folder));
    assert_string_equal(folder.text, "/caches/布/pleat");
    system_set_variable("XDG_CACHE_HOME", "caches");
    system_set_variable("HOME", "/Zoë");
    system_set_variable("LOCALAPPDATA", "/Zoë");
    assert_true(user_cache_folder(&folder));
    assert_memory_equal(folder.text, "/Zoë/", strlen("/Zoë/"));
}

TEST(memory_that_was_discarded_can_be_used_again)
{
    size_t bytes = (size_t)LEAST_DISCARDED_BYTES + 100;
    char *memory = bulk_allocate(bytes);
    assert_int_equal((uintptr_t)memory % CACHE_LINE_BYTES, 0);
    memset(memory, 1, bytes);
    bulk_discard(memory, bytes);
    memset(memory, 2, bytes);
    assert_null(memchr(memory, 1, bytes));
    bulk_free(memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_names_the_file_and_the_cause),
        cmocka_unit_test(a_full_disk_is_called_that),
        cmocka_unit_test(a_write_reuses_what_a_killed_one_left),
        cmocka_unit_test(folders_are_made_with_their_parents_and_listed_in_order),
        cmocka_unit_test(a_path_in_a_file_is_relative_to_that_file),
        cmocka_unit_test(peak_memory_counts_what_has_been_freed),
        cmocka_unit_test(long_paths_in_any_script_are_written_listed_and_read),
        cmocka_unit_test(of_two_writers_of_a_file_the_second_is_refused),
        cmocka_unit_test(a_lock_refuses_a_second_and_leaves_the_folder_empty),
        cmocka_unit_test(the_cache_folder_is_where_the_user_says_unless_that_is_relative),
        cmocka_unit_test(memory_that_was_discarded_can_be_used_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
