#include "cloth/sewing/thread_pulls.h"

#include "cloth/sewing/assembly.h"
#include "contact/untangle/intersection.h"
#include "contact/untangle/layers.h"
#include "spatial/closest.h"

/* m: lower layers ignore a longer thread, which still runs through the body and all that is on it.
 */
static const double LONGEST_THREAD = 0.1;
/* m: the width of cloth beside a seam that a pull moves. */
static const double PULLED_WIDTH = 0.03;
/* In gaps: how far a pull takes the two apart in a step. */
static const double PULLED_GAPS = 2;

typedef struct Finder {
    ThreadPulls *threads;
    const Surfaces *surfaces;
    Packed *packed;
    const Vec3 *points;
    int inner;
} Finder;

void thread_pulls_free(ThreadPulls *threads)
{
    array_free(&threads->pulls);
    surface_query_free(&threads->query);
    array_free(&threads->boxes, &threads->places, &threads->ways, &threads->is_on_outline,
               &threads->pieces, &threads->layered);
}

static Status find_outlines(const Packed *packed, ThreadPulls *threads)
{
    TRY(array_resize_zeroed(&threads->is_on_outline, packed->positions.count));
    for (int side = 0; side < 3 * packed->faces.count; side++) {
        const PackedFace *face = &packed->faces.items[side / 3];
        threads->is_on_outline.items[face->nodes[side % 3]] |= face->across[side % 3] == NO_SIDE;
    }
    return packed_find_pieces(packed, &threads->pieces);
}

/* A thread that has just passed the edge of a third panel is led back, as if they had collided. One
 * that is deeper in began so, and comes out as its seam closes. A lower layer's edge is slid off in
 * the same way once nothing else keeps the thread open. With no edge, `way` stays zero. */
static Status find_way_off_hem(const Finder *finder, const Intersection *intersection, Vec3 *way)
{
    ThreadPulls *threads = finder->threads;
    const int *ends = intersection->points;
    const int *corners = ends + 2;
    TRY(threads->pieces.count == 0 ? find_outlines(finder->packed, threads) : STATUS_OK);
    const int *pieces = threads->pieces.items;
    if (pieces[corners[0]] == pieces[ends[0]] || pieces[corners[0]] == pieces[ends[1]]) {
        return STATUS_OK;
    }
    const Vec3 *points = finder->points;
    Vec3 normal = triangle_normal(points[corners[0]], points[corners[1]], points[corners[2]]);
    Vec3 outward = {0};
    for (int corner = 0; corner < 3; corner++) {
        Vec3 side = vec3_sub(points[corners[(corner + 2) % 3]], points[corners[(corner + 1) % 3]]);
        outward = vec3_add_scaled(outward, vec3_cross(normal, side),
                                  threads->is_on_outline.items[corners[corner]]);
    }
    *way = vec3_unit(outward);
    return STATUS_OK;
}

static Status add_pull(const Finder *finder, PackedThread *thread, const Intersection *intersection)
{
    ThreadPulls *threads = finder->threads;
    Vec3 ends[2] = {finder->points[thread->nodes[0]], finder->points[thread->nodes[1]]};
    Contact pull = intersection_contact(intersection, finder->surfaces, finder->points);
    pull.distance = -PULLED_GAPS * pull.gap;
    bool is_own = intersection->objects[0] == finder->inner;
    if (is_own || vec3_distance(ends[0], ends[1]) < CLOSED_THICKNESSES * pull.gap) {
        TRY(find_way_off_hem(finder, intersection, &pull.normal));
    }
    if (vec3_length(pull.normal) == 0) {
        if (is_own) {
            return STATUS_OK;
        }
        thread->is_caught = true;
        TRY(array_push(&threads->layered, threads->pulls.count));
        TRY(array_push(&threads->places, vec3_lerp(ends[0], ends[1], 0.5)));
    }
    return array_push(&threads->pulls, pull);
}

static Status pierce_patch(const Finder *finder, PackedThread *thread, const Patch *patch)
{
    int first_point = finder->surfaces->objects.items[finder->inner].first_point;
    int outer = finder->packed->node_objects.items[thread->nodes[0]];
    for (int face = 0; face < patch->face_count; face++) {
        Intersection intersection = {.points = {thread->nodes[0], thread->nodes[1]},
                                     .objects = {outer, finder->inner},
                                     .area = thread->seam_length * PULLED_WIDTH};
        Vec3 at[5] = {finder->points[thread->nodes[0]], finder->points[thread->nodes[1]]};
        for (int corner = 0; corner < 3; corner++) {
            intersection.points[2 + corner] =
                first_point + patch->points[patch->faces[corner][face]];
            at[2 + corner] = finder->points[intersection.points[2 + corner]];
        }
        if (segment_pierces(at, at + 2, &intersection.place)) {
            TRY(add_pull(finder, thread, &intersection));
        }
    }
    return STATUS_OK;
}

static Status pierce_cloth(const Finder *finder)
{
    const ContactObject *cloth = &finder->surfaces->objects.items[finder->inner];
    const Patch *patches = finder->surfaces->patches.items + cloth->first_patch;
    BoundsArray *boxes = &finder->threads->boxes;
    boxes->count = 0;
    for (int index = 0; index < finder->packed->threads.count; index++) {
        PackedThread *thread = &finder->packed->threads.items[index];
        Vec3 ends[2] = {finder->points[thread->nodes[0]], finder->points[thread->nodes[1]]};
        int outer = finder->packed->node_objects.items[thread->nodes[0]];
        if (outer != finder->inner && (layer_order(finder->surfaces, outer, finder->inner) <= 0 ||
                                       vec3_distance(ends[0], ends[1]) > LONGEST_THREAD)) {
            continue;
        }
        while (boxes->count < cloth->patch_count) {
            Bounds box = patch_bounds(&patches[boxes->count], finder->points + cloth->first_point);
            TRY(array_push(boxes, box));
        }
        for (int patch = 0; patch < boxes->count; patch++) {
            if (bounds_separation(bounds_of(ends, 2), boxes->items[patch]) <= 0) {
                TRY(pierce_patch(finder, thread, &patches[patch]));
            }
        }
    }
    return STATUS_OK;
}

/* Gives the pulls on a lower layer their normals. */
static Status lead_out(const Finder *finder)
{
    ThreadPulls *threads = finder->threads;
    int count = threads->places.count;
    TRY(array_resize(&threads->ways, count));
    TRY(layer_ways_out(&threads->query, finder->surfaces, finder->points, finder->inner,
                       threads->places.items, count, threads->ways.items));
    for (int index = 0; index < count; index++) {
        threads->pulls.items[threads->layered.items[index]].normal = threads->ways.items[index];
    }
    return STATUS_OK;
}

Status thread_pulls_find(ThreadPulls *threads, const Surfaces *surfaces, Packed *packed,
                         const Vec3 *points)
{
    Finder finder = {threads, surfaces, packed, points, 0};
    threads->pulls.count = 0;
    threads->pieces.count = 0;
    for (int thread = 0; thread < packed->threads.count; thread++) {
        packed->threads.items[thread].is_caught = false;
    }
    for (; packed->threads.count > 0 && finder.inner < surfaces->soft_count; finder.inner++) {
        threads->layered.count = 0;
        threads->places.count = 0;
        TRY(pierce_cloth(&finder));
        TRY(threads->places.count > 0 ? lead_out(&finder) : STATUS_OK);
    }
    return STATUS_OK;
}
