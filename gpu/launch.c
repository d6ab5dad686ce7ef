#include "gpu/launch.h"

#include <assert.h>

#include "gpu/driver.h"

void device_launch(Device *device, KernelId kernel, int element_count, const void *arguments)
{
    int item_count = element_count;
    if (kernel_info(kernel)->shape == PER_LANES) {
        assert(element_count % BIN_ROWS == 0);
        item_count /= device->lane_count;
    }
    if (item_count > 0 && device->status == STATUS_OK) {
        device->launches++;
        if (device_takes_host_cores(device)) {
            pool_rest(device->pool);
        }
        device->driver->launch(device, kernel, item_count, arguments);
    }
}

Status buffer_sum(Device *device, const Buffer *partials, int element_count, Buffer **total)
{
    TRY(buffer_reserve(device, total, sizeof(float)));
    LAUNCH(device, sum_floats, 1, .count = element_count / device->lane_count, .values = partials,
           .total = *total);
    return STATUS_OK;
}
