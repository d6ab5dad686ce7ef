#include "contact/search/crossings.h"

#include <string.h>

#include "contact/geometry/time_of_impact.h"
#include "spatial/box_block.h"

typedef struct Finder {
    Exemptions *exemptions;
    const Surfaces *surfaces;
    const Vec3 *points;
    FindMode mode;
    CrossingArray *crossings;
} Finder;

void exemptions_free(Exemptions *exemptions)
{
    array_free(&exemptions->pairs, &exemptions->marked, &exemptions->intersections,
               &exemptions->contacts, &exemptions->found);
    morton_tree_free(&exemptions->tree);
}

Status crossings_note(CrossingArray *crossings, int object, int other, Vec3 position)
{
    Crossing crossing = {{int_min(object, other), int_max(object, other)}, position};
    for (int index = 0; crossings && index < crossings->count; index++) {
        const int *known = crossings->items[index].objects;
        if (known[0] == crossing.objects[0] && known[1] == crossing.objects[1]) {
            return STATUS_OK;
        }
    }
    return crossings ? array_push(crossings, crossing) : STATUS_OK;
}

/* The first `first_side` of the points make one element, and the rest the other. */
static Status record(const Finder *finder, const int *points, int first_side, int count,
                     Vec3 position)
{
    for (int near = 0; near < first_side; near++) {
        for (int far = first_side; far < count; far++) {
            TRY(array_push(&finder->exemptions->pairs,
                           (Keyed){.key = pair_key(points[near], points[far])}));
        }
    }
    return crossings_note(finder->crossings, surfaces_object_of(finder->surfaces, points[0]),
                          surfaces_object_of(finder->surfaces, points[count - 1]), position);
}

static int point_of(const Surfaces *surfaces, const Patch *patch, int place)
{
    return surfaces->objects.items[patch->object].first_point + patch->points[place];
}

static Bounds bounds_of_patch(const Finder *finder, const Patch *patch)
{
    return patch_bounds(patch, finder->points +
                                   finder->surfaces->objects.items[patch->object].first_point);
}

/* How far the place where an edge meets a face is from the edge's ends and the face's sides. */
static double depth_of(const Vec3 at[5], Vec3 place)
{
    double depth = smaller(vec3_distance(at[0], place), vec3_distance(at[1], place));
    for (int side = 0; side < 3; side++) {
        Vec3 start = at[2 + side];
        Vec3 along = vec3_unit(vec3_sub(at[2 + (side + 1) % 3], start));
        depth = smaller(vec3_length(vec3_cross(along, vec3_sub(place, start))), depth);
    }
    return depth;
}

static Status pierce_face(const Finder *finder, const Patch *edged, int edge, const Patch *faced,
                          int face)
{
    int points[5];
    Vec3 at[5];
    for (int point = 0; point < 5; point++) {
        points[point] = point < 2
                            ? point_of(finder->surfaces, edged, edged->edges[point][edge])
                            : point_of(finder->surfaces, faced, faced->faces[point - 2][face]);
        at[point] = finder->points[points[point]];
    }
    Triangle triangle = {{points[2], points[3], points[4]}};
    Vec3 place;
    if (triangle_has(&triangle, points[0]) || triangle_has(&triangle, points[1]) ||
        !segment_pierces(at, at + 2, &place)) {
        return STATUS_OK;
    }
    bool is_deep = depth_of(at, place) >= CROSSED_SHARE * finder->surfaces->thickest;
    if (finder->mode == FIND_DEEP && !is_deep) {
        return STATUS_OK;
    }
    /* Only a soft object's area counts, and of two, the finer side's. */
    double areas[2] = {edged->edge_areas[edge], faced->face_areas[face]};
    double area = areas[0] * areas[1] > 0 ? smaller(areas[0], areas[1]) : areas[0] + areas[1];
    Intersection intersection = {.objects = {edged->object, faced->object},
                                 .place = place,
                                 .area = area,
                                 .is_deep = is_deep};
    memcpy(intersection.points, points, sizeof points);
    TRY(array_push(&finder->exemptions->intersections, intersection));
    return record(finder, points, 2, 5, place);
}

/* A patch's faces, each in its box. */
typedef struct BoxedFaces {
    Bounds bounds; /* the boxes are from its low corner */
    BoxBlock blocks[PATCH_WIDTH / BLOCK_BOXES];
} BoxedFaces;

static void box_faces(const Finder *finder, const Patch *patch, BoxedFaces *faces)
{
    faces->bounds = bounds_of_patch(finder, patch);
    for (int face = 0; face < PATCH_WIDTH; face++) {
        FloatBox box = NO_BOX;
        if (face < patch->face_count) {
            Vec3 corners[3];
            for (int corner = 0; corner < 3; corner++) {
                corners[corner] =
                    finder->points[point_of(finder->surfaces, patch, patch->faces[corner][face])];
            }
            box = float_box_around(bounds_of(corners, 3), faces->bounds.low);
        }
        box_block_set(&faces->blocks[face / BLOCK_BOXES], face % BLOCK_BOXES, &box);
    }
}

