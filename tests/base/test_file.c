#define _DEFAULT_SOURCE

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/os/folder.h"
#include "base/os/lock.h"
#include "base/os/memory.h"
#include "base/os/system_error.h"
#include "tests/support/scratch.h"

static void write_text(Path path, const char *text)
{
    Error error;
    assert_ok(file_write(path.text, text, strlen(text), &error));
}

static void assert_file_holds(Path path, const char *text)
{
    CharArray bytes = {0};
    Error error;
    assert_ok(file_read(path.text, LARGEST_FILE_BYTES, &bytes, &error));
    assert_int_equal(bytes.count, strlen(text));
    assert_string_equal(bytes.items, text);
    array_free(&bytes);
}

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

TEST(a_failed_write_leaves_the_old_file_and_nothing_else)
{
    Path scratch = scratch_make();
    Path path = scratch_path(&scratch, "a.txt");
    write_text(path, "old");

    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max}), 0);
    Error error;
    Status status = file_write(path.text, "much longer", 11, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);

    assert_int_equal(status, STATUS_IO);
    assert_contains(error.message, "a.txt: cannot write");
    assert_file_holds(path, "old");
    assert_false(file_exists(scratch_path(&scratch, ".a.txt.partial").text));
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

TEST(a_write_keeps_links_pipes_and_permissions)
{
    Path scratch = scratch_make();
    Path target = scratch_path(&scratch, "target");
    write_text(target, "old");
    assert_int_equal(chmod(target.text, 0600), 0);
    assert_int_equal(symlink("target", scratch_path(&scratch, "link").text), 0);
    write_text(scratch_path(&scratch, "link"), "new");
    assert_file_holds(target, "new");
    struct stat facts;
    assert_int_equal(stat(target.text, &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0600);

    Path pipe_path = scratch_path(&scratch, "pipe");
    assert_int_equal(mkfifo(pipe_path.text, 0600), 0);
    int reader = open(pipe_path.text, O_RDONLY | O_NONBLOCK);
    write_text(pipe_path, "piped");
    char got[8] = {0};
    assert_int_equal(read(reader, got, sizeof got), 5);
    close(reader);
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

TEST(a_lock_refuses_others_until_its_process_is_killed)
{
    Path scratch = scratch_make();
    Lock lock = {0};
    Error error;
    pid_t child = fork();
    if (child == 0) {
        _exit(lock_take(&lock, scratch.text, &error) == STATUS_OK && raise(SIGSTOP));
    }
    int how = 0;
    assert_int_equal(waitpid(child, &how, WUNTRACED), child);
    assert_true(WIFSTOPPED(how));
    Status while_held = lock_take(&lock, scratch.text, &error);
    kill(child, SIGKILL);
    waitpid(child, &how, 0);

    assert_int_equal(while_held, STATUS_IO);
    assert_contains(error.message, "another run");
    assert_ok(lock_take(&lock, scratch.text, &error));
    lock_release(&lock);
    assert_ok(lock_take(&lock, scratch.text, &error));
    lock_release(&lock);
    scratch_remove(&scratch);
}

TEST(peak_memory_counts_what_has_been_freed)
{
    double before = peak_memory_mb();
    ByteArray block = {0};
    assert_ok(array_resize_zeroed(&block, 64 << 20));
    array_free(&block);
    assert_near(peak_memory_mb() - before, 64, 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_names_the_file_and_the_cause),
        cmocka_unit_test(a_failed_write_leaves_the_old_file_and_nothing_else),
        cmocka_unit_test(a_full_disk_is_called_that),
        cmocka_unit_test(a_write_reuses_what_a_killed_one_left),
        cmocka_unit_test(a_write_keeps_links_pipes_and_permissions),
        cmocka_unit_test(folders_are_made_with_their_parents_and_listed_in_order),
        cmocka_unit_test(a_path_in_a_file_is_relative_to_that_file),
        cmocka_unit_test(a_lock_refuses_others_until_its_process_is_killed),
        cmocka_unit_test(peak_memory_counts_what_has_been_freed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
