#include "cloth/contact/sweep.h"

#include <stdlib.h>

#include "cloth/contact/geometry/collider_surface.h"
#include "cloth/contact/sweeper.h"

Status sweeper_create(const Model *model, Device *device, Pool *pool, Sweeper **sweeper)
{
    Sweeper *made = calloc(1, sizeof *made);
    if (!made) {
        return STATUS_NO_MEMORY;
    }
    Status status = surfaces_init(&made->surfaces, model);
    if (status == STATUS_OK) {
        status = pair_search_init(&made->search, &made->surfaces, device, pool);
    }
    if (status != STATUS_OK) {
        sweeper_free(made);
        return status;
    }
    *sweeper = made;
    return STATUS_OK;
}

void sweeper_free(Sweeper *sweeper)
{
    if (!sweeper) {
        return;
    }
    tangles_free(&sweeper->tangles);
    array_free(&sweeper->released);
    pair_search_free(&sweeper->search);
    surfaces_free(&sweeper->surfaces);
    array_free(&sweeper->points);
    free(sweeper);
}

Status sweeper_set_state(Sweeper *sweeper, const State *state)
{
    tangles_clear(&sweeper->tangles);
    sweeper_forget_released(sweeper);
    bool was_set = sweeper->is_set;
    uint64_t former = sweeper->checksum;
    sweeper->is_set = false;
    TRY(surfaces_read_state(&sweeper->surfaces, state, &sweeper->checksum));
    if (!was_set || sweeper->checksum != former) {
        TRY(surfaces_cut(&sweeper->surfaces));
        TRY(pair_search_reset(&sweeper->search));
    }
    sweeper->is_set = true;
    if (state->crossings.count == 0) {
        return STATUS_OK;
    }
    TRY(surfaces_points_in_state(&sweeper->surfaces, state, &sweeper->points));
    return tangles_find(&sweeper->tangles, &sweeper->search, sweeper->points.items, FIND_ALL, NULL);
}

int sweeper_point_count(const Sweeper *sweeper)
{
    return sweeper->surfaces.point_count;
}

int sweeper_collider_start(const Sweeper *sweeper, int collider)
{
    const Surfaces *surfaces = &sweeper->surfaces;
    int object = surfaces->soft_count + collider;
    return object < surfaces->objects.count ? surfaces->objects.items[object].first_point
                                            : surfaces->point_count;
}

void sweeper_place_colliders(const Sweeper *sweeper, double time, Vec3 *points)
{
    const Surfaces *surfaces = &sweeper->surfaces;
    for (int object = surfaces->soft_count; object < surfaces->objects.count; object++) {
        surfaces_place_collider(surfaces, object, time,
                                points + surfaces->objects.items[object].first_point);
    }
}

Status sweeper_release(Sweeper *sweeper, int point, int object)
{
    TRY(array_grow_zeroed(&sweeper->released, sweeper->surfaces.point_count));
    int *released = &sweeper->released.items[point];
    bool is_alone = object != ALL_OBJECTS && (*released == 0 || *released == object + 1);
    *released = is_alone ? object + 1 : ALL_OBJECTS;
    return STATUS_OK;
}

bool sweeper_has_released(const Sweeper *sweeper, int point, int object)
{
    int released = sweeper->released.count > 0 ? sweeper->released.items[point] : 0;
    return released == ALL_OBJECTS || (released > 0 && released == object + 1);
}

void sweeper_forget_released(Sweeper *sweeper)
{
    sweeper->released.count = 0;
}

static bool is_exempt(const Sweeper *sweeper, const Vec3 *from, const Touch *touch)
{
    for (int corner = 0; corner < 4 && sweeper->released.count > 0; corner++) {
        int soft =
            surfaces_object_of(&sweeper->surfaces, int_min(touch->points[0], touch->points[3]));
        if (sweeper_has_released(sweeper, touch->points[corner], soft)) {
            return true;
        }
    }
    return tangles_exist(&sweeper->tangles) &&
           tangles_exempt(&sweeper->tangles, &sweeper->surfaces, from, touch);
}

Status sweeper_sweep(Sweeper *sweeper, const Vec3 *from, const Vec3 *to, double reach,
                     TouchArray *touches)
{
    TRY(pair_search_run(&sweeper->search, from, to, reach, touches));
    if (!tangles_exist(&sweeper->tangles) && sweeper->released.count == 0) {
        return STATUS_OK;
    }
    int kept = 0;
    for (int index = 0; index < touches->count; index++) {
        if (!is_exempt(sweeper, from, &touches->items[index])) {
            touches->items[kept++] = touches->items[index];
        }
    }
    touches->count = kept;
    return STATUS_OK;
}

Status sweeper_follow_crossings(Sweeper *sweeper, const Vec3 *points, CrossingArray *crossings)
{
    FindMode mode = sweeper->released.count > 0 ? FIND_ALL : FIND_FOLLOWING;
    sweeper_forget_released(sweeper);
    if (mode == FIND_FOLLOWING && !tangles_exist(&sweeper->tangles)) {
        crossings->count = 0;
        return STATUS_OK;
    }
    return tangles_find(&sweeper->tangles, &sweeper->search, points, mode, crossings);
}
