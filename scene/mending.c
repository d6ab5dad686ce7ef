#include "scene/mending.h"

#include "mesh/checksum.h"
#include "mesh/mending/problems.h"

uint64_t mending_checksum(const Surface *input, double length)
{
    uint64_t checksum = XXH3_64bits(&length, sizeof length);
    checksum = array_checksum(&input->positions, checksum);
    checksum = array_checksum(&input->faces, checksum);
    checksum = array_checksum(&input->uvs, checksum);
    checksum = array_checksum(&input->face_uvs, checksum);
    return array_checksum(&input->threads, checksum);
}

static bool is_map(const IntArray *map, int count, int least, int end)
{
    bool is_within = map->count == count;
    for (int index = 0; index < map->count; index++) {
        is_within &= map->items[index] >= least && map->items[index] < end;
    }
    return is_within;
}

static bool joins_positions(const SegmentArray *joins, int positions)
{
    bool is_within = true;
    for (int at = 0; at < 2 * joins->count; at++) {
        int end = joins->items[at / 2].ends[at % 2];
        is_within &= end >= 0 && end < positions;
    }
    return is_within;
}

/* It came from a file. */
static bool is_usable(const Mended *mended, const Surface *input)
{
    const Surface *surface = &mended->surface;
    Error unused;
    SurfaceProblems problems;
    SCRATCH ByteArray used = {0};
    return surface_check(surface, &unused) == STATUS_OK &&
           surface_count_problems(surface, &problems) == STATUS_OK &&
           problems.useless_threads == 0 && flag_used_positions(surface, &used) == STATUS_OK &&
           used.count > 0 && !memchr(used.items, false, used.count) &&
           problems.zero_area_faces == 0 &&
           is_map(&mended->position_of, input->positions.count, NO_POSITION,
                  surface->positions.count) &&
           joins_positions(&mended->joins, surface->positions.count) &&
           is_map(&mended->input_face, surface->faces.count, 0, input->faces.count);
}

Status mending_recall(Mending *mending, const Mending *earlier, const Surface *input)
{
    if (earlier->checksum != mending->checksum || !is_usable(&earlier->mended, input)) {
        return STATUS_OK;
    }
    Mended *mended = &mending->mended;
    TRY(surface_copy(&mended->surface, &earlier->mended.surface));
    TRY(array_copy(&mended->position_of, &earlier->mended.position_of));
    TRY(array_copy(&mended->joins, &earlier->mended.joins));
    return array_copy(&mended->input_face, &earlier->mended.input_face);
}
