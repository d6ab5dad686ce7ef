/* Compiles every kernel with the including file's flags. KERNEL_TABLE initialises their table. */
#pragma once

#include "gpu/cpu/kernel_table.h"
#include "gpu/kernels/lanes/lanes.h"

#include "gpu/kernel_bodies.h"

#define UNPACK_IN(type, name) const type *const name = given_->name ? given_->name->memory : NULL;
#define UNPACK_OUT(type, name) type *const name = given_->name ? given_->name->memory : NULL;
#define UNPACK_VALUE(type, name) const type name = given_->name;
#define PASS(type, name) , name

/* The underscores keep these names apart from the arguments'. */
#define KERNEL_TASK(name, shape, chunk)                                                            \
    static void name##_task(void *context_, int first_, int end_)                                  \
    {                                                                                              \
        const name##_Arguments *given_ = context_;                                                 \
        name##_ARGUMENTS(UNPACK_IN, UNPACK_OUT, UNPACK_VALUE);                                     \
        for (int item = first_; item < end_; item++) {                                             \
            name##_item(item, (Team){0, 1} name##_ARGUMENTS(PASS, PASS, PASS));                    \
        }                                                                                          \
    }
ALL_KERNELS(KERNEL_TASK)

#define TASK_ENTRY(name, shape, chunk) name##_task,
#define KERNEL_TABLE .lane_count = LANE_COUNT, .tasks = {ALL_KERNELS(TASK_ENTRY)}
