/* Where kernels run: the built-in `cpu` device, or an OpenCL one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/array.h"
#include "base/os/pool.h"

enum {
    DEVICE_NAME_BYTES = 32,
    DEVICE_DESCRIPTION_BYTES = 256
};

typedef struct DeviceInfo {
    char name[DEVICE_NAME_BYTES]; /* as device_open takes it: "cpu", "opencl:0" */
    char description[DEVICE_DESCRIPTION_BYTES];
    bool is_gpu;
} DeviceInfo;

typedef ARRAY(DeviceInfo) DeviceInfoArray;
typedef struct Device Device;

/* `cpu`, then every OpenCL device. Having no OpenCL is no error. */
Status device_list(DeviceInfoArray *devices);

/* `name` is "auto" (a GPU if there is one, else "cpu"), "cpu", "opencl" or "opencl:N". Under
 * "auto", a GPU that fails device_probe is STATUS_DEVICE. The pool must outlive the device. */
Status device_open(const char *name, Pool *pool, Device **device, Error *error);
void device_close(Device *device);
const DeviceInfo *device_info(const Device *device);
bool device_is_built_in(const Device *device);

/* Counted since the device was opened. */
typedef struct DeviceTraffic {
    int64_t launches;
    int64_t bytes_written; /* from the host to the device */
    int64_t bytes_read;
} DeviceTraffic;

DeviceTraffic device_traffic(const Device *device);
/* Adds what the device has done since its count was `before`. */
void device_add_traffic(const Device *device, DeviceTraffic before, DeviceTraffic *sum);

/* Runs a job that launches kernels or works on the host, and meanwhile one that prepares and writes
 * other buffers but launches and reads nothing. The built-in device gives the second a thread. Any
 * other does them in order, and its kernels run on by themselves. */
Status device_overlap(Device *device, PoolJob *launching, PoolJob *preparing, void *context);
