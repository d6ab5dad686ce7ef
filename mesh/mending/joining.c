/* Joins panels that lie edge to edge, by merging the ends of pairs of boundary sides. Sides are
 * paired, not vertices, so layers that lie on each other stay apart. */
#include "base/disjoint_sets.h"
#include "mesh/mending/coincident.h"
#include "mesh/mending/panels.h"

typedef struct Joiner {
    Draft *draft;
    Panels panels;
    IntArray places;    /* disjoint sets of the boundary's positions that coincide */
    KeyedArray sides;   /* of the boundary, by the places of their ends */
    SegmentArray pairs; /* of sides */
} Joiner;

static void joiner_free(Joiner *joiner)
{
    panels_free(&joiner->panels);
    array_free(&joiner->places, &joiner->sides, &joiner->pairs);
}

static int place_of(Joiner *joiner, int side, int step)
{
    return sets_find(&joiner->places, side_corner(&joiner->draft->surface.faces, side, step));
}

static Status find_places(Joiner *joiner, int *coinciding)
{
    Draft *draft = joiner->draft;
    const IntArray *boundary = &joiner->panels.boundary;
    TRY(array_resize_zeroed(&draft->flags, draft->surface.positions.count));
    for (int at = 0; at < 2 * boundary->count; at++) {
        draft->flags.items[side_corner(&draft->surface.faces, boundary->items[at / 2], at % 2)] = 1;
    }
    TRY(sets_reset(&joiner->places, draft->flags.count));
    return join_coincident(&draft->surface.positions, &draft->flags, joiner->panels.reach,
                           &joiner->places, coinciding);
}

/* At each place larger panels come first, then earlier ones. So all along a seam a shirt goes
 * before the pocket on it, and the first of two equal layers before the second. */
static Status sort_boundary(Joiner *joiner)
{
    const Panels *panels = &joiner->panels;
    KeyedArray *sides = &joiner->sides;
    sides->count = 0;
    for (int index = 0; index < panels->boundary.count; index++) {
        int side = panels->boundary.items[index];
        if (place_of(joiner, side, 0) != place_of(joiner, side, 1)) {
            TRY(array_push(sides, (Keyed){(uint64_t)panel_of_side(panels, side), side}));
        }
    }
    TRY(sort_keyed(sides));
    for (int rank = 0; rank < sides->count; rank++) {
        /* In single precision, so that equal areas tie however they were summed. */
        sides->items[rank].key =
            falling_key((float)panels->list.items[sides->items[rank].key].area);
    }
    TRY(sort_keyed(sides));
    for (int rank = 0; rank < sides->count; rank++) {
        int side = sides->items[rank].value;
        sides->items[rank].key = pair_key(place_of(joiner, side, 0), place_of(joiner, side, 1));
    }
    return sort_keyed(sides);
}

static int flattest_against(const Surface *surface, const Keyed *run, int count, int side)
{
    int best = side;
    double least = INFINITY;
    for (int rank = 0; rank < count; rank++) {
        double cosine = sides_cosine(surface, side, run[rank].value);
        if (cosine < least) {
            best = run[rank].value;
            least = cosine;
        }
    }
    return best;
}

/* Of the sides at one place, takes the two ways that continue each other most flatly, and pairs the
 * layers that go one way with those that go the other. */
static Status pair_run(Joiner *joiner, const Keyed *run, int count)
{
    const Panels *panels = &joiner->panels;
    const Surface *surface = &joiner->draft->surface;
    int other_way = flattest_against(surface, run, count, run[0].value);
    int one_way = flattest_against(surface, run, count, other_way);
    if (sides_lie_on_each_other(panels, one_way, other_way)) {
        return STATUS_OK;
    }
    for (int one = 0, other = 0; one < count && other < count;) {
        if (!sides_lie_on_each_other(panels, run[one].value, one_way)) {
            one++;
        } else if (!sides_lie_on_each_other(panels, run[other].value, other_way)) {
            other++;
        } else {
            Segment pair = {{run[one++].value, run[other++].value}};
            if (sides_may_join(panels, pair.ends[0], pair.ends[1])) {
                TRY(array_push(&joiner->pairs, pair));
            }
        }
    }
    return STATUS_OK;
}

/* What `corners`, of positions or of UVs, has on both sides of one end of a pair. */
static Segment facing_corners(Joiner *joiner, const TriangleArray *corners, Segment pair, int end)
{
    bool is_opposed = place_of(joiner, pair.ends[0], 0) != place_of(joiner, pair.ends[1], 0);
    return (Segment){{side_corner(corners, pair.ends[0], end),
                      side_corner(corners, pair.ends[1], end != is_opposed)}};
}

