/* Runs the kernels of gpu/kernels/ (see lanes/lanes.h there) on a device:
 *
 *     LAUNCH(device, stretch, element_count, .x = one_buffer, .y = another, .scale = 2);
 *
 * A failure is returned by the next read of a buffer. */
#pragma once

#include "gpu/buffer.h"
#include "gpu/kernel_arguments.h"

#define LAUNCH(device, name, element_count, ...)                                                   \
    device_launch((device), KERNEL_##name, (element_count), &(name##_Arguments){__VA_ARGS__})

void device_launch(Device *device, KernelId kernel, int element_count, const void *arguments);

/* Sums what a PER_LANES kernel over `element_count` left, one float a work item:
 * `partials[item] = lanes_sum(value)`. A float for each element is room enough. It sums on the
 * device into one float, in a fixed order, and keeps a NaN. */
Status buffer_sum(Device *device, const Buffer *partials, int element_count, Buffer **total);
