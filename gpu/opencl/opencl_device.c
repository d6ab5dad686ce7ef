#include "gpu/opencl/opencl_device.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/driver.h"
#include "gpu/opencl/program.h"

enum {
    /* A CPU driver takes far longer to share out work than the built-in device does. */
    CHUNKS_PER_CPU_GROUP = 2,
    /* Beside the time that so much takes to cross, a wait is nothing. */
    MOST_STAGED_BYTES = 64 << 20,
    MOST_ARGUMENTS = 32, /* of a kernel */
};

/* The host's copy of what it writes. A driver reads that at its own time, so it is kept until the
 * next wait. */
typedef struct Staged {
    cl_mem memory; /* NULL once the write is queued */
    void *data;
    size_t bytes;
} Staged;

/* What a kernel's argument was last set to. Most stay the same, and a driver takes its time. */
typedef struct Argument {
    bool is_set;
    uint64_t bits;
} Argument;

typedef struct OpenClDevice {
    Device device;
    OpenCl cl;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernels[KERNEL_COUNT];
    size_t group_sizes[KERNEL_COUNT];
    Argument arguments[KERNEL_COUNT][MOST_ARGUMENTS];
    ARRAY(Staged) staged;
} OpenClDevice;

static void check(Device *device, cl_int code, const char *action)
{
    if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY) {
        device_fail(device, "has run out of memory");
    } else if (code != CL_SUCCESS) {
        device_fail(device, "%s failed (OpenCL error %d)", action, code);
    }
}

