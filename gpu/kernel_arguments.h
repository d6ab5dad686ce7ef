/* A number and a struct of arguments for each kernel. */
#pragma once

#include "gpu/handles.h"
#include "gpu/kernel_list.h"

#define KERNEL_ID(name, shape, chunk) KERNEL_##name,
typedef enum KernelId {
    ALL_KERNELS(KERNEL_ID) KERNEL_COUNT
} KernelId;

#define FIELD_IN(type, name) const Buffer *name;
#define FIELD_OUT(type, name) Buffer *name;
#define FIELD_VALUE(type, name) type name;
#define KERNEL_ARGUMENTS(name, shape, chunk)                                                       \
    typedef struct name##_Arguments {                                                              \
        name##_ARGUMENTS(FIELD_IN, FIELD_OUT, FIELD_VALUE)                                         \
    } name##_Arguments;
ALL_KERNELS(KERNEL_ARGUMENTS)
