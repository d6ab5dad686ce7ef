#include "gpu/driver.h"

#include <stdarg.h>
#include <stdio.h>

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
