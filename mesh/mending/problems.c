#include "mesh/mending/problems.h"

#include <stdlib.h>

#include "base/disjoint_sets.h"
#include "mesh/checksum.h"

/* A face's height over its longest side, below which single precision keeps too few digits of its
 * area. Corners that were in line before an exporter rounded them fall below it too. */
static const double LEAST_HEIGHT = 1e-4;
/* Its shortest side over its longest, below which merging the ends moves nothing that shows. */
static const double NEEDLE_WIDTH = 1e-3;
/* m^2: a face under a micrometre across. */
static const double LEAST_AREA = 2e-13;

FaceMeasure measure_face(const Surface *surface, int face)
{
    const int *corners = surface->faces.items[face].corners;
    const Vec3 *positions = surface->positions.items;
    FaceMeasure measure = {.shape = FACE_SOUND};
    double lengths[3];
    for (int k = 0; k < 3; k++) {
        lengths[k] = vec3_distance(positions[corners[k]], positions[corners[(k + 1) % 3]]);
        measure.shortest = lengths[k] < lengths[measure.shortest] ? k : measure.shortest;
        measure.longest = lengths[k] > lengths[measure.longest] ? k : measure.longest;
    }
    measure.longest_length = lengths[measure.longest];
    double area =
        triangle_area(positions[corners[0]], positions[corners[1]], positions[corners[2]]);
    if (2 * area < LEAST_HEIGHT * square(measure.longest_length)) {
        bool is_narrow = lengths[measure.shortest] <= NEEDLE_WIDTH * measure.longest_length;
        measure.shape = is_narrow ? FACE_NEEDLE : FACE_CAP;
    } else if (area < LEAST_AREA) {
        measure.shape = FACE_NEEDLE;
    }
    return measure;
}

Status flag_used_corners(const TriangleArray *faces, int count, ByteArray *used)
{
    TRY(array_resize_zeroed(used, count));
    for (int side = 0; side < 3 * faces->count; side++) {
        used->items[side_corner(faces, side, 0)] = true;
    }
    return STATUS_OK;
}

Status flag_used_positions(const Surface *surface, ByteArray *used)
{
    TRY(flag_used_corners(&surface->faces, surface->positions.count, used));
    for (int at = 0; at < 2 * surface->threads.count; at++) {
        used->items[surface->threads.items[at / 2].ends[at % 2]] = true;
    }
    return STATUS_OK;
}

static int lowest_corner(Triangle face)
{
    return int_min(face.corners[0], int_min(face.corners[1], face.corners[2]));
}

static uint64_t higher_corners(Triangle face)
{
    const int *corners = face.corners;
    int lower = int_min(corners[0], corners[1]);
    return pair_key(int_max(corners[0], corners[1]), int_max(lower, corners[2]));
}

static Status sort_faces(const TriangleArray *faces, KeyedArray *order)
{
    TRY(array_resize(order, faces->count));
    for (int face = 0; face < faces->count; face++) {
        order->items[face] = (Keyed){(uint64_t)lowest_corner(faces->items[face]), face};
    }
    TRY(sort_keyed(order));
    for (int rank = 0; rank < order->count; rank++) {
        order->items[rank].key = higher_corners(faces->items[order->items[rank].value]);
    }
    return sort_keyed(order);
}

Status flag_duplicate_faces(const Surface *surface, ByteArray *duplicate)
{
    const Triangle *faces = surface->faces.items;
    TRY(array_resize_zeroed(duplicate, surface->faces.count));
    SCRATCH KeyedArray order = {0};
    TRY(sort_faces(&surface->faces, &order));
    for (int rank = 1; rank < order.count; rank++) {
        Keyed before = order.items[rank - 1];
        Keyed face = order.items[rank];
        duplicate->items[face.value] =
            face.key == before.key &&
            lowest_corner(faces[face.value]) == lowest_corner(faces[before.value]);
    }
    return STATUS_OK;
}

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

Status flag_duplicate_polygons(const Polygons *polygons, IntArray *sets, ByteArray *duplicate)
{
    const int *sizes = polygons->sizes.items;
    SCRATCH IntArray corners = {0}; /* each polygon's, in rising order */
    SCRATCH IntArray starts = {0};
    SCRATCH KeyedArray order = {0};
    TRY(array_resize_zeroed(duplicate, polygons->sizes.count));
    TRY(array_copy(&corners, &polygons->corners));
    for (int corner = 0; corner < corners.count; corner++) {
        corners.items[corner] = sets_find(sets, corners.items[corner]);
    }
    TRY(array_resize(&starts, duplicate->count));
    for (int polygon = 0, start = 0; polygon < starts.count; start += sizes[polygon++]) {
        starts.items[polygon] = start;
        qsort(corners.items + start, sizes[polygon], sizeof(int), compare_ints);
        uint64_t hash = XXH3_64bits(corners.items + start, sizes[polygon] * sizeof(int));
        TRY(array_push(&order, (Keyed){hash, polygon}));
    }
    TRY(sort_keyed(&order));
    for (int rank = 1; rank < order.count; rank++) {
        int polygon = order.items[rank].value;
        int before = order.items[rank - 1].value;
        duplicate->items[polygon] =
            order.items[rank].key == order.items[rank - 1].key && sizes[polygon] == sizes[before] &&
            memcmp(corners.items + starts.items[polygon], corners.items + starts.items[before],
                   sizes[polygon] * sizeof(int)) == 0;
    }
    return STATUS_OK;
}