static Status pierce_patch(const Finder *finder, const Patch *edged, const Patch *faced)
{
    BoxedFaces faces;
    box_faces(finder, faced, &faces);
    const Vec3 *points =
        finder->points + finder->surfaces->objects.items[edged->object].first_point;
    uint32_t sides[PATCH_WIDTH];
    for (int place = 0; place < edged->point_count; place++) {
        sides[place] = bounds_sides_passed(faces.bounds, points[edged->points[place]]);
    }
    for (int edge = 0; edge < edged->edge_count; edge++) {
        int places[2] = {edged->edges[0][edge], edged->edges[1][edge]};
        if (sides[places[0]] & sides[places[1]]) {
            continue;
        }
        Vec3 ends[2] = {points[edged->points[places[0]]], points[edged->points[places[1]]]};
        FloatBox box = float_box_around(bounds_of(ends, 2), faces.bounds.low);
        uint32_t near = 0;
        for (int block = 0; block < ARRAY_LENGTH(faces.blocks); block++) {
            near |= box_block_overlaps(&faces.blocks[block], &box) << block * BLOCK_BOXES;
        }
        for (; near; near &= near - 1) {
            TRY(pierce_face(finder, edged, edge, faced, __builtin_ctz(near)));
        }
    }
    return STATUS_OK;
}

/* What is inside a closed surface may come out anywhere. */
static bool may_cross(const Finder *finder, const Patch *patch)
{
    bool may = finder->mode != FIND_FOLLOWING ||
               finder->surfaces->objects.items[patch->object].outward != 0;
    for (int place = 0; !may && place < patch->point_count; place++) {
        may = finder->exemptions->marked.items[point_of(finder->surfaces, patch, place)] != 0;
    }
    return may && patch->edge_count + patch->face_count > 0;
}

static Status pierce_neighbours(const Finder *finder, int index)
{
    const Surfaces *surfaces = finder->surfaces;
    const Patch *patch = &surfaces->patches.items[index];
    IntArray *found = &finder->exemptions->found;
    Bounds bounds = bounds_of_patch(finder, patch);
    found->count = 0;
    TRY(morton_tree_find(&surfaces->still_tree, bounds, found));
    TRY(morton_tree_find(&finder->exemptions->tree, bounds, found));
    for (int entry = 0; entry < found->count; entry++) {
        const Patch *other = &surfaces->patches.items[found->items[entry]];
        if (other->object == patch->object && surfaces->objects.items[patch->object].is_rigid) {
            continue;
        }
        TRY(pierce_patch(finder, patch, other));
        if (!surfaces_is_soft(surfaces, other->object)) {
            TRY(pierce_patch(finder, other, patch));
        }
    }
    return STATUS_OK;
}

static Status find_intersecting_edges(const Finder *finder, const IntArray *moving)
{
    const Surfaces *surfaces = finder->surfaces;
    morton_tree_clear(&finder->exemptions->tree);
    for (int entry = 0; entry < moving->count; entry++) {
        const Patch *patch = &surfaces->patches.items[moving->items[entry]];
        if (may_cross(finder, patch)) {
            TRY(morton_tree_add(&finder->exemptions->tree, bounds_of_patch(finder, patch),
                                moving->items[entry]));
        }
    }
    TRY(morton_tree_pack(&finder->exemptions->tree));
    for (int patch = surfaces->first_soft_patch; patch < surfaces->patches.count; patch++) {
        if (may_cross(finder, &surfaces->patches.items[patch])) {
            TRY(pierce_neighbours(finder, patch));
        }
    }
    return STATUS_OK;
}

/* These include the nodes under a plane. */
static Status find_coincident_pairs(const Finder *finder, PairSearch *search)
{
    ContactArray *contacts = &finder->exemptions->contacts;
    TRY(pair_search_run(search, finder->points, finder->points, CROSSED_SHARE, contacts));
    for (int index = 0; index < contacts->count; index++) {
        const Contact *contact = &contacts->items[index];
        const Vec3 *points = finder->points;
        int first_side = contact_first_side(contact);
        Vec3 place = vec3_lerp(points[contact->points[first_side - 1]], points[contact->points[0]],
                               contact->weights[0]);
        if (finder->mode != FIND_DEEP || contact->distance < -CROSSED_SHARE * contact->gap) {
            TRY(record(finder, contact->points, first_side, 4, place));
        }
    }
    return STATUS_OK;
}

Status exemptions_find(Exemptions *exemptions, PairSearch *search, const Vec3 *points,
                       FindMode mode, CrossingArray *crossings)
{
    Finder finder = {exemptions, search->surfaces, points, mode, crossings};
    exemptions->pairs.count = 0;
    exemptions->intersections.count = 0;
    if (crossings) {
        crossings->count = 0;
    }
    TRY(find_intersecting_edges(&finder, &search->moving));
    TRY(find_coincident_pairs(&finder, search));
    TRY(sort_keyed(&exemptions->pairs));
    TRY(array_resize_zeroed(&exemptions->marked, search->surfaces->point_count));
    for (int index = 0; index < exemptions->pairs.count; index++) {
        uint64_t key = exemptions->pairs.items[index].key;
        exemptions->marked.items[key >> 32] = 1;
        exemptions->marked.items[(uint32_t)key] = 1;
    }
    return STATUS_OK;
}

static bool holds_pair(const Exemptions *exemptions, int point, int other)
{
    return exemptions->marked.items[point] && exemptions->marked.items[other] &&
           keyed_find(&exemptions->pairs, pair_key(point, other)) >= 0;
}

bool exemptions_have(const Exemptions *exemptions, const Contact *contact)
{
    int first_side = contact_first_side(contact);
    for (int near = 0; near < first_side; near++) {
        for (int far = first_side; far < 4; far++) {
            if (holds_pair(exemptions, contact->points[near], contact->points[far])) {
                return true;
            }
        }
    }
    return false;
}
