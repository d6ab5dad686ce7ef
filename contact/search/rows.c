#include "contact/search/rows.h"

#include <float.h>
#include <string.h>

#include "contact/search/plane.h"

/* How much farther than needed candidates are listed, as a share of the thickness. More makes the
 * list last through more of a step's iterations, and makes it longer; so each link widens its own
 * margin while its list is short, and narrows it while that is long. */
static const double CANDIDATE_MARGIN = 0.35;
static const double WIDEST_MARGIN = 3;
enum {
    FEW_CANDIDATES = 6,
    MANY_CANDIDATES = 24,
};

/* The farthest that a point of one patch may have moved against a point of the other. */
static inline float drift_between(const PatchChange *a, const PatchChange *b)
{
    float squares[2];
#pragma GCC unroll 2
    for (int time = 0; time < 2; time++) {
        float parts[4];
        for (int axis = 0; axis < 4; axis++) {
            float ahead = a->high[time][axis] - b->low[time][axis];
            float behind = b->high[time][axis] - a->low[time][axis];
            float farther = ahead > behind ? ahead : behind;
            parts[axis] = farther * farther;
        }
        squares[time] = (parts[0] + parts[2]) + (parts[1] + parts[3]);
    }
    return sqrtf(squares[0] > squares[1] ? squares[0] : squares[1]);
}

/* Tells whether any link has run out of room. */
static bool add_drift(const PairSearch *search, int patch, Row *row)
{
    const PatchChange *changes = search->changes.items;
    const PatchChange own = changes[patch];
    bool stale = false;
    for (int index = 0; index < row->links.count; index++) {
        Link *link = &row->links.items[index];
        link->drift =
            (1 + 8 * FLT_EPSILON) * (link->drift + drift_between(&own, &changes[link->other]));
        stale |= link->drift >= link->room;
    }
    return stale;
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

static Status renew_candidates(const PairSearch *search, int patch, Row *row)
{
    CullPatch own;
    own.moving = moving_patch(search, patch);
    own.ready = false;
    int first = 0;
    for (Link *link = row->links.items; link < row->links.items + row->links.count; link++) {
        if (link->drift >= link->room) {
            PairCode codes[MOST_PAIR_CODES];
            int count = list_pairs(search, &own, link, codes);
            TRY(replace_candidates(row, first, link, codes, count));
        }
        first += link->candidate_count;
    }
    array_trim(&row->candidates);
    return STATUS_OK;
}

static Status test_row(const PairSearch *search, int patch, Row *row, Narrower *narrower)
{
    if (add_drift(search, patch, row)) {
        TRY(renew_candidates(search, patch, row));
    }
    int first = 0;
    for (int index = 0; index < row->links.count; index++) {
        Link *link = &row->links.items[index];
        if (link->drift >= link->clear_until) {
            TRY(link->is_to_plane
                    ? plane_test_link(narrower, patch, link)
                    : narrow_add_link(narrower, patch, link, row->candidates.items + first));
        }
        first += link->candidate_count;
    }
    return STATUS_OK;
}

Status rows_test(PairSearch *search, const SweptPoints *move, int first, int end,
                 ContactArray *contacts)
{
    Narrower narrower;
    narrow_begin(&narrower, move, search->kernels->measure, contacts);
    for (int row = first; row < end; row++) {
        TRY(test_row(search, search->surfaces->first_soft_patch + row, &search->rows.items[row],
                     &narrower));
    }
    TRY(narrow_flush(&narrower));
    array_trim(contacts);
    return STATUS_OK;
}
