/* Makes threads and seams fit to be sewn: a thread is one straight piece, panels that are sewn
 * together wind alike, and the two sides of a seam have matching positions. */
#include "base/disjoint_sets.h"
#include "mesh/mending/draft.h"
#include "mesh/surface/stitches.h"

/* Of two sewn parts that wind against each other the larger is kept, but facing outwards counts for
 * this share more, so that pressure inflates a pillow of two equal panels. */
static const double OUTWARD_BONUS = 0.1;

/* Working memory. */
typedef struct Tailor {
    Stitches stitches;
    IntArray sets;
    IntArray places; /* by a side as the stitches name it: where it is now */
    DoubleArray votes;
} Tailor;

static void tailor_free(Tailor *tailor)
{
    stitches_free(&tailor->stitches);
    array_free(&tailor->sets, &tailor->places, &tailor->votes);
}

/* Sorts the positions on faces, and hooks, by the set of loose positions that a thread ties them
 * to. */
static Status group_loose_ends(Draft *draft, IntArray *sets)
{
    const SegmentArray *threads = &draft->surface.threads;
    TRY(draft_flag_thread_ends(draft));
    const uint8_t *used = draft->flags.items;
    TRY(sets_reset(sets, draft->flags.count));
    for (const Segment *at = threads->items; at < threads->items + threads->count; at++) {
        if (!used[at->ends[0]] && !used[at->ends[1]]) {
            sets_join(sets, at->ends[0], at->ends[1]);
        }
    }
    draft->sides.count = 0;
    for (const Segment *at = threads->items; at < threads->items + threads->count; at++) {
        int loose = used[at->ends[0]];
        if (!used[at->ends[loose]] && used[at->ends[!loose]]) {
            Keyed end = {(uint64_t)sets_find(sets, at->ends[loose]), at->ends[!loose]};
            TRY(array_push(&draft->sides, end));
        }
    }
    return sort_keyed(&draft->sides);
}

/* The end that the others of its run are tied to: the first that is no hook, if there is one. */
static int hub_of(const Draft *draft, int first, int end)
{
    for (int rank = first; rank < end; rank++) {
        int position = draft->sides.items[rank].value;
        if (position >= draft->hooks.count || !draft->hooks.items[position]) {
            return rank;
        }
    }
    return first;
}

Status join_threads(Draft *draft)
{
    if (draft->surface.threads.count == 0) {
        return STATUS_OK;
    }
    SCRATCH IntArray sets = {0};
    SegmentArray *threads = &draft->surface.threads;
    const KeyedArray *ends = &draft->sides;
    TRY(group_loose_ends(draft, &sets));
    TRY(array_resize_zeroed(&draft->flags, sets.count));
    for (int first = 0, end = 0; first < ends->count; first = end) {
        end = keyed_run_end(ends, first);
        draft->flags.items[ends->items[first].key] = end - first > 1;
        int hub = hub_of(draft, first, end);
        for (int other = first; other < end; other++) {
            Segment joined = {{ends->items[hub].value, ends->items[other].value}};
            TRY(other != hub ? array_push(threads, joined) : STATUS_OK);
        }
    }
    int kept = 0;
    for (int index = 0; index < threads->count; index++) {
        Segment thread = threads->items[index];
        if (!draft->flags.items[sets_find(&sets, thread.ends[0])] &&
            !draft->flags.items[sets_find(&sets, thread.ends[1])]) {
            threads->items[kept++] = thread;
        }
    }
    threads->count = kept;
    return STATUS_OK;
}

/* Item 2 f of the sets is face f as it is, and 2 f + 1 that face turned over. A tie that
 * contradicts the earlier ones, as round a one-sided band, is left out. */
static void tie_windings(IntArray *sets, int side, int other_side, bool agree)
{
    int own = 2 * (side / 3);
    int other = 2 * (other_side / 3) + !agree;
    if (sets_find(sets, own) != sets_find(sets, other ^ 1)) {
        sets_join(sets, own, other);
        sets_join(sets, own ^ 1, other ^ 1);
    }
}

