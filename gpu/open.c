#include "gpu/open.h"

#include <string.h>

#include "gpu/buffer.h"
#include "gpu/cpu/cpu_device.h"
#include "gpu/driver.h"
#include "gpu/opencl/opencl_device.h"

Status device_list(DeviceInfoArray *devices)
{
    devices->count = 0;
    TRY(array_push(devices, cpu_device_info(cpu_widest_instructions())));
    return opencl_list(devices);
}

/* "opencl" is the first GPU, or else the first OpenCL device. Gives -1 when there is no match. */
static int find_opencl(const DeviceInfoArray *devices, const char *name)
{
    bool is_any = strcmp(name, "opencl") == 0;
    for (int index = 0; index < devices->count; index++) {
        const DeviceInfo *info = &devices->items[index];
        if (is_any ? info->is_gpu : strcmp(name, info->name) == 0) {
            return index;
        }
    }
    return is_any && devices->count > 0 ? 0 : -1;
}

static Status open_opencl(const char *name, Pool *pool, Device **device, Error *error)
{
    SCRATCH DeviceInfoArray devices = {0};
    TRY(opencl_list(&devices));
    int count = devices.count;
    int index = find_opencl(&devices, name);
    if (index >= 0) {
        TRY(opencl_device_open(index, OPENCL_BEST_LANES, device, error));
        (*device)->pool = pool;
        return STATUS_OK;
    }
    if (count == 0) {
        return FAIL(error, STATUS_DEVICE,
                    "there is no device \"%s\", since no OpenCL driver was found; use \"cpu\"",
                    name);
    }
    return FAIL(error, STATUS_DEVICE, "there is no device \"%s\"; the last is \"opencl:%d\"", name,
                count - 1);
}

Status device_open(const char *name, Pool *pool, Device **device, Error *error)
{
    if (strncmp(name, "opencl", strlen("opencl")) == 0) {
        return open_opencl(name, pool, device, error);
    }
    if (strcmp(name, "auto") != 0 && strcmp(name, "cpu") != 0) {
        return FAIL(error, STATUS_BAD_INPUT,
                    "there is no device \"%s\"; use \"auto\", \"cpu\", \"opencl\" or \"opencl:N\"",
                    name);
    }
    /* No GPU has been measured to be faster. */
    return cpu_device_open(cpu_widest_instructions(), pool, device);
}

void device_close(Device *device)
{
    if (device) {
        array_free(&device->view);
        device->driver->close(device);
    }
}
