/* What a kind of device must provide. Private to gpu/. */
#pragma once

#include <stdatomic.h>

#include "base/os/pool.h"
#include "gpu/kernel_arguments.h"

struct Buffer {
    bool is_lent; /* its memory is the caller's */
    void *memory; /* the driver's own handle */
    size_t capacity;
    Device *device;
};

/* A driver reports failures, but for the host's running out of memory, through device_fail. */
typedef struct Driver {
    void *(*allocate)(Device *device, size_t bytes); /* NULL when out of memory */
    void (*release)(Device *device, void *memory);
    /* Gives memory to fill, or NULL. What is there reaches the device before the next launch. */
    void *(*edit)(Device *device, void *memory, size_t bytes);
    void (*zero)(Device *device, void *memory, size_t bytes);
    /* Unless it `waits`, the data comes with the next read that does, even if that fails. */
    void (*read)(Device *device, void *memory, void *data, size_t bytes, bool waits);
    void (*launch)(Device *device, KernelId kernel, int item_count, const void *arguments);
    void (*close)(Device *device);
} Driver;

/* The first member of each driver's own struct. */
struct Device {
    const Driver *driver;
    DeviceInfo info;
    int lane_count;
    bool is_host; /* its memory handles are plain pointers, and its work is done on return */
    Pool *pool;   /* the host's, which it runs on if it is the host */
    ByteArray view;
    int64_t launches;
    _Atomic(int64_t) bytes_written;
    int64_t bytes_read;
    int64_t waits;
    Status status; /* the first failure since the last read */
    Error failure;
};

typedef struct KernelInfo {
    const char *name;
    KernelShape shape;
    int chunk; /* elements that are worth a thread */
} KernelInfo;

const KernelInfo *kernel_info(KernelId kernel);

/* How many of a kernel's work items are worth a thread. */
int chunk_items(const Device *device, KernelId kernel);

/* Keeps a failure for the next read, unless one is already waiting. */
void device_fail(Device *device, const char *format, ...) PRINTF_LIKE(2);