static Status tie_all_windings(Draft *draft, Tailor *tailor)
{
    const KeyedArray *sides = &draft->sides;
    TRY(sets_reset(&tailor->sets, 2 * draft->surface.faces.count));
    TRY(sort_sides(&draft->surface, &draft->sides));
    for (int rank = 1; rank < sides->count; rank++) {
        if (sides->items[rank].key == sides->items[rank - 1].key) {
            tie_windings(&tailor->sets, sides->items[rank].value, sides->items[rank - 1].value,
                         true);
        }
    }
    for (int index = 0; index < tailor->stitches.list.count; index++) {
        const Stitch *stitch = &tailor->stitches.list.items[index];
        tie_windings(&tailor->sets, stitch->side, stitch->other_side, stitch->opposed);
    }
    return STATUS_OK;
}

static Status count_votes(const Surface *surface, Tailor *tailor)
{
    const Vec3 *positions = surface->positions.items;
    Vec3 centre = {0};
    for (int side = 0; side < 3 * surface->faces.count; side++) {
        centre = vec3_add_scaled(centre, positions[side_corner(&surface->faces, side, 0)],
                                 1.0 / (3.0 * surface->faces.count));
    }
    TRY(array_resize_zeroed(&tailor->votes, tailor->sets.count));
    for (int face = 0; face < surface->faces.count; face++) {
        const int *at = surface->faces.items[face].corners;
        Vec3 cross = triangle_cross(positions[at[0]], positions[at[1]], positions[at[2]]);
        double outward = vec3_dot(cross, vec3_unit(vec3_sub(positions[at[0]], centre)));
        tailor->votes.items[sets_find(&tailor->sets, 2 * face)] +=
            vec3_length(cross) + OUTWARD_BONUS * outward;
    }
    return STATUS_OK;
}

static Status wind_panels_alike(Draft *draft, Tailor *tailor)
{
    TRY(tie_all_windings(draft, tailor));
    TRY(count_votes(&draft->surface, tailor));
    for (int face = 0; face < draft->surface.faces.count; face++) {
        int kept = sets_find(&tailor->sets, 2 * face);
        int turned = sets_find(&tailor->sets, 2 * face + 1);
        double lead = tailor->votes.items[kept] - tailor->votes.items[turned];
        if (lead < 0 || (lead == 0 && turned < kept)) {
            draft_tally(draft, REPAIR_WINDING, draft->surface.faces.items[face].corners[0]);
            draft_turn_over(draft, face);
        }
    }
    return STATUS_OK;
}

/* Splits a side at a share of its length, and threads the new position to `partner`. */
static Status split_and_thread(Draft *draft, Tailor *tailor, int named, double share, int partner)
{
    Surface *surface = &draft->surface;
    TRY(draft_split_named_side(draft, &tailor->places, named, share));
    if (partner == side_corner(&surface->faces, tailor->places.items[named], 2)) {
        return STATUS_OK; /* the split's own edge joins them */
    }
    return array_push(&surface->threads, (Segment){{surface->positions.count - 1, partner}});
}

/* From the side's end backwards, so that what is left of it keeps its place. */
static Status match_run(Draft *draft, Tailor *tailor, const Stitch *stitch)
{
    const int *points = &tailor->stitches.points.items[stitch->first_point];
    const Vec3Array *positions = &draft->surface.positions;
    double left = 0;
    for (int k = 0; k < stitch->count; k++) {
        left += vec3_distance(positions->items[points[k]], positions->items[points[k + 1]]);
    }
    int step = stitch->opposed ? 1 : -1;
    const int *point = stitch->opposed ? points : points + stitch->count;
    for (int k = 1; k < stitch->count; k++, point += step) {
        double length = vec3_distance(positions->items[point[0]], positions->items[point[step]]);
        TRY(split_and_thread(draft, tailor, stitch->side, 1 - length / left, point[step]));
        left -= length;
    }
    return STATUS_OK;
}

Status fit_seams(Draft *draft)
{
    SCOPED(tailor_free) Tailor tailor = {0};
    const Stitches *stitches = &tailor.stitches;
    TRY(surface_find_stitches(&draft->surface, &tailor.stitches));
    if (stitches->list.count == 0) {
        return STATUS_OK;
    }
    TRY(wind_panels_alike(draft, &tailor));
    TRY(surface_find_stitches(&draft->surface, &tailor.stitches));
    TRY(draft_name_sides(draft, &tailor.places));
    for (int index = 0; index < stitches->list.count; index++) {
        TRY(match_run(draft, &tailor, &stitches->list.items[index]));
    }
    return STATUS_OK;
}