Status flag_faces_of_polygons(const Polygons *polygons, const ByteArray *flags, ByteArray *by_face)
{
    by_face->count = 0;
    for (int polygon = 0; polygon < flags->count; polygon++) {
        for (int face = 2; face < polygons->sizes.items[polygon]; face++) {
            TRY(array_push(by_face, flags->items[polygon]));
        }
    }
    return STATUS_OK;
}

/* Sorts the threads in after the sides, as values from -1 down. */
static Status sort_sides_and_threads(const Surface *surface, KeyedArray *order)
{
    TRY(sort_sides(surface, order));
    for (int thread = 0; thread < surface->threads.count; thread++) {
        const int *ends = surface->threads.items[thread].ends;
        TRY(array_push(order, (Keyed){pair_key(ends[0], ends[1]), -1 - thread}));
    }
    return sort_keyed(order);
}

Status flag_useless_threads(const Surface *surface, ByteArray *useless)
{
    TRY(array_resize_zeroed(useless, surface->threads.count));
    if (surface->threads.count == 0) {
        return STATUS_OK;
    }
    SCRATCH KeyedArray order = {0};
    SCRATCH ByteArray used = {0};
    TRY(flag_used_corners(&surface->faces, surface->positions.count, &used));
    TRY(sort_sides_and_threads(surface, &order));
    for (int rank = 0; rank < order.count; rank++) {
        int thread = -1 - order.items[rank].value;
        if (thread >= 0) {
            const int *ends = surface->threads.items[thread].ends;
            bool is_doubled = rank > 0 && order.items[rank - 1].key == order.items[rank].key;
            useless->items[thread] =
                is_doubled || ends[0] == ends[1] || !(used.items[ends[0]] || used.items[ends[1]]);
        }
    }
    return STATUS_OK;
}

static int count_flags(const ByteArray *flags)
{
    int count = 0;
    for (int index = 0; index < flags->count; index++) {
        count += flags->items[index];
    }
    return count;
}

static void count_edge_problems(const TriangleArray *faces, const KeyedArray *sides,
                                SurfaceProblems *problems)
{
    for (int first = 0, end = 0; first < sides->count; first = end) {
        end = keyed_run_end(sides, first);
        problems->non_manifold_edges += end - first > 2;
        problems->misoriented_edges +=
            end - first == 2 && side_corner(faces, sides->items[first].value, 0) ==
                                    side_corner(faces, sides->items[first + 1].value, 0);
    }
}

Status surface_count_problems(const Surface *surface, SurfaceProblems *problems)
{
    *problems = (SurfaceProblems){0};
    SCRATCH ByteArray flags = {0};
    SCRATCH KeyedArray sides = {0};
    for (int face = 0; face < surface->faces.count; face++) {
        problems->zero_area_faces += measure_face(surface, face).shape != FACE_SOUND;
    }
    TRY(flag_used_corners(&surface->faces, surface->positions.count, &flags));
    problems->unused_nodes = flags.count - count_flags(&flags);
    TRY(flag_duplicate_faces(surface, &flags));
    problems->duplicate_faces = count_flags(&flags);
    TRY(flag_useless_threads(surface, &flags));
    problems->useless_threads = count_flags(&flags);
    TRY(sort_sides(surface, &sides));
    count_edge_problems(&surface->faces, &sides, problems);
    return STATUS_OK;
}

Status polygons_count_problems(const Polygons *polygons, const Surface *surface,
                               SurfaceProblems *problems)
{
    SCRATCH IntArray sets = {0};
    SCRATCH ByteArray flags = {0};
    SCRATCH ByteArray by_face = {0};
    TRY(surface_count_problems(surface, problems));
    TRY(sets_reset(&sets, surface->positions.count));
    TRY(flag_duplicate_polygons(polygons, &sets, &flags));
    TRY(flag_faces_of_polygons(polygons, &flags, &by_face));
    TRY(flag_duplicate_faces(surface, &flags));
    for (int face = 0; face < by_face.count; face++) {
        problems->duplicate_faces += by_face.items[face] && !flags.items[face];
    }
    return STATUS_OK;
}
