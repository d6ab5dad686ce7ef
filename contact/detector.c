#include "contact/detector.h"

#include "mesh/checksum.h"

Status detector_init(Detector *detector, Device *device, Pool *pool)
{
    return pair_search_init(&detector->search, &detector->surfaces, device, pool);
}

void detector_free(Detector *detector)
{
    tangles_free(&detector->tangles);
    array_free(&detector->released);
    pair_search_free(&detector->search);
    surfaces_free(&detector->surfaces);
}

Status detector_take_meshes(Detector *detector)
{
    tangles_clear(&detector->tangles);
    detector_forget_released(detector);
    uint64_t checksum = surfaces_renumber(&detector->surfaces);
    if (!detector->is_set || checksum != detector->checksum) {
        detector->is_set = false;
        TRY(surfaces_cut(&detector->surfaces));
        TRY(pair_search_reset(&detector->search));
    }
    detector->is_set = true;
    detector->checksum = checksum;
    return STATUS_OK;
}

Status detector_find_crossings(Detector *detector, const Vec3 *points, FindMode mode,
                               CrossingArray *crossings)
{
    return tangles_find(&detector->tangles, &detector->search, points, mode, crossings);
}

Status detector_release(Detector *detector, int point, int object)
{
    TRY(array_grow_zeroed(&detector->released, detector->surfaces.point_count));
    int *released = &detector->released.items[point];
    bool is_alone = object != ALL_OBJECTS && (*released == 0 || *released == object + 1);
    *released = is_alone ? object + 1 : ALL_OBJECTS;
    return STATUS_OK;
}

bool detector_has_released(const Detector *detector, int point, int object)
{
    int released = detector->released.count > 0 ? detector->released.items[point] : 0;
    return released == ALL_OBJECTS || (released > 0 && released == object + 1);
}

void detector_forget_released(Detector *detector)
{
    detector->released.count = 0;
}

static bool is_exempt(const Detector *detector, const Vec3 *from, const Contact *contact)
{
    for (int corner = 0; corner < 4 && detector->released.count > 0; corner++) {
        int soft = surfaces_object_of(&detector->surfaces,
                                      int_min(contact->points[0], contact->points[3]));
        if (detector_has_released(detector, contact->points[corner], soft)) {
            return true;
        }
    }
    return tangles_exist(&detector->tangles) &&
           tangles_exempt(&detector->tangles, &detector->surfaces, from, contact);
}

bool detector_exempts(const Detector *detector)
{
    return tangles_exist(&detector->tangles) || detector->released.count > 0;
}

uint64_t detector_checksum_at(const Detector *detector, const Vec3 *points)
{
    const Surfaces *surfaces = &detector->surfaces;
    uint64_t checksum = detector->checksum + detector_exempts(detector);
    for (int index = 0; index < surfaces->objects.count; index++) {
        const ContactObject *object = &surfaces->objects.items[index];
        int count = object->moves ? object->tessellation.point_count : 0;
        checksum =
            XXH3_64bits_withSeed(points + object->first_point, count * sizeof(Vec3), checksum);
        checksum = XXH3_64bits_withSeed(&object->friction, sizeof object->friction, checksum);
        checksum = array_checksum(&object->traits, checksum);
    }
    return checksum;
}

static void drop_exempt(const Detector *detector, const Vec3 *from, ContactArray *contacts)
{
    if (!detector_exempts(detector)) {
        return;
    }
    int kept = 0;
    for (int index = 0; index < contacts->count; index++) {
        if (!is_exempt(detector, from, &contacts->items[index])) {
            contacts->items[kept++] = contacts->items[index];
        }
    }
    contacts->count = kept;
}

Status detector_sweep(Detector *detector, const Vec3 *from, const Vec3 *to, double reach,
                      ContactArray *contacts)
{
    TRY(pair_search_run(&detector->search, from, to, reach, contacts));
    drop_exempt(detector, from, contacts);
    return STATUS_OK;
}

Status detector_glance(Detector *detector, const Vec3 *from, const Vec3 *to, ContactArray *contacts)
{
    TRY(pair_search_glance(&detector->search, from, to, contacts));
    drop_exempt(detector, from, contacts);
    return STATUS_OK;
}

Status detector_follow_crossings(Detector *detector, const Vec3 *points, CrossingArray *crossings)
{
    FindMode mode = detector->released.count > 0 ? FIND_ALL : FIND_FOLLOWING;
    detector_forget_released(detector);
    if (mode == FIND_FOLLOWING && !tangles_exist(&detector->tangles)) {
        crossings->count = 0;
        return STATUS_OK;
    }
    return detector_find_crossings(detector, points, mode, crossings);
}
