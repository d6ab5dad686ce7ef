#include "tests/gpu/devices.h"

#include <stdlib.h>

#include "gpu/cpu/cpu_device.h"
#include "gpu/open.h"
#include "gpu/opencl/opencl_device.h"
#include "tests/support/check.h"
#include "tests/support/system.h"

bool test_has_opencl(void)
{
    const char *cache = getenv("PLEAT_TEST_CACHE"); /* away from the build */
    system_set_variable("XDG_CACHE_HOME", cache ? cache : PLEAT_TEST_CACHE);
    /* Else PoCL compiles every kernel twice. */
    system_set_variable("POCL_WORK_GROUP_SPECIALIZATION", "0");
    DeviceInfoArray found = {0};
    assert_ok(opencl_list(&found));
    int count = found.count;
    array_free(&found);
    if (count == 0 && getenv("PLEAT_TEST_NEEDS_OPENCL")) {
        fail_msg("%s", "there is no OpenCL device");
    }
    return count > 0;
}

static Device *open_opencl(OpenClLanes lanes)
{
    Error error = {""};
    Device *device = NULL;
    if (opencl_device_open(0, lanes, &device, &error) != STATUS_OK) {
        fail_msg("%s", error.message);
    }
    return device;
}

TestDevices test_devices_open(void)
{
    TestDevices devices = {0};
    for (int set = INSTRUCTIONS_BASELINE; set <= (int)cpu_widest_instructions(); set++) {
        assert_ok(cpu_device_open((Instructions)set, NULL, &devices.items[devices.count++]));
    }
    if (test_has_opencl()) {
        devices.items[devices.count++] = open_opencl(OPENCL_BEST_LANES);
        devices.items[devices.count++] = open_opencl(OPENCL_ONE_LANE);
    }
    return devices;
}

void test_devices_close(TestDevices *devices)
{
    while (devices->count > 0) {
        device_close(devices->items[--devices->count]);
    }
}
