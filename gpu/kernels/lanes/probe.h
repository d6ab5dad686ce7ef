/* A kernel that shows whether a device's lanes work. */
#pragma once

#define probe_lanes_ARGUMENTS(IN, OUT, VALUE)                                                      \
    IN(float, source)                                                                              \
    IN(int, indices)                                                                               \
    OUT(float, gathered)                                                                           \
    OUT(float, mixed)                                                                              \
    OUT(float, partials)                                                                           \
    VALUE(float, scale)

#define probe_KERNELS(X) X(probe_lanes, PER_LANES, 64)
