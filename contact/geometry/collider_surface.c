#include "contact/geometry/collider_surface.h"

#include "base/sort.h"

static double winding_of(const ContactObject *collider)
{
    /* The share of its area that a surface may lack and still have an inside. */
    const double holes = 0.1;
    const Vec3 *points = collider->shape.items;
    Vec3 unbalanced = {0};
    double area = 0;
    double volume = 0;
    for (int face = 0; face < collider->tessellation.faces.count; face++) {
        const int *corners = collider->tessellation.faces.items[face].corners;
        Vec3 across = triangle_cross(points[corners[0]], points[corners[1]], points[corners[2]]);
        unbalanced = vec3_add(unbalanced, across);
        area += vec3_length(across);
        volume += vec3_dot(across, vec3_sub(points[corners[0]], points[0]));
    }
    bool solid = fabs(volume) > 1e-6 * area * sqrt(area);
    return solid && vec3_length(unbalanced) < holes * area ? copysign(1, volume) : 0;
}

static Status find_twins(ContactObject *collider)
{
    TRY(array_resize_zeroed(&collider->twins, collider->shape.count));
    if (collider->is_plane) {
        return STATUS_OK;
    }
    SCRATCH KeyedArray places = {0};
    /* A share of the collider's size: a seam's two sides may differ by rounding. */
    const double cell_share = 1e-6;
    const int bits = 21;
    const Vec3Array *shape = &collider->shape;
    Bounds bounds = bounds_of(shape->items, shape->count);
    double size = bounds_size(bounds);
    for (int point = 0; point < shape->count; point++) {
        Vec3 cell = vec3_scale(vec3_sub(shape->items[point], bounds.low),
                               size > 0 ? 1 / (cell_share * size) : 0);
        uint64_t key = (uint64_t)(cell.x + 0.5) << bits | (uint64_t)(cell.y + 0.5);
        TRY(array_push(&places, (Keyed){key << bits | (uint64_t)(cell.z + 0.5), point}));
    }
    TRY(sort_keyed(&places));
    for (int first = 0, end = 0; first < places.count; first = end) {
        end = keyed_run_end(&places, first);
        for (int entry = first; entry < end; entry++) {
            collider->twins.items[places.items[entry].value] = places.items[first].value;
        }
    }
    return STATUS_OK;
}

static Status cut_collider(Surfaces *surfaces, int index)
{
    ContactObject *object = &surfaces->objects.items[index];
    Tessellation *tessellation = &object->tessellation;
    /* Only the cloth's area counts in a pair. */
    TRY(array_resize_zeroed(&tessellation->areas, tessellation->faces.count));
    TRY(tessellation_find_fans(tessellation));
    object->size = bounds_size(bounds_of(object->shape.items, object->shape.count));
    object->outward = winding_of(object);
    TRY(patches_cut(tessellation, index, &surfaces->patches));
    for (int patch = object->first_patch; !object->moves && patch < surfaces->patches.count;
         patch++) {
        Bounds bounds = patch_bounds(&surfaces->patches.items[patch], object->shape.items);
        TRY(morton_tree_add(&surfaces->still_tree, bounds, patch));
    }
    return morton_tree_pack(&surfaces->still_tree);
}

Status surfaces_index_collider(Surfaces *surfaces)
{
    int index = surfaces->objects.count - 1;
    ContactObject *object = &surfaces->objects.items[index];
    int count = object->shape.count;
    object->tessellation.point_count = count;
    object->first_point = surfaces->point_count;
    object->first_patch = surfaces->patches.count;
    TRY(object->moves ? find_twins(object) : STATUS_OK);
    if (object->is_plane) {
        Patch plane = {.object = index, .point_count = count, .points = {0, 1, 2}};
        TRY(array_push(&surfaces->patches, plane));
    } else {
        TRY(cut_collider(surfaces, index));
    }
    object->patch_count = surfaces->patches.count - object->first_patch;
    surfaces->first_soft_patch = surfaces->patches.count;
    surfaces->point_count += count;
    return STATUS_OK;
}
