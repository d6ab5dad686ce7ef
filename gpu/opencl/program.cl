/* The whole OpenCL program: every kernel's body, and an entry point for each. */
#include "gpu/kernels/lanes/lanes.h"

#include "gpu/kernel_list.h"

#include "gpu/kernel_bodies.h"

#define PASS(type, name) , name
#define CALL(name) name##_item(item, team name##_ARGUMENTS(PASS, PASS, PASS))

#if LANE_COUNT == 1

#define RUN_PER_LANES(name)                                                                        \
    Team team = {0, 1, 0};                                                                         \
    int item = get_global_id(0);                                                                   \
    if (item < item_count_) {                                                                      \
        CALL(name);                                                                                \
    }
/* A work group has several teams, so as to fill whole warps. */
#define RUN_PER_TEAM(name)                                                                         \
    __local Quad shared_[GROUP_ITEMS / BIN_ROWS][TEAM_QUADS];                                      \
    int size_ = min((int)get_local_size(0), BIN_ROWS);                                             \
    Team team = {get_local_id(0) % size_, size_, shared_[get_local_id(0) / size_]};                \
    int item = get_global_id(0) / size_;                                                           \
    CALL(name);
#define RUN_PER_LARGE_TEAM(name)                                                                   \
    __local Quad shared_[TEAM_QUADS];                                                              \
    Team team = {get_local_id(0), get_local_size(0), shared_};                                     \
    int item = get_group_id(0);                                                                    \
    CALL(name);
#define RUN_PER_ELEMENT RUN_PER_LANES
#define ENTRY(name, shape, chunk)                                                                  \
    __kernel void run_##name(int item_count_ PARAMETERS(name))                                     \
    {                                                                                              \
        RUN_##shape(name)                                                                          \
    }

#else

/* On a CPU the lanes are the parallelism within a thread, and each work group is one work item
 * that does a run of items. */
#define ENTRY(name, shape, chunk)                                                                  \
    __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void run_##name(                       \
        int item_count_ PARAMETERS(name))                                                          \
    {                                                                                              \
        Team team = {0, 1, 0};                                                                     \
        int run_ = (item_count_ + (int)get_global_size(0) - 1) / (int)get_global_size(0);          \
        int first_ = run_ * (int)get_global_id(0);                                                 \
        int end_ = min(first_ + run_, item_count_);                                                \
        for (int item = first_; item < end_; item++) {                                             \
            CALL(name);                                                                            \
        }                                                                                          \
    }

#endif

ALL_KERNELS(ENTRY)
