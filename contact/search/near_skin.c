#include "contact/search/near_skin.h"

#include "base/os/memory.h"

enum {
    /* Points that are numbered together mostly lie together, so they are judged as one box. */
    RUN_POINTS = 8,
    RUNS_PER_CHUNK = 256,
    PATCHES_PER_CHUNK = 256,
    PATCHES_AHEAD = 12,
};

typedef struct Pass {
    NearSkin *skin;
    const SweptPoints *move;
    const Bounds *reach;
    const int *patches;
    const ContactObject *collider;
} Pass;

void near_skin_free(NearSkin *skin)
{
    array_free(&skin->sides, &skin->is_near);
}

static inline uint32_t sides_passed_by_all(Bounds reach, const Vec3 *points, int count)
{
    Bounds box = bounds_of(points, count);
    return bounds_sides_passed(reach, box.low) & bounds_sides_passed(reach, box.high);
}

static void find_sides(void *context, int first, int end)
{
    const Pass *pass = context;
    const Bounds reach[2] = {pass->reach[0], pass->reach[1]};
    int offset = pass->collider->first_point;
    for (int run = first; run < end; run++) {
        int point = offset + run * RUN_POINTS;
        int count = int_min(pass->collider->shape.count - run * RUN_POINTS, RUN_POINTS);
        pass->skin->sides.items[offset + run] =
            (uint8_t)(sides_passed_by_all(reach[0], pass->move->from + point, count) &
                      sides_passed_by_all(reach[1], pass->move->to + point, count));
    }
}

static void judge_patches(void *context, int first, int end)
{
    const Pass *pass = context;
    const Surfaces *surfaces = pass->move->surfaces;
    for (int entry = first; entry < end; entry++) {
        memory_prefetch(
            &surfaces->patches.items[pass->patches[int_min(entry + PATCHES_AHEAD, end - 1)]],
            offsetof(Patch, faces) + CACHE_LINE_BYTES);
        const Patch *patch = &surfaces->patches.items[pass->patches[entry]];
        const ContactObject *object = &surfaces->objects.items[patch->object];
        const uint8_t *sides = pass->skin->sides.items + object->first_point;
        unsigned shared = object->is_plane ? 0 : UINT8_MAX;
#pragma GCC unroll 16
        for (int place = 0; place < PATCH_WIDTH; place++) {
            shared &= sides[(unsigned)patch->points[place] / RUN_POINTS];
        }
        pass->skin->is_near.items[entry] = shared == 0;
    }
}

Status near_skin_find(NearSkin *skin, Pool *pool, const SweptPoints *move, const Bounds reach[2],
                      const int *patches, int count, IntArray *near)
{
    const Surfaces *surfaces = move->surfaces;
    TRY(array_resize(&skin->sides, surfaces->point_count));
    TRY(array_resize(&skin->is_near, count));
    Pass pass = {skin, move, reach, patches, NULL};
    for (int index = surfaces->soft_count; index < surfaces->objects.count; index++) {
        pass.collider = &surfaces->objects.items[index];
        int runs = (pass.collider->shape.count + RUN_POINTS - 1) / RUN_POINTS;
        pool_run(pool, pass.collider->moves ? runs : 0, RUNS_PER_CHUNK, find_sides, &pass);
    }
    pool_run(pool, count, PATCHES_PER_CHUNK, judge_patches, &pass);
    TRY(array_reserve(near, (int64_t)near->count + count));
    int kept = near->count;
    for (int entry = 0; entry < count; entry++) {
        near->items[kept] = patches[entry];
        kept += skin->is_near.items[entry];
    }
    near->count = kept;
    return STATUS_OK;
}
