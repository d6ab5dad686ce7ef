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
    exemptions_free(&sweeper->exemptions);
    pair_search_free(&sweeper->search);
    surfaces_free(&sweeper->surfaces);
    array_free(&sweeper->points);
    free(sweeper);
}

Status sweeper_set_state(Sweeper *sweeper, const State *state)
{
    sweeper->exemptions.pairs.count = 0;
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
    return exemptions_find(&sweeper->exemptions, &sweeper->search, sweeper->points.items, FIND_ALL,
                           NULL);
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

Status sweeper_sweep(Sweeper *sweeper, const Vec3 *from, const Vec3 *to, double reach,
                     TouchArray *touches)
{
    TRY(pair_search_run(&sweeper->search, from, to, reach, touches));
    exemptions_apply(&sweeper->exemptions, &sweeper->surfaces, from, touches);
    return STATUS_OK;
}

Status sweeper_follow_crossings(Sweeper *sweeper, const Vec3 *points, CrossingArray *crossings)
{
    if (sweeper->exemptions.pairs.count == 0) {
        crossings->count = 0;
        return STATUS_OK;
    }
    return exemptions_find(&sweeper->exemptions, &sweeper->search, points, FIND_FOLLOWING,
                           crossings);
}
