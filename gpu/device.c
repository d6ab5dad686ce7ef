#include "gpu/device.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/os/graphics.h"
#include "gpu/cpu/cpu_device.h"
#include "gpu/driver.h"
#include "gpu/opencl/opencl_device.h"
#include "gpu/probe.h"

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
    bool wants_gpu = is_any || strcmp(name, "auto") == 0;
    for (int index = 0; index < devices->count; index++) {
        const DeviceInfo *info = &devices->items[index];
        if (wants_gpu ? info->is_gpu : strcmp(name, info->name) == 0) {
            return index;
        }
    }
    return is_any && devices->count > 0 ? 0 : -1;
}

/* For "auto", finding no GPU is no error, and leaves `device` as it is. */
static Status open_opencl(const char *name, Pool *pool, Device **device, Error *error)
{
    DeviceInfoArray devices = {0};
    Status status = opencl_list(&devices);
    int count = devices.count;
    int index = find_opencl(&devices, name);
    array_free(&devices);
    TRY(status);
    if (index >= 0) {
        TRY(opencl_device_open(index, OPENCL_BEST_LANES, device, error));
        (*device)->pool = pool;
        return STATUS_OK;
    }
    if (strcmp(name, "auto") == 0) {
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

/* Leaves `device` NULL if there is no GPU, or on failure. */
static Status open_sound_gpu(Pool *pool, Device **device, Error *error)
{
    TRY(open_opencl("auto", pool, device, error));
    Status status = *device ? device_probe(*device, error) : STATUS_OK;
    if (status != STATUS_OK) {
        device_close(*device);
        *device = NULL;
    }
    return status;
}

Status device_open(const char *name, Pool *pool, Device **device, Error *error)
{
    if (strncmp(name, "opencl", strlen("opencl")) == 0) {
        return open_opencl(name, pool, device, error);
    }
    bool is_auto = strcmp(name, "auto") == 0;
    if (!is_auto && strcmp(name, "cpu") != 0) {
        return FAIL(error, STATUS_BAD_INPUT,
                    "there is no device \"%s\"; use \"auto\", \"cpu\", \"opencl\" or \"opencl:N\"",
                    name);
    }
    /* Only to load a driver for CPUs, such as PoCL, takes 40 ms and 60 MB. */
    *device = NULL;
    if (is_auto && graphics_card_is_possible()) {
        TRY(open_sound_gpu(pool, device, error));
    }
    return *device ? STATUS_OK : cpu_device_open(cpu_widest_instructions(), pool, device);
}

void device_close(Device *device)
{
    if (device) {
        array_free(&device->view);
        buffer_free(&device->total);
        device->driver->close(device);
    }
}

const DeviceInfo *device_info(const Device *device)
{
    return &device->info;
}

DeviceTraffic device_traffic(const Device *device)
{
    return (DeviceTraffic){device->launches, atomic_load(&device->bytes_written),
                           device->bytes_read};
}

void device_add_traffic(const Device *device, DeviceTraffic before, DeviceTraffic *sum)
{
    DeviceTraffic now = device_traffic(device);
    sum->launches += now.launches - before.launches;
    sum->bytes_written += now.bytes_written - before.bytes_written;
    sum->bytes_read += now.bytes_read - before.bytes_read;
}

Status device_overlap(Device *device, PoolJob *launching, PoolJob *preparing, void *context)
{
    return pool_overlap(device->is_host ? device->pool : NULL, launching, preparing, context);
}

bool device_is_built_in(const Device *device)
{
    return device->is_host;
}

const KernelInfo *kernel_info(KernelId kernel)
{
#define KERNEL_INFO(name, shape, chunk) {#name, shape, chunk},
    static const KernelInfo kernels[] = {ALL_KERNELS(KERNEL_INFO)};
    return &kernels[kernel];
}

int chunk_items(const Device *device, KernelId kernel)
{
    const KernelInfo *info = kernel_info(kernel);
    return int_max(1, info->shape == PER_LANES ? info->chunk / device->lane_count : info->chunk);
}

void device_launch(Device *device, KernelId kernel, int element_count, const void *arguments)
{
    int item_count = element_count;
    if (kernel_info(kernel)->shape == PER_LANES) {
        assert(element_count % BIN_ROWS == 0);
        item_count /= device->lane_count;
    }
    if (item_count > 0 && device->status == STATUS_OK) {
        device->launches++;
        if (!device->is_host && !device->info.is_gpu) {
            pool_rest(device->pool);
        }
        device->driver->launch(device, kernel, item_count, arguments);
    }
}

void device_fail(Device *device, const char *format, ...)
{
    if (device->status != STATUS_OK) {
        return;
    }
    device->status = STATUS_DEVICE;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(device->failure.message, sizeof device->failure.message, format, arguments);
    va_end(arguments);
    error_prefix(&device->failure, "%s: ", device->info.name);
}
