#include "contact/search/rows.h"

#include <float.h>
#include <string.h>

#include "base/os/memory.h"
#include "contact/search/plane.h"

/* How much farther than needed candidates are listed, as a share of the thickness. More makes the
 * list last through more of a step's iterations, and makes it longer; so each link widens its own
 * margin while its list is short, and narrows it while that is long. */
static const double CANDIDATE_MARGIN = 0.35;
static const double WIDEST_MARGIN = 3;
enum {
    FEW_CANDIDATES = 3,
    MANY_CANDIDATES = 12,
    ROW_HEAD_BYTES = 6 * CACHE_LINE_BYTES, /* about all of a usual row's links or candidates */
};

/* The farthest that a point of one patch may have moved against a point of the other. */
static inline float drift_between(const PatchChange *a, const PatchChange *b)
{
    BoxQuad squares[2];
#pragma GCC unroll 2
    for (int time = 0; time < 2; time++) {
        BoxQuad apart = (BoxQuad)((QuadMask)(a->middles[time] - b->middles[time]) & INT32_MAX);
        BoxQuad farthest = apart + (a->radii[time] + b->radii[time]);
        squares[time] = farthest * farthest;
    }
    float start = squares[0][0] + squares[0][1] + squares[0][2];
    float end = squares[1][0] + squares[1][1] + squares[1][2];
    return sqrtf(start > end ? start : end);
}

/* Lists the links that have run out of room, and returns their number. */
static int add_drift(const PairSearch *search, int patch, Row *row, bool skips_joined, int *stale)
{
    const PatchChange *changes = search->changes.items;
    const PatchChange own = changes[patch];
    Link *links = row->links.items;
    int count = 0;
    for (int index = 0, end = row->links.count; index < end; index++) {
        Link *link = &links[index];
        link->drift =
            (1 + 8 * FLT_EPSILON) * (link->drift + drift_between(&own, &changes[link->other]));
        stale[count] = index;
        count += (link->drift >= link->room) & !(skips_joined & link->is_joined);
    }
    return count;
}

static MovingPatch moving_patch(const PairSearch *search, int index)
{
    return (MovingPatch){&search->surfaces->patches.items[index], &search->moves.items[index]};
}

/* Starts the link afresh, and returns how many codes it wrote. */
static int list_pairs(const PairSearch *search, CullPatch *own, Link *link,
                      PairCode codes[MOST_PAIR_CODES])
{
    MovingPatch other = moving_patch(search, link->other);
    double thickness =
        surfaces_thickness(search->surfaces, own->moving.patch->object, other.patch->object);
    double spare =
        moving_bounds_separation(own->moving.move->bounds, other.move->bounds) - thickness;
    if (spare <= 0 && !link->is_joined && link->candidate_count == 0) {
        spare = search->kernels->apart(own->moving.move, other.move,
                                       (1 + CANDIDATE_MARGIN) * thickness) -
                thickness;
    }
    link->drift = 0;
    if (spare > 0) {
        link->room = (float)(CLEARANCE_SHARE * spare);
        return 0;
    }
    link->room = link->margin > 0 ? link->margin : (float)(CANDIDATE_MARGIN * thickness);
    int count = search->kernels->cull(own, &other, thickness + link->room, codes);
    double growth = count < FEW_CANDIDATES ? 2 : count > MANY_CANDIDATES ? 0.5 : 1;
    link->margin = (float)clamped(growth * link->room, CANDIDATE_MARGIN * thickness,
                                  WIDEST_MARGIN * thickness);
    return count;
}

/* The link's candidates begin at `first` among the row's. */
static Status replace_candidates(Row *row, int first, Link *link, const PairCode *codes, int count)
{
    int old_end = first + link->candidate_count;
    int later = row->candidates.count - old_end;
    if (count != link->candidate_count) {
        TRY(array_resize(&row->candidates, first + count + later));
        Candidate *items = row->candidates.items;
        memmove(items + first + count, items + old_end, (size_t)later * sizeof *items);
    }
    for (int index = 0; index < count; index++) {
        row->candidates.items[first + index] = (Candidate){.code = codes[index]};
    }
    link->candidate_count = (uint16_t)count;
    link->clear_until = count > 0 ? 0 : INFINITY;
    return STATUS_OK;
}

static void prefetch_patch(const PairSearch *search, int patch)
{
    memory_prefetch(&search->surfaces->patches.items[patch], offsetof(Patch, point_areas));
    memory_prefetch(&search->moves.items[patch], sizeof(PatchMove));
}

static Status renew_candidates(const PairSearch *search, int patch, Row *row, const int *stale,
                               int stale_count)
{
    CullPatch own;
    own.moving = moving_patch(search, patch);
    own.ready = false;
    Link *links = row->links.items;
    for (int entry = 0, passed = 0, first = 0; entry < stale_count; entry++) {
        prefetch_patch(search, links[stale[int_min(entry + 1, stale_count - 1)]].other);
        while (passed < stale[entry]) {
            first += links[passed++].candidate_count;
        }
        PairCode codes[MOST_PAIR_CODES];
        int count = list_pairs(search, &own, &links[passed], codes);
        TRY(replace_candidates(row, first, &links[passed], codes, count));
    }
    array_trim(&row->candidates);
    return STATUS_OK;
}

static Status test_row(const PairSearch *search, int patch, Row *row, IntArray *stale,
                       Narrower *narrower)
{
    TRY(array_reserve(stale, row->links.count));
    bool is_glance = narrower->move->is_glance;
    bool touches = is_glance && atomic_load_explicit(&row->touches, memory_order_relaxed);
    atomic_store_explicit(&row->touches, touches, memory_order_relaxed);
    bool skips_joined = is_glance && !touches;
    int stale_count = add_drift(search, patch, row, skips_joined, stale->items);
    TRY(stale_count > 0 ? renew_candidates(search, patch, row, stale->items, stale_count)
                        : STATUS_OK);
    int first = 0;
    for (int index = 0; index < row->links.count; index++) {
        Link *link = &row->links.items[index];
        if (link->drift >= link->clear_until && !(skips_joined && link->is_joined)) {
            TRY(link->is_to_plane
                    ? plane_test_link(narrower, patch, link)
                    : narrow_add_link(narrower, patch, link, row->candidates.items + first));
        }
        first += link->candidate_count;
    }
    return STATUS_OK;
}

Status rows_test(PairSearch *search, const SweptPoints *move, int first, int end, Batch *batch)
{
    Narrower narrower;
    narrow_begin(&narrower, move, search->kernels->measure, &batch->contacts);
    for (int row = first; row < end; row++) {
        const Row *next = &search->rows.items[int_min(row + 1, end - 1)];
        memory_prefetch(next->links.items, ROW_HEAD_BYTES);
        memory_prefetch(next->candidates.items, ROW_HEAD_BYTES);
        int patch = search->surfaces->first_soft_patch + row;
        TRY(test_row(search, patch, &search->rows.items[row], &batch->found, &narrower));
    }
    TRY(narrow_flush(&narrower));
    array_trim(&batch->contacts);
    return STATUS_OK;
}
