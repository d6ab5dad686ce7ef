/* A contour has a strand in each sheet. Intersection i is item 2 i of its edge's strand, and item
 * 2 i + 1 of its face's. Two intersections are neighbours where the same two faces cross. */
#include "contact/untangle/contours.h"

#include "base/disjoint_sets.h"

void contours_free(Contours *contours)
{
    array_free(&contours->list, &contours->points, &contours->keys, &contours->strands);
}

/* Goes through an object's faces that have all of some points. */
typedef struct FaceWalk {
    const ContactObject *object;
    const int *points; /* the scene's */
    int count;
    int entry;
    int face;
} FaceWalk;

static FaceWalk faces_of(const Surfaces *surfaces, const Intersection *intersection, bool of_face)
{
    const ContactObject *object = &surfaces->objects.items[intersection->objects[of_face]];
    const int *points = intersection->points + (of_face ? 2 : 0);
    return (FaceWalk){object, points, 2 + of_face,
                      object->tessellation.fans.starts.items[points[0] - object->first_point], -1};
}

static bool next_face(FaceWalk *walk)
{
    const Tessellation *tessellation = &walk->object->tessellation;
    int first = walk->object->first_point;
    while (walk->entry < tessellation->fans.starts.items[walk->points[0] - first + 1]) {
        walk->face = tessellation->fans.faces.items[walk->entry++];
        const Triangle *face = &tessellation->faces.items[walk->face];
        if (triangle_has(face, walk->points[1] - first) &&
            triangle_has(face, walk->points[walk->count - 1] - first)) {
            return true;
        }
    }
    return false;
}

/* Among all of the scene's faces. */
static uint64_t face_number(const Surfaces *surfaces, const FaceWalk *walk)
{
    uint64_t number = (uint64_t)walk->face;
    for (const ContactObject *object = surfaces->objects.items; object < walk->object; object++) {
        number += (uint64_t)object->tessellation.faces.count;
    }
    return number;
}

static Status join_strands(Contours *contours, const Surfaces *surfaces,
                           const IntersectionArray *intersections)
{
    KeyedArray *keys = &contours->keys;
    keys->count = 0;
    for (int index = 0; index < intersections->count; index++) {
        FaceWalk pierced = faces_of(surfaces, &intersections->items[index], true);
        (void)next_face(&pierced);
        uint64_t face = face_number(surfaces, &pierced);
        for (FaceWalk walk = faces_of(surfaces, &intersections->items[index], false);
             next_face(&walk);) {
            uint64_t beside = face_number(surfaces, &walk);
            TRY(array_push(keys, (Keyed){beside << 32 | face, 2 * index}));
            TRY(array_push(keys, (Keyed){face << 32 | beside, 2 * index + 1}));
        }
    }
    TRY(sort_keyed(keys));
    TRY(sets_reset(&contours->strands, 2 * intersections->count));
    for (int entry = 1; entry < keys->count; entry++) {
        if (keys->items[entry].key == keys->items[entry - 1].key) {
            sets_join(&contours->strands, keys->items[entry].value, keys->items[entry - 1].value);
        }
    }
    return STATUS_OK;
}

static Vec3 normal_of(FaceWalk walk, const Vec3 *points)
{
    const Vec3 *own = points + walk.object->first_point;
    Vec3 sum = {0};
    while (next_face(&walk)) {
        const int *corners = walk.object->tessellation.faces.items[walk.face].corners;
        sum = vec3_add(sum, triangle_normal(own[corners[0]], own[corners[1]], own[corners[2]]));
    }
    return vec3_unit(sum);
}

Status contours_trace(Contours *contours, const Surfaces *surfaces,
                      const IntersectionArray *intersections, const Vec3 *points)
{
    TRY(join_strands(contours, surfaces, intersections));
    KeyedArray *order = &contours->keys;
    order->count = 0;
    IntArray *strands = &contours->strands;
    for (int index = 0; index < intersections->count; index++) {
        uint64_t key = pair_key(sets_find(strands, 2 * index), sets_find(strands, 2 * index + 1));
        TRY(array_push(order, (Keyed){key, index}));
    }
    TRY(sort_keyed(order));
    TRY(array_resize(&contours->points, order->count));
    for (int entry = 0; entry < order->count; entry++) {
        int index = order->items[entry].value;
        const Intersection *intersection = &intersections->items[index];
        int sheet = sets_find(strands, 2 * index) > sets_find(strands, 2 * index + 1);
        ContourPoint *point = &contours->points.items[entry];
        *point = (ContourPoint){.intersection = intersection, .edge_sheet = sheet};
        point->normals[sheet] = normal_of(faces_of(surfaces, intersection, false), points);
        point->normals[!sheet] = normal_of(faces_of(surfaces, intersection, true), points);
    }
    contours->list.count = 0;
    for (int first = 0, end = 0; first < order->count; first = end) {
        end = keyed_run_end(order, first);
        const ContourPoint *start = &contours->points.items[first];
        const int *objects = start->intersection->objects;
        TRY(array_push(&contours->list,
                       (Contour){start,
                                 end - first,
                                 {objects[start->edge_sheet], objects[!start->edge_sheet]}}));
    }
    return STATUS_OK;
}
