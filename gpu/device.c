#include "gpu/device.h"

#include "gpu/driver.h"

const DeviceInfo *device_info(const Device *device)
{
    return &device->info;
}

DeviceTraffic device_traffic(const Device *device)
{
    return (DeviceTraffic){device->launches, atomic_load(&device->bytes_written),
                           device->bytes_read, device->waits};
}

void device_add_traffic(const Device *device, DeviceTraffic before, DeviceTraffic *sum)
{
    DeviceTraffic now = device_traffic(device);
    sum->launches += now.launches - before.launches;
    sum->bytes_written += now.bytes_written - before.bytes_written;
    sum->bytes_read += now.bytes_read - before.bytes_read;
    sum->waits += now.waits - before.waits;
}

bool device_takes_host_cores(const Device *device)
{
    return !device->is_host && !device->info.is_gpu;
}

Status device_overlap(Device *device, PoolJob *launching, PoolJob *preparing, void *context)
{
    return pool_overlap(device->is_host ? device->pool : NULL, launching, preparing, context);
}