static void *allocate(Device *device, size_t bytes)
{
    OpenClDevice *own = (OpenClDevice *)device;
    cl_int code = CL_SUCCESS;
    cl_mem memory = own->cl.CreateBuffer(own->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    check(device, code, "allocating");
    return memory;
}

/* Queues the writes to `memory`, or all of them if that is NULL. */
static void end_edits(OpenClDevice *own, cl_mem memory)
{
    for (Staged *edit = own->staged.items; edit < own->staged.items + own->staged.count; edit++) {
        if (edit->memory && (!memory || edit->memory == memory)) {
            cl_int code = own->cl.EnqueueWriteBuffer(own->queue, edit->memory, CL_FALSE, 0,
                                                     edit->bytes, edit->data, 0, NULL, NULL);
            check(&own->device, code, "writing");
            edit->memory = NULL;
        }
    }
}

/* Once the queue is empty. What the host is still filling stays. */
static void free_written(OpenClDevice *own)
{
    int kept = 0;
    for (int index = 0; index < own->staged.count; index++) {
        Staged edit = own->staged.items[index];
        if (edit.memory) {
            own->staged.items[kept++] = edit;
        } else {
            free(edit.data);
        }
    }
    own->staged.count = kept;
}

static void finish(OpenClDevice *own)
{
    own->device.waits++;
    check(&own->device, own->cl.Finish(own->queue), "waiting");
    free_written(own);
}

static void *edit_memory(Device *device, void *memory, size_t bytes)
{
    OpenClDevice *own = (OpenClDevice *)device;
    end_edits(own, memory);
    size_t written = 0;
    for (int index = 0; index < own->staged.count; index++) {
        written += own->staged.items[index].memory ? 0 : own->staged.items[index].bytes;
    }
    if (written > MOST_STAGED_BYTES) {
        finish(own);
    }
    void *data =
        array_reserve(&own->staged, own->staged.count + 1) == STATUS_OK ? malloc(bytes) : NULL;
    if (data) {
        own->staged.items[own->staged.count++] = (Staged){memory, data, bytes};
    }
    return data;
}

static void release(Device *device, void *memory)
{
    OpenClDevice *own = (OpenClDevice *)device;
    end_edits(own, memory);
    memset(own->arguments, 0, sizeof own->arguments); /* a later buffer may get its handle */
    check(device, own->cl.ReleaseMemObject(memory), "freeing");
}

static void zero_memory(Device *device, void *memory, size_t bytes)
{
    OpenClDevice *own = (OpenClDevice *)device;
    end_edits(own, memory);
    const cl_uint zero = 0;
    size_t pattern_bytes = bytes % sizeof zero == 0 ? sizeof zero : 1;
    cl_int code = own->cl.EnqueueFillBuffer(own->queue, memory, &zero, pattern_bytes, 0, bytes, 0,
                                            NULL, NULL);
    check(device, code, "clearing");
}

static void read_memory(Device *device, void *memory, void *data, size_t bytes, bool waits)
{
    OpenClDevice *own = (OpenClDevice *)device;
    end_edits(own, NULL);
    cl_int code =
        own->cl.EnqueueReadBuffer(own->queue, memory, waits, 0, bytes, data, 0, NULL, NULL);
    check(device, code, "reading");
    if (waits && code != CL_SUCCESS) {
        finish(own);
    } else if (waits) {
        device->waits++;
        free_written(own);
    }
}

static void set_argument(OpenClDevice *own, KernelId kernel, cl_uint index, size_t bytes,
                         const void *value)
{
    Argument *last = &own->arguments[kernel][index];
    uint64_t bits = 0;
    memcpy(&bits, value, bytes);
    if (!last->is_set || last->bits != bits) {
        cl_int code = own->cl.SetKernelArg(own->kernels[kernel], index, bytes, value);
        check(&own->device, code, kernel_info(kernel)->name);
        *last = (Argument){code == CL_SUCCESS, bits};
    }
}

static void set_buffer(OpenClDevice *own, KernelId kernel, cl_uint index, const Buffer *buffer)
{
    cl_mem memory = buffer ? buffer->memory : NULL;
    set_argument(own, kernel, index, sizeof(cl_mem), (const void *)&memory);
}

#define SET_BUFFER(type, name) set_buffer(own, kernel, ++index, given->name);
#define SET_VALUE(type, name) set_argument(own, kernel, ++index, sizeof(type), &given->name);
#define ONE_MORE(type, name) +1 /* NOLINT(bugprone-macro-parentheses) */
#define SETTER(name, shape, chunk)                                                                 \
    static void set_##name(OpenClDevice *own, KernelId kernel, const void *arguments)              \
    {                                                                                              \
        const name##_Arguments *given = arguments;                                                 \
        cl_uint index = 0;                                                                         \
        static_assert(0 name##_ARGUMENTS(ONE_MORE, ONE_MORE, ONE_MORE) < MOST_ARGUMENTS, #name);   \
        name##_ARGUMENTS(SET_BUFFER, SET_BUFFER, SET_VALUE)                                        \
    }
ALL_KERNELS(SETTER)

/* A team cannot sit out its group's barriers, so no group may have one to spare. */
static size_t size_groups(const OpenClDevice *own, KernelId kernel, int item_count)
{
    size_t size = own->group_sizes[kernel];
    while (kernel_info(kernel)->shape == PER_TEAM && size > BIN_ROWS &&
           (size_t)item_count % (size / BIN_ROWS) != 0) {
        size /= 2;
    }
    return size;
}

/* See program.cl. */
static size_t count_groups(const OpenClDevice *own, KernelId kernel, int item_count, size_t size)
{
    if (own->device.lane_count > 1) {
        return (size_t)int_max(1, item_count /
                                      (CHUNKS_PER_CPU_GROUP * chunk_items(&own->device, kernel)));
    }
    KernelShape shape = kernel_info(kernel)->shape;
    int team_size = shape == PER_TEAM ? BIN_ROWS : shape == PER_LARGE_TEAM ? LARGE_TEAM : 1;
    size_t group_items = (size_t)int_max((int)size / team_size, 1);
    return ((size_t)item_count + group_items - 1) / group_items;
}

static void launch(Device *device, KernelId kernel, int item_count, const void *arguments)
{
#define SETTER_ENTRY(name, shape, chunk) set_##name,
    static void (*const setters[])(OpenClDevice *, KernelId,
                                   const void *) = {ALL_KERNELS(SETTER_ENTRY)};
    OpenClDevice *own = (OpenClDevice *)device;
    end_edits(own, NULL);
    set_argument(own, kernel, 0, sizeof item_count, &item_count);
    setters[kernel](own, kernel, arguments);
    size_t local = size_groups(own, kernel, item_count);
    size_t global = local * count_groups(own, kernel, item_count, local);
    if (device->status == STATUS_OK) {
        cl_int code = own->cl.EnqueueNDRangeKernel(own->queue, own->kernels[kernel], 1, NULL,
                                                   &global, &local, 0, NULL, NULL);
        check(device, code, kernel_info(kernel)->name);
    }
}

static void close_device(Device *device)
{
    OpenClDevice *own = (OpenClDevice *)device;
    if (own->queue) {
        end_edits(own, NULL);
        finish(own);
        own->cl.ReleaseCommandQueue(own->queue);
    }
    for (int kernel = 0; kernel < KERNEL_COUNT && own->kernels[kernel]; kernel++) {
        own->cl.ReleaseKernel(own->kernels[kernel]);
    }
    if (own->program) {
        own->cl.ReleaseProgram(own->program);
    }
    if (own->context) {
        own->cl.ReleaseContext(own->context);
    }
    array_free(&own->staged);
    free(own);
}

static size_t choose_group_size(const OpenClDevice *own, KernelId kernel)
{
    size_t wanted = kernel_info(kernel)->shape == PER_LARGE_TEAM ? LARGE_TEAM : GROUP_ITEMS;
    size_t size = own->device.lane_count > 1 ? 1 : wanted;
    size_t most = 1;
    own->cl.GetKernelWorkGroupInfo(own->kernels[kernel], own->id, CL_KERNEL_WORK_GROUP_SIZE,
                                   sizeof most, &most, NULL);
    while (size > most && size > 1) {
        size /= 2;
    }
    return size;
}

static Status create_kernels(OpenClDevice *own, Error *error)
{
    for (int kernel = 0; kernel < KERNEL_COUNT; kernel++) {
        char name[64];
        cl_int code = CL_SUCCESS;
        (void)snprintf(name, sizeof name, "run_%s", kernel_info((KernelId)kernel)->name);
        own->kernels[kernel] = own->cl.CreateKernel(own->program, name, &code);
        if (!own->kernels[kernel]) {
            return FAIL(error, STATUS_DEVICE, "cannot load %s (OpenCL error %d)", name, code);
        }
        own->group_sizes[kernel] = choose_group_size(own, (KernelId)kernel);
    }
    return STATUS_OK;
}

static Status start(OpenClDevice *own, int index, OpenClLanes lanes, Error *error)
{
    OpenClDevices devices = opencl_load(&own->cl);
    if (index < 0 || index >= devices.count) {
        return FAIL(error, STATUS_DEVICE, "there is no such device");
    }
    own->id = devices.items[index];
    own->device.info = opencl_device_info(&own->cl, own->id, index);
    bool is_cpu = opencl_device_type(&own->cl, own->id) & CL_DEVICE_TYPE_CPU;
    own->device.lane_count = is_cpu && lanes == OPENCL_BEST_LANES ? BIN_ROWS : 1;
    cl_int code = CL_SUCCESS;
    own->context = own->cl.CreateContext(NULL, 1, &own->id, NULL, NULL, &code);
    if (own->context) {
        own->queue = own->cl.CreateCommandQueue(own->context, own->id, 0, &code);
    }
    if (!own->queue) {
        return FAIL(error, STATUS_DEVICE, "cannot be opened (OpenCL error %d)", code);
    }
    ProgramTarget target = {&own->cl, own->context, own->id, own->device.lane_count};
    TRY(program_build(target, &own->program, error));
    return create_kernels(own, error);
}

Status opencl_device_open(int index, OpenClLanes lanes, Device **device, Error *error)
{
    static const Driver driver = {allocate,    release, edit_memory, zero_memory,
                                  read_memory, launch,  close_device};
    OpenClDevice *own = calloc(1, sizeof *own);
    if (!own) {
        return STATUS_NO_MEMORY;
    }
    own->device.driver = &driver;
    Status status = start(own, index, lanes, error);
    if (status == STATUS_DEVICE) {
        error_prefix(error, "opencl:%d: ", index);
    }
    if (status != STATUS_OK) {
        close_device(&own->device);
        return status;
    }
    *device = &own->device;
    return STATUS_OK;
}

Status opencl_list(DeviceInfoArray *devices)
{
    OpenCl cl;
    OpenClDevices found = opencl_load(&cl);
    for (int index = 0; index < found.count; index++) {
        TRY(array_push(devices, opencl_device_info(&cl, found.items[index], index)));
    }
    return STATUS_OK;
}
