/* Where kernels run: the built-in `cpu` device, or an OpenCL one. */
#pragma once

#include "base/os/pool.h"
#include "gpu/handles.h"

const DeviceInfo *device_info(const Device *device);

/* Counted since the device was opened. */
typedef struct DeviceTraffic {
    int64_t launches;
    int64_t bytes_written; /* from the host to the device */
    int64_t bytes_read;
    int64_t waits; /* of the host, for the device */
} DeviceTraffic;

DeviceTraffic device_traffic(const Device *device);
/* Adds what the device has done since its count was `before`. */
void device_add_traffic(const Device *device, DeviceTraffic before, DeviceTraffic *sum);

/* Runs a job that launches kernels or works on the host, and meanwhile one that prepares and writes
 * other buffers but launches and reads nothing. The built-in device gives the second a thread. Any
 * other does them in order, and its kernels run on by themselves. */
Status device_overlap(Device *device, PoolJob *launching, PoolJob *preparing, void *context);

/* Whether its kernels, once launched, run on the cores that the host's own threads would use. */
bool device_takes_host_cores(const Device *device);
