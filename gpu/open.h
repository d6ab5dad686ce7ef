/* Finds, opens and closes devices. */
#pragma once

#include "gpu/device.h"

/* `cpu`, then every OpenCL device. Having no OpenCL is no error. */
Status device_list(DeviceInfoArray *devices);

/* `name` is "auto", "cpu", "opencl" or "opencl:N". The pool must outlive the device. */
Status device_open(const char *name, Pool *pool, Device **device, Error *error);
void device_close(Device *device);
