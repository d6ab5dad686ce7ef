#define _POSIX_C_SOURCE 200809L

#include "tests/faults/failing_driver.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "gpu/opencl/loader.h"
#include "tests/support/check.h"

#include <CL/cl_icd.h>

static cl_icd_dispatch real;
static DriverFault planned = {.number = -1};
static atomic_int counts[DRIVER_CALLS];
static atomic_bool is_lost;

void driver_plan(DriverFault fault)
{
    planned = fault;
    is_lost = false;
    for (int call = 0; call < DRIVER_CALLS; call++) {
        counts[call] = 0;
    }
}

int driver_count(DriverCall call)
{
    return counts[call];
}

/* `code` may be NULL. */
static bool fails(DriverCall call, cl_int *code)
{
    bool is_due = counts[call]++ == planned.number && call == planned.call;
    if (is_due && planned.is_lost) {
        is_lost = true;
    }
    if (code) {
        *code = CL_OUT_OF_RESOURCES;
    }
    return is_due || is_lost;
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t bytes, void *value,
                              size_t *used)
{
    cl_int code = real.clGetDeviceInfo(device, name, bytes, value, used);
    if (name == CL_DEVICE_TYPE && value) {
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    }
    return code;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *context, cl_int *code)
{
    return fails(CALL_CREATE_CONTEXT, code)
               ? NULL
               : real.clCreateContext(properties, count, devices, notify, context, code);
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *context)
{
    return fails(CALL_BUILD_PROGRAM, NULL)
               ? CL_BUILD_PROGRAM_FAILURE
               : real.clBuildProgram(program, count, devices, options, notify, context);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *code)
{
    return fails(CALL_CREATE_KERNEL, code) ? NULL : real.clCreateKernel(program, name, code);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *data,
                            cl_int *code)
{
    return fails(CALL_CREATE_BUFFER, code) ? NULL
                                           : real.clCreateBuffer(context, flags, bytes, data, code);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
    return fails(CALL_SET_ARGUMENT, NULL) ? CL_OUT_OF_RESOURCES
                                          : real.clSetKernelArg(kernel, index, bytes, value);
}

/* What every queued call ends with. */
#define EVENT_PARAMETERS cl_uint waits, const cl_event *awaited, cl_event *event
#define EVENTS waits, awaited, event

static cl_int write_buffer(cl_command_queue queue, cl_mem memory, cl_bool blocks, size_t offset,
                           size_t bytes, const void *data, EVENT_PARAMETERS)
{
    return fails(CALL_WRITE, NULL)
               ? CL_OUT_OF_RESOURCES
               : real.clEnqueueWriteBuffer(queue, memory, blocks, offset, bytes, data, EVENTS);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem memory, cl_bool blocks, size_t offset,
                          size_t bytes, void *data, EVENT_PARAMETERS)
{
    if (fails(CALL_READ, NULL)) {
        return CL_OUT_OF_RESOURCES;
    }
    return real.clEnqueueReadBuffer(queue, memory, blocks, offset, bytes, data, EVENTS);
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem memory, const void *pattern,
                          size_t pattern_bytes, size_t offset, size_t bytes, EVENT_PARAMETERS)
{
    return fails(CALL_FILL, NULL) ? CL_OUT_OF_RESOURCES
                                  : real.clEnqueueFillBuffer(queue, memory, pattern, pattern_bytes,
                                                             offset, bytes, EVENTS);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local,
                     EVENT_PARAMETERS)
{
    return fails(CALL_LAUNCH, NULL) ? CL_OUT_OF_RESOURCES
                                    : real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset,
                                                                  global, local, EVENTS);
}

/* Every object of a driver starts with a pointer to its table (cl_khr_icd). */
void driver_take_over(void)
{
    OpenCl cl;
    cl_icd_dispatch *table = *(cl_icd_dispatch **)opencl_load(&cl).items[0];
    size_t into_page = (uintptr_t)table % (uintptr_t)sysconf(_SC_PAGESIZE);
    assert_int_equal(
        mprotect((char *)table - into_page, into_page + sizeof *table, PROT_READ | PROT_WRITE), 0);
    real = *table;
    table->clGetDeviceInfo = get_device_info;
    table->clCreateContext = create_context;
    table->clBuildProgram = build_program;
    table->clCreateKernel = create_kernel;
    table->clCreateBuffer = create_buffer;
    table->clSetKernelArg = set_argument;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueFillBuffer = fill_buffer;
    table->clEnqueueNDRangeKernel = launch;
}
