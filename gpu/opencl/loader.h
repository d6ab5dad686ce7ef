/* OpenCL 1.2 through the ICD loader, if there is one. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "gpu/device.h"

#define OPENCL_FUNCTIONS(X)                                                                        \
    X(GetPlatformIDs)                                                                              \
    X(GetDeviceIDs)                                                                                \
    X(GetDeviceInfo)                                                                               \
    X(CreateContext)                                                                               \
    X(ReleaseContext)                                                                              \
    X(CreateCommandQueue)                                                                          \
    X(ReleaseCommandQueue)                                                                         \
    X(Finish)                                                                                      \
    X(CreateProgramWithSource)                                                                     \
    X(CreateProgramWithBinary)                                                                     \
    X(BuildProgram)                                                                                \
    X(GetProgramInfo)                                                                              \
    X(GetProgramBuildInfo)                                                                         \
    X(ReleaseProgram)                                                                              \
    X(CreateKernel)                                                                                \
    X(GetKernelWorkGroupInfo)                                                                      \
    X(SetKernelArg)                                                                                \
    X(ReleaseKernel)                                                                               \
    X(CreateBuffer)                                                                                \
    X(ReleaseMemObject)                                                                            \
    X(EnqueueWriteBuffer)                                                                          \
    X(EnqueueReadBuffer)                                                                           \
    X(EnqueueFillBuffer)                                                                           \
    X(EnqueueNDRangeKernel)

#define OPENCL_POINTER(name) __typeof__(cl##name) *(name);
typedef struct OpenCl {
    OPENCL_FUNCTIONS(OPENCL_POINTER)
} OpenCl;

enum {
    MOST_OPENCL_DEVICES = 64,
    OPENCL_TEXT_BYTES = 1024,
};

typedef struct OpenClDevices {
    cl_device_id items[MOST_OPENCL_DEVICES];
    int count;
} OpenClDevices;

typedef struct OpenClText {
    char text[OPENCL_TEXT_BYTES];
} OpenClText;

/* Fills in `cl` and finds the devices that can run the kernels. With no loader there are none. */
OpenClDevices opencl_load(OpenCl *cl);

/* Empty if the driver does not say. */
OpenClText opencl_device_text(const OpenCl *cl, cl_device_id device, cl_device_info name);
cl_device_type opencl_device_type(const OpenCl *cl, cl_device_id device);
DeviceInfo opencl_device_info(const OpenCl *cl, cl_device_id device, int index);