static bool is_in_one_panel(const Joiner *joiner, Segment pair)
{
    return panel_of_side(&joiner->panels, pair.ends[0]) ==
           panel_of_side(&joiner->panels, pair.ends[1]);
}

enum {
    SEAM_HAS_TIP = 1,
    SEAM_PARTS_UVS = 2,
};

/* Fills `seams` with sets of the positions along each line where a panel meets itself. */
static Status find_inner_seams(Joiner *joiner, IntArray *seams, ByteArray *marks)
{
    const Surface *surface = &joiner->draft->surface;
    TRY(sets_reset(seams, surface->positions.count));
    TRY(array_resize_zeroed(marks, seams->count));
    for (int at = 0; at < 2 * joiner->pairs.count; at++) {
        Segment pair = joiner->pairs.items[at / 2];
        if (!is_in_one_panel(joiner, pair)) {
            continue;
        }
        Segment ends = facing_corners(joiner, &surface->faces, pair, at % 2);
        sets_join(seams, ends.ends[0], ends.ends[1]);
        sets_join(seams, ends.ends[0], side_corner(&surface->faces, pair.ends[0], 0));
        marks->items[ends.ends[0]] |= ends.ends[0] == ends.ends[1] ? SEAM_HAS_TIP : 0;
        if (surface->face_uvs.count > 0) {
            Segment uvs = facing_corners(joiner, &surface->face_uvs, pair, at % 2);
            marks->items[ends.ends[0]] |= uvs.ends[0] != uvs.ends[1] ? SEAM_PARTS_UVS : 0;
        }
    }
    for (int position = 0; position < seams->count; position++) {
        marks->items[sets_find(seams, position)] |= marks->items[position];
    }
    return STATUS_OK;
}

static Status merge_pair(Joiner *joiner, Segment pair)
{
    Draft *draft = joiner->draft;
    const Panels *panels = &joiner->panels;
    Segment join;
    bool is_loose = true;
    for (int k = 0; k < 2; k++) {
        Segment ends = facing_corners(joiner, &draft->surface.faces, pair, k);
        sets_join(&draft->merged, ends.ends[0], ends.ends[1]);
        join.ends[k] = ends.ends[0];
        is_loose &= panels->list.items[panel_of_side(panels, pair.ends[k])].polygons <= 1;
    }
    return is_loose ? STATUS_OK : array_push(&draft->joins, join);
}

/* A slit runs into a panel and ends there. It was cut on purpose, unless the UVs part along it,
 * which makes exporters split the vertices. */
static Status merge_pairs_but_slits(Joiner *joiner)
{
    Draft *draft = joiner->draft;
    const TriangleArray *faces = &draft->surface.faces;
    SCRATCH IntArray seams = {0};
    TRY(find_inner_seams(joiner, &seams, &draft->flags));
    for (int index = 0; index < joiner->pairs.count; index++) {
        Segment pair = joiner->pairs.items[index];
        int seam = sets_find(&seams, side_corner(faces, pair.ends[0], 0));
        bool is_slit = is_in_one_panel(joiner, pair) && draft->flags.items[seam] == SEAM_HAS_TIP;
        TRY(is_slit ? STATUS_OK : merge_pair(joiner, pair));
    }
    draft_follow_merges(draft);
    return STATUS_OK;
}

static Status join_boundary(Joiner *joiner)
{
    const KeyedArray *sides = &joiner->sides;
    TRY(sort_boundary(joiner));
    joiner->pairs.count = 0;
    for (int first = 0, end = 0; first < sides->count; first = end) {
        end = keyed_run_end(sides, first);
        TRY(end - first > 1 ? pair_run(joiner, sides->items + first, end - first) : STATUS_OK);
    }
    return merge_pairs_but_slits(joiner);
}

/* T-junctions come second: most of the boundary is gone by then, with the sides of any sliver. */
Status join_panels(Draft *draft)
{
    SCOPED(joiner_free) Joiner joiner = {.draft = draft};
    int coinciding = 0;
    TRY(panels_find(&joiner.panels, draft));
    TRY(find_places(&joiner, &coinciding));
    if (coinciding > 0) {
        TRY(join_boundary(&joiner));
        TRY(remove_loose_duplicates(draft, &joiner.places));
        TRY(panels_find_boundary(&joiner.panels, draft));
    }
    int faces = draft->surface.faces.count;
    TRY(split_t_junctions(draft, &joiner.panels));
    if (draft->surface.faces.count == faces) {
        return STATUS_OK;
    }
    TRY(panels_find_boundary(&joiner.panels, draft));
    TRY(find_places(&joiner, &coinciding));
    return join_boundary(&joiner);
}
