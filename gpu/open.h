/* Finds, opens and closes devices. */
#pragma once

#include "gpu/device.h"

/* `cpu`, then every OpenCL device. Having no OpenCL is no error. */
Status device_list(DeviceInfoArray *devices);

/* `name` is "auto" (a GPU if there is one, else "cpu"), "cpu", "opencl" or "opencl:N". Under
 * "auto", a GPU that fails device_probe is STATUS_DEVICE. The pool must outlive the device. */
Status device_open(const char *name, Pool *pool, Device **device, Error *error);
void device_close(Device *device);
