#include "gpu/opencl/loader.h"

#include <stdio.h>
#include <string.h>

#include "base/os/drivers/library.h"

static bool find_functions(OpenCl *cl)
{
    Library *library = library_open_opencl();
    if (!library) {
        return false;
    }
    int missing = 0;
#define FIND(name)                                                                                 \
    cl->name = (__typeof__(cl->name))library_function(library, "cl" #name);                        \
    missing += !cl->name;
    OPENCL_FUNCTIONS(FIND)
    return missing == 0;
}

OpenClText opencl_device_text(const OpenCl *cl, cl_device_id device, cl_device_info name)
{
    OpenClText found = {""};
    if (cl->GetDeviceInfo(device, name, sizeof found.text - 1, found.text, NULL) != CL_SUCCESS) {
        found.text[0] = '\0';
    }
    return found;
}

cl_device_type opencl_device_type(const OpenCl *cl, cl_device_id device)
{
    cl_device_type type = 0;
    cl->GetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    return type;
}

static bool is_usable(const OpenCl *cl, cl_device_id device)
{
    cl_bool available = CL_FALSE;
    cl_bool compiles = CL_FALSE;
    cl->GetDeviceInfo(device, CL_DEVICE_AVAILABLE, sizeof available, &available, NULL);
    cl->GetDeviceInfo(device, CL_DEVICE_COMPILER_AVAILABLE, sizeof compiles, &compiles, NULL);
    OpenClText version = opencl_device_text(cl, device, CL_DEVICE_VERSION);
    return available && compiles && strcmp(version.text, "OpenCL 1.2") >= 0;
}

static void add_devices(const OpenCl *cl, cl_platform_id platform, OpenClDevices *devices)
{
    cl_device_id found[MOST_OPENCL_DEVICES];
    cl_uint count = 0;
    if (cl->GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_OPENCL_DEVICES, found, &count) !=
        CL_SUCCESS) {
        return;
    }
    for (cl_uint index = 0; index < count && index < MOST_OPENCL_DEVICES; index++) {
        if (devices->count < MOST_OPENCL_DEVICES && is_usable(cl, found[index])) {
            devices->items[devices->count++] = found[index];
        }
    }
}

OpenClDevices opencl_load(OpenCl *cl)
{
    OpenClDevices devices = {0};
    cl_platform_id platforms[MOST_OPENCL_DEVICES];
    cl_uint count = 0;
    if (find_functions(cl) &&
        cl->GetPlatformIDs(MOST_OPENCL_DEVICES, platforms, &count) == CL_SUCCESS) {
        for (cl_uint index = 0; index < count && index < MOST_OPENCL_DEVICES; index++) {
            add_devices(cl, platforms[index], &devices);
        }
    }
    return devices;
}

DeviceInfo opencl_device_info(const OpenCl *cl, cl_device_id device, int index)
{
    /* A simulator claims every type. */
    cl_device_type type = opencl_device_type(cl, device);
    DeviceInfo info = {.is_gpu = (type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU)};
    OpenClText name = opencl_device_text(cl, device, CL_DEVICE_NAME);
    OpenClText version = opencl_device_text(cl, device, CL_DEVICE_VERSION);
    (void)snprintf(info.name, sizeof info.name, "opencl:%d", index);
    (void)snprintf(info.description, sizeof info.description, "%.120s, %.120s", name.text,
                   version.text);
    return info;
}
