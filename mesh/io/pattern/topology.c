/* What follows from how the panels are sewn: which short edges can go, how few segments an edge can
 * have, and which way each panel's faces wind. */
#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "mesh/io/pattern/panels.h"

/* m. A face with a shorter side would be thinner than the cloth. */
static const double SHORT_EDGE = 0.003;
/* m. A short edge takes its partner with it, up to this length. */
static const double SHORT_PARTNER = 0.006;

/* The corners of the sewn garment. Item k is the start of edge k. */
typedef struct Corners {
    IntArray sets;
    ByteArray is_open; /* of a set's lowest item: whether it is on an opening */
    IntArray kept;     /* how many edges each panel still has */
    KeyedArray spans;
} Corners;

static int corner_of(const Pattern *pattern, Corners *corners, int edge, int end)
{
    return sets_find(&corners->sets, edge_after(pattern, edge, end));
}

static Status sew_corners(const Pattern *pattern, Corners *corners)
{
    const PanelEdge *edges = pattern->edges.items;
    TRY(sets_reset(&corners->sets, pattern->edges.count));
    TRY(array_resize_zeroed(&corners->is_open, pattern->edges.count));
    TRY(array_resize_zeroed(&corners->kept, pattern->panels.count));
    for (int edge = 0; edge < pattern->edges.count; edge++) {
        corners->kept.items[edges[edge].panel]++;
        for (int end = 0; end < 2 && edges[edge].partner != NO_PARTNER; end++) {
            int other_end = edges[edge].is_parallel ? end : 1 - end;
            sets_join(&corners->sets, edge_after(pattern, edge, end),
                      edge_after(pattern, edges[edge].partner, other_end));
        }
    }
    for (int edge = 0; edge < pattern->edges.count; edge++) {
        for (int end = 0; end < 2 && edges[edge].partner == NO_PARTNER; end++) {
            corners->is_open.items[corner_of(pattern, corners, edge, end)] = true;
        }
    }
    return STATUS_OK;
}

/* With the merged edges on either side, so that a finely drawn outline is thinned, not lost. */
static double run_length(const Pattern *pattern, int edge)
{
    const PanelEdge *edges = pattern->edges.items;
    double length = edges[edge].length;
    for (int way = -1; way <= 1; way += 2) {
        for (int at = edge_after(pattern, edge, way); edges[at].is_merged;
             at = edge_after(pattern, at, way)) {
            length += edges[at].length;
        }
    }
    return length;
}

static bool can_spare(const Pattern *pattern, const Corners *corners, int edge, double longest)
{
    return corners->kept.items[pattern->edges.items[edge].panel] > 3 &&
           run_length(pattern, edge) < longest * pattern->grain;
}

static void mark_merged(Pattern *pattern, Corners *corners, int edge)
{
    pattern->edges.items[edge].is_merged = true;
    corners->kept.items[pattern->edges.items[edge].panel]--;
}

/* Contracting an edge keeps the topology, unless it is a loop, or a seam that runs from opening to
 * opening. */
static void merge_if_short(Pattern *pattern, Corners *corners, int edge)
{
    int partner = pattern->edges.items[edge].partner;
    int start = corner_of(pattern, corners, edge, 0);
    int end = corner_of(pattern, corners, edge, 1);
    uint8_t *is_open = corners->is_open.items;
    if (start == end || !can_spare(pattern, corners, edge, SHORT_EDGE)) {
        return;
    }
    if (partner != NO_PARTNER) {
        if ((is_open[start] && is_open[end]) ||
            !can_spare(pattern, corners, partner, SHORT_PARTNER)) {
            return;
        }
        mark_merged(pattern, corners, partner);
    }
    mark_merged(pattern, corners, edge);
    is_open[int_min(start, end)] = is_open[start] || is_open[end];
    sets_join(&corners->sets, start, end);
}

/* Once sewn, a loop needs three segments, and two edges between the same corners need two each. */
static Status set_least_segments(Pattern *pattern, Corners *corners)
{
    PanelEdge *edges = pattern->edges.items;
    KeyedArray *spans = &corners->spans;
    for (int edge = 0; edge < pattern->edges.count; edge++) {
        int start = corner_of(pattern, corners, edge, 0);
        int end = corner_of(pattern, corners, edge, 1);
        edges[edge].least_segments = start == end ? 3 : 1;
        if (start != end && !edges[edge].is_merged && edges[edge].partner < edge) {
            TRY(array_push(spans, (Keyed){pair_key(start, end), edge}));
        }
    }
    TRY(sort_keyed(spans));
    for (int span = 1; span < spans->count; span++) {
        if (spans->items[span].key == spans->items[span - 1].key) {
            edges[spans->items[span - 1].value].least_segments = 2;
            edges[spans->items[span].value].least_segments = 2;
        }
    }
    return STATUS_OK;
}

Status pattern_merge_short_edges(Pattern *pattern)
{
    Corners corners = {0};
    Status status = sew_corners(pattern, &corners);
    if (status == STATUS_OK) {
        for (int edge = 0; edge < pattern->edges.count; edge++) {
            merge_if_short(pattern, &corners, edge);
        }
        status = set_least_segments(pattern, &corners);
    }
    array_free(&corners.sets, &corners.is_open, &corners.kept, &corners.spans);
    return status;
}

/* Item 2p is panel p's right side and 2p + 1 its wrong side. A stitch that would make the garment
 * one-sided is passed over: no winding suits it. */
static void join_sides(const Pattern *pattern, IntArray *sides)
{
    const PanelEdge *edges = pattern->edges.items;
    for (int edge = 0; edge < pattern->edges.count; edge++) {
        if (edges[edge].partner > edge) {
            int side = 2 * edges[edge].panel;
            int other = 2 * edges[edges[edge].partner].panel + edges[edge].is_parallel;
            if (sets_find(sides, side) != sets_find(sides, other ^ 1)) {
                sets_join(sides, side, other);
                sets_join(sides, side ^ 1, other ^ 1);
            }
        }
    }
}

/* Of a garment's two sides, the outside is the one that has more of the panels' right sides,
 * weighed by their outlines: a turned collar flips, and the bodice stays. */
static void choose_outsides(Pattern *pattern, IntArray *sides, double *weights)
{
    for (int index = 0; index < pattern->edges.count; index++) {
        const PanelEdge *edge = &pattern->edges.items[index];
        weights[sets_find(sides, 2 * edge->panel)] += edge->length;
    }
    for (int panel = 0; panel < pattern->panels.count; panel++) {
        int right = sets_find(sides, 2 * panel);
        int wrong = sets_find(sides, 2 * panel + 1);
        pattern->panels.items[panel].is_flipped =
            weights[wrong] == weights[right] ? wrong < right : weights[wrong] > weights[right];
    }
}

Status pattern_orient_panels(Pattern *pattern)
{
    SCRATCH IntArray sides = {0};
    SCRATCH DoubleArray weights = {0};
    TRY(sets_reset(&sides, 2 * pattern->panels.count));
    TRY(array_resize_zeroed(&weights, sides.count));
    join_sides(pattern, &sides);
    choose_outsides(pattern, &sides, weights.items);
    return STATUS_OK;
}
