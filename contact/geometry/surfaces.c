#include "contact/geometry/surfaces.h"

#include "mesh/checksum.h"

void surfaces_free(Surfaces *surfaces)
{
    for (int object = 0; object < surfaces->objects.count; object++) {
        tessellation_free(&surfaces->objects.items[object].tessellation);
        array_free(&surfaces->sunk, &surfaces->objects.items[object].shape,
                   &surfaces->objects.items[object].twins);
        array_free(&surfaces->objects.items[object].traits);
        closed_seams_free(&surfaces->objects.items[object].seams);
    }
    array_free(&surfaces->objects, &surfaces->patches);
    morton_tree_free(&surfaces->still_tree);
}

Status surfaces_add_soft(Surfaces *surfaces, ContactObject object)
{
    TRY(array_push(&surfaces->objects, object));
    surfaces->soft_count++;
    double least = object_least_thickness(&object) - object.radius;
    surfaces->thinnest = surfaces->soft_count == 1 ? least : smaller(least, surfaces->thinnest);
    surfaces->thickest = larger(object.thickness, surfaces->thickest);
    surfaces->thickest_soft =
        surfaces->soft_count == 1 ? object.self_thickness : surfaces->thickest;
    return STATUS_OK;
}

uint64_t surfaces_renumber(Surfaces *surfaces)
{
    uint64_t checksum = 0;
    surfaces->point_count = 0;
    for (int index = 0; index < surfaces->objects.count; index++) {
        ContactObject *object = &surfaces->objects.items[index];
        object->first_point = surfaces->point_count;
        surfaces->point_count += object->tessellation.point_count;
        if (surfaces_is_soft(surfaces, index)) {
            checksum = array_checksum(&object->shape, checksum);
            checksum = array_checksum(&object->tessellation.faces, checksum);
            checksum = array_checksum(&object->tessellation.areas, checksum);
            checksum = array_checksum(&object->seams.edges, checksum);
        }
    }
    return checksum;
}

Status surfaces_cut(Surfaces *surfaces)
{
    surfaces->patches.count = surfaces->first_soft_patch;
    for (int index = 0; index < surfaces->soft_count; index++) {
        ContactObject *object = &surfaces->objects.items[index];
        object->first_patch = surfaces->patches.count;
        TRY((object->radius > 0 ? patches_cut_edges : patches_cut)(&object->tessellation, index,
                                                                   &surfaces->patches));
        object->patch_count = surfaces->patches.count - object->first_patch;
        /* A cache's multipliers name the patches of rigid bodies and colliders as they were cut. */
        if (object->is_sheet && object->patch_count > 0) {
            TRY(patches_sort(&surfaces->patches, object->first_patch));
        }
    }
    return STATUS_OK;
}

bool surfaces_have_rigid(const Surfaces *surfaces)
{
    bool any = false;
    for (int index = 0; index < surfaces->soft_count; index++) {
        any |= surfaces->objects.items[index].is_rigid;
    }
    return any;
}

int surfaces_collider_start(const Surfaces *surfaces, int collider)
{
    int object = surfaces->soft_count + collider;
    return object < surfaces->objects.count ? surfaces->objects.items[object].first_point
                                            : surfaces->point_count;
}

bool surfaces_are_sunk(const Surfaces *surfaces, int object, int other)
{
    bool are = false;
    for (int index = 0; index < surfaces->sunk.count; index++) {
        const int *pair = surfaces->sunk.items[index].ends;
        are |= (pair[0] == object && pair[1] == other) || (pair[0] == other && pair[1] == object);
    }
    return are;
}

int surfaces_object_of(const Surfaces *surfaces, int point)
{
    int object = 0;
    for (int end = surfaces->objects.count; end - object > 1;) {
        int middle = (object + end) / 2;
        *(surfaces->objects.items[middle].first_point > point ? &end : &object) = middle;
    }
    return object;
}

double surfaces_thickness(const Surfaces *surfaces, int soft, int object)
{
    const ContactObject *objects = surfaces->objects.items;
    if (!surfaces_is_soft(surfaces, object)) {
        return objects[soft].thickness - objects[soft].radius;
    }
    return object == soft ? objects[soft].self_thickness
                          : (objects[soft].thickness + objects[object].thickness) / 2;
}

double surfaces_least_thickness(const Surfaces *surfaces, int soft, int object)
{
    const ContactObject *objects = surfaces->objects.items;
    int other = surfaces_is_soft(surfaces, object) ? object : soft;
    return smaller(
        surfaces_thickness(surfaces, soft, object),
        (object_least_thickness(&objects[soft]) + object_least_thickness(&objects[other])) / 2);
}

double surfaces_friction(const Surfaces *surfaces, int soft, int object)
{
    const ContactObject *objects = surfaces->objects.items;
    int own = surfaces_is_soft(surfaces, object) ? soft : object;
    return (objects[own].friction + objects[object].friction) / 2;
}

static bool has_point(const ContactObject *object, int point)
{
    return point >= object->first_point &&
           point < object->first_point + object->tessellation.point_count;
}

static PairTraits mean_traits(const ContactObject *object, const int *points, int count)
{
    if (object->traits.count == 0) {
        return (PairTraits){object->thickness, object->friction};
    }
    PairTraits mean = {0};
    for (int index = 0; index < count; index++) {
        const PointTraits *own = &object->traits.items[points[index] - object->first_point];
        mean.thickness += own->thickness / count;
        mean.friction += own->friction / count;
    }
    return mean;
}

PairTraits surfaces_pair_traits(const Surfaces *surfaces, int soft, int object, int first_side,
                                const int points[4])
{
    const ContactObject *objects = surfaces->objects.items;
    const int *sides[2] = {points, points + first_side};
    int counts[2] = {first_side, 4 - first_side};
    int side = !has_point(&objects[soft], points[0]);
    PairTraits own = mean_traits(&objects[soft], sides[side], counts[side]);
    PairTraits other = mean_traits(&objects[object], sides[!side], counts[!side]);
    if (!surfaces_is_soft(surfaces, object)) {
        return (PairTraits){own.thickness, other.friction};
    }
    return (PairTraits){(own.thickness + other.thickness) / 2, (own.friction + other.friction) / 2};
}
