/* What the callers of a device and its driver both name. */
#pragma once

#include <stdbool.h>

#include "base/array.h"

typedef struct Device Device;
typedef struct Buffer Buffer;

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
