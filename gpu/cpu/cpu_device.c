#include "gpu/cpu/cpu_device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "base/os/memory.h"
#include "gpu/cpu/kernel_table.h"

typedef struct CpuDevice {
    Device device;
    const KernelTable *table;
} CpuDevice;

static void *allocate(Device *device, size_t bytes)
{
    (void)device;
    return bulk_allocate(bytes);
}

static void release(Device *device, void *memory)
{
    (void)device;
    bulk_free(memory);
}

static void *edit_memory(Device *device, void *memory, size_t bytes)
{
    (void)device;
    (void)bytes;
    return memory;
}

static void zero_memory(Device *device, void *memory, size_t bytes)
{
    (void)device;
    memset(memory, 0, bytes);
}

static void read_memory(Device *device, void *memory, void *data, size_t bytes, bool waits)
{
    (void)device;
    (void)waits;
    memcpy(data, memory, bytes);
}

static void launch(Device *device, KernelId kernel, int item_count, const void *arguments)
{
    CpuDevice *cpu = (CpuDevice *)device;
    PoolTask *task = cpu->table->tasks[kernel];
    int least = chunk_items(device, kernel);
    if (pool_threads(device->pool) == 1 || item_count < 2 * least) {
        task((void *)arguments, 0, item_count);
        return;
    }
    /* A thread claims its own chunks at next to no cost, and small ones let all end together. */
    const int chunks_per_least = 4;
    pool_run(device->pool, item_count, int_max(least / chunks_per_least, 1), task,
             (void *)arguments);
}

static void close_device(Device *device)
{
    free(device);
}

#ifdef __x86_64__
/* The registers that the system saves for a thread, as bits of XCR0. */
enum {
    SAVES_AVX = 0x06,
    SAVES_AVX512 = 0xE0,
};

static bool has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

/* __builtin_cpu_supports needs a table in the compiler's own library, which not every one has. */
Instructions cpu_widest_instructions(void)
{
    unsigned basic = 0;
    unsigned extended = 0;
    unsigned saved = 0;
    unsigned unused = 0;
    if (!__get_cpuid(1, &unused, &unused, &basic, &unused) ||
        !has_all(basic, bit_OSXSAVE | bit_AVX | bit_FMA) ||
        !__get_cpuid_count(7, 0, &unused, &extended, &unused, &unused)) {
        return INSTRUCTIONS_BASELINE;
    }
    __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
    if (!has_all(saved, SAVES_AVX) || !has_all(extended, bit_AVX2)) {
        return INSTRUCTIONS_BASELINE;
    }
    bool is_wide = has_all(saved, SAVES_AVX512) &&
                   has_all(extended, bit_AVX512F | bit_AVX512DQ | bit_AVX512VL);
    return is_wide ? INSTRUCTIONS_AVX512 : INSTRUCTIONS_AVX2;
}
#else
Instructions cpu_widest_instructions(void)
{
    return INSTRUCTIONS_BASELINE;
}
#endif

DeviceInfo cpu_device_info(Instructions instructions)
{
    static const char *const names[] = {"128-bit vectors", "AVX2", "AVX-512"};
    DeviceInfo info = {.name = "cpu"};
    (void)snprintf(info.description, sizeof info.description, "built in, %s", names[instructions]);
    return info;
}

Status cpu_device_open(Instructions instructions, Pool *pool, Device **device)
{
    static const Driver driver = {allocate,    release, edit_memory, zero_memory,
                                  read_memory, launch,  close_device};
    static const KernelTable *const tables[] = {
        &baseline_kernels,
#ifdef __x86_64__
        &avx2_kernels,
        &avx512_kernels,
#endif
    };
    CpuDevice *cpu = calloc(1, sizeof *cpu);
    if (!cpu) {
        return STATUS_NO_MEMORY;
    }
    cpu->table = tables[instructions];
    cpu->device.pool = pool;
    cpu->device.driver = &driver;
    cpu->device.info = cpu_device_info(instructions);
    cpu->device.lane_count = cpu->table->lane_count;
    cpu->device.is_host = true;
    *device = &cpu->device;
    return STATUS_OK;
}
