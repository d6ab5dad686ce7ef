#define _DEFAULT_SOURCE

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/lock.h"
#include "tests/base/files.h"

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

TEST(a_lock_is_free_once_released_although_a_forked_child_lives_on)
{
    Path scratch = scratch_make();
    Lock lock = {0};
    Error error;
    assert_ok(lock_take(&lock, scratch.text, &error));
    pid_t child = fork();
    if (child == 0) {
        _exit(raise(SIGSTOP));
    }
    lock_release(&lock);
    Status again = lock_take(&lock, scratch.text, &error);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    assert_ok(again);
    lock_release(&lock);
    scratch_remove(&scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_write_leaves_the_old_file_and_nothing_else),
        cmocka_unit_test(a_write_keeps_links_pipes_and_permissions),
        cmocka_unit_test(a_lock_refuses_others_until_its_process_is_killed),
        cmocka_unit_test(a_lock_is_free_once_released_although_a_forked_child_lives_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
