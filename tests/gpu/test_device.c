#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/drivers/user_cache.h"
#include "base/os/file.h"
#include "base/os/folder.h"
#include "gpu/buffer.h"
#include "gpu/driver.h"
#include "gpu/open.h"
#include "gpu/opencl/opencl_device.h"
#include "tests/gpu/devices.h"
#include "tests/support/scratch.h"
#include "tests/support/system.h"

TEST(every_listed_device_opens_by_its_name)
{
    (void)test_has_opencl();
    Error error;
    DeviceInfoArray devices = {0};
    assert_ok(device_list(&devices));
    assert_string_equal(devices.items[0].name, "cpu");
    bool has_gpu = false;
    for (int index = 0; index < devices.count; index++) {
        Device *device = NULL;
        assert_ok(device_open(devices.items[index].name, NULL, &device, &error));
        assert_string_equal(device_info(device)->name, devices.items[index].name);
        has_gpu |= device_info(device)->is_gpu;
        device_close(device);
    }
    Device *chosen = NULL;
    assert_ok(device_open("auto", NULL, &chosen, &error));
    assert_true(has_gpu ? device_info(chosen)->is_gpu : chosen->is_host);
    device_close(chosen);
    array_free(&devices);
}

TEST(an_unknown_device_is_an_error_that_names_it)
{
    const char *names[] = {"", "gpu", "opencl:99", "opencl:-1", "opencl:", "opencl0"};
    for (int index = 0; index < ARRAY_LENGTH(names); index++) {
        Error error;
        Path quoted;
        Device *device = NULL;
        assert_ok(path_format(&quoted, &error, "\"%s\"", names[index]));
        assert_int_not_equal(device_open(names[index], NULL, &device, &error), STATUS_OK);
        assert_null(device);
        assert_non_null(strstr(error.message, quoted.text));
    }
}

TEST(the_first_failure_waits_for_the_next_read)
{
    TestDevices devices = test_devices_open();
    for (int index = 0; index < devices.count; index++) {
        Device *device = devices.items[index];
        Error error;
        Buffer *buffer = NULL;
        int value = 7;
        device_fail(device, "first");
        device_fail(device, "second");
        assert_ok(buffer_zero(device, &buffer, sizeof value));
        assert_int_equal(buffer_read(device, buffer, &value, sizeof value, &error), STATUS_DEVICE);
        assert_non_null(strstr(error.message, ": first"));
        assert_ok(buffer_read(device, buffer, &value, sizeof value, &error));
        assert_int_equal(value, 0);
        buffer_free(&buffer);
    }
    test_devices_close(&devices);
}

TEST(an_edit_reaches_the_buffer_and_traffic_is_counted)
{
    TestDevices devices = test_devices_open();
    for (int index = 0; index < devices.count; index++) {
        Device *device = devices.items[index];
        DeviceTraffic before = device_traffic(device);
        Error error;
        Buffer *buffer = NULL;
        int *values = NULL;
        for (int count = 1; count <= 3; count++) {
            assert_ok(buffer_edit(device, &buffer, count * sizeof(int), &values));
            for (int value = 0; value < count; value++) {
                values[value] = 10 * count + value;
            }
        }
        int found[2] = {0};
        assert_ok(buffer_read(device, buffer, found, sizeof found, &error));
        assert_int_equal(found[1], 31);
        assert_int_equal(device_traffic(device).bytes_written - before.bytes_written, 24);
        assert_int_equal(device_traffic(device).bytes_read - before.bytes_read, 8);
        assert_int_equal(device_traffic(device).waits - before.waits, !device->is_host);
        buffer_free(&buffer);
    }
    test_devices_close(&devices);
}

static void open_and_close(void)
{
    Error error;
    Device *device = NULL;
    assert_ok(opencl_device_open(0, OPENCL_ONE_LANE, &device, &error));
    device_close(device);
}

/* The driver has read the variable by now, so its own cache stays, and compiling is quick. */
static void move_cache(const char *root)
{
    if (!test_has_opencl()) {
        skip();
    }
    open_and_close();
    system_set_variable("XDG_CACHE_HOME", root);
}

static Path only_cached_file(FileNameArray *names)
{
    Error error;
    Path path;
    assert_true(user_cache_folder(&path));
    assert_ok(folder_list(path.text, ".bin", names, &error));
    assert_int_equal(names->count, 1);
    assert_ok(path_join(&path, path.text, names->items[0].text, &error));
    return path;
}

TEST(a_damaged_cache_is_replaced)
{
    move_cache(PLEAT_TEST_CACHE);
    Path root = scratch_make();
    move_cache(root.text);
    open_and_close();
    Error error;
    FileNameArray names = {0};
    CharArray bytes = {0};
    Path file = only_cached_file(&names);
    assert_ok(file_read(file.text, LARGEST_FILE_BYTES, &bytes, &error));
    int cut_sizes[] = {0, bytes.count / 2};
    for (int cut = 0; cut < ARRAY_LENGTH(cut_sizes); cut++) {
        assert_ok(file_write(file.text, bytes.items, (size_t)cut_sizes[cut], &error));
        open_and_close();
        assert_ok(file_read(file.text, LARGEST_FILE_BYTES, &bytes, &error));
        assert_below(cut_sizes[cut], bytes.count);
    }
    scratch_remove(&root);
    array_free(&names);
    array_free(&bytes);
}

TEST(a_cache_that_cannot_be_written_is_no_error)
{
    move_cache(PLEAT_SOURCE_DIR "/CMakeLists.txt");
    open_and_close();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_listed_device_opens_by_its_name),
        cmocka_unit_test(an_unknown_device_is_an_error_that_names_it),
        cmocka_unit_test(the_first_failure_waits_for_the_next_read),
        cmocka_unit_test(an_edit_reaches_the_buffer_and_traffic_is_counted),
        cmocka_unit_test(a_damaged_cache_is_replaced),
        cmocka_unit_test(a_cache_that_cannot_be_written_is_no_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
