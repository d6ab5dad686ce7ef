/* Turns curves into segments. A stitch's samples stay in the mesh for good, so they are as few as
 * keep its shape; both of its sides have them at the same fractions of their length. */
#include "mesh/io/pattern/panels.h"

/* m: how far a segment may stray from its curve. */
static const double CHORD_ERROR = 0.0005;
/* m: the finest that clothes are usually meshed; shorter segments would only slow the step. */
static const double SHORTEST_SEGMENT = 0.008;
/* m: threads this far apart still draw a seam evenly. */
static const double LONGEST_SEGMENT = 0.05;
/* Radians over one segment, on average, so that the smallest curve still has an area. */
static const double LARGEST_TURN = PI / 3;
/* m: where the longest outline is outside these, the tolerances are scaled to match. */
static const double SMALLEST_OUTLINE = 0.3;
static const double LARGEST_OUTLINE = 15;
/* Of a segment: a length that is a whole number of them but for rounding gets no more. */
static const double ROUNDING = 1e-6;

enum {
    DEMAND_STEPS = 32
};

void pattern_measure(Pattern *pattern)
{
    double longest = 0;
    for (int index = 0; index < pattern->panels.count; index++) {
        const Panel *panel = &pattern->panels.items[index];
        double outline = 0;
        for (int edge = panel->first_edge; edge < panel->first_edge + panel->edge_count; edge++) {
            Tape tape;
            tape_measure(&tape, &pattern->edges.items[edge].curve);
            pattern->edges.items[edge].length = tape.length;
            outline += tape.length;
        }
        longest = larger(longest, outline);
    }
    pattern->grain =
        longest > 0 ? longest / clamped(longest, SMALLEST_OUTLINE, LARGEST_OUTLINE) : 1;
}

/* An edge and its partner, or a free edge twice. Fractions run along the first. */
typedef struct Sides {
    Tape tapes[2];
    bool is_opposed;
    double shorter, longer; /* their lengths, over the pattern's grain */
    double grain;
} Sides;

/* The segments that the whole length would need, if it bent everywhere as it does here: a chord
 * over a fraction h strays by |p''| h^2 / 8. */
static double demand_at(const Sides *sides, double fraction)
{
    double reach = 0.5 / DEMAND_STEPS;
    double bend = 0;
    for (int side = 0; side < 2; side++) {
        const Tape *tape = &sides->tapes[side];
        double middle = side == 1 && sides->is_opposed ? 1 - fraction : fraction;
        Vec2 ends = vec2_add(tape_point(tape, middle - reach), tape_point(tape, middle + reach));
        Vec2 difference = vec2_sub(ends, vec2_scale(tape_point(tape, middle), 2));
        bend = larger(bend, vec2_length(difference) / square(reach));
    }
    double demand = sqrt(bend / (8 * CHORD_ERROR * sides->grain));
    return larger(smaller(demand, sides->shorter / SHORTEST_SEGMENT),
                  sides->longer / LONGEST_SEGMENT);
}

static int count_segments(const Sides *sides, double demand)
{
    double count = smaller(ceil(demand - ROUNDING), round(sides->shorter / SHORTEST_SEGMENT));
    double turn = larger(sides->tapes[0].turn, sides->tapes[1].turn);
    count = larger(count, ceil(sides->longer / LONGEST_SEGMENT - ROUNDING));
    return (int)larger(count, ceil(turn / LARGEST_TURN - ROUNDING));
}

/* Both sides of a stitch work from the lower of its edges, and so come to the same fractions. */
static Status sample_edge(Pattern *pattern, int index)
{
    PanelEdge *edge = &pattern->edges.items[index];
    int partner = edge->partner == NO_PARTNER ? index : edge->partner;
    const PanelEdge *first = &pattern->edges.items[int_min(index, partner)];
    const PanelEdge *second = &pattern->edges.items[int_max(index, partner)];
    Sides sides = {.is_opposed = partner != index && !edge->is_parallel,
                   .shorter = smaller(first->length, second->length) / pattern->grain,
                   .longer = larger(first->length, second->length) / pattern->grain,
                   .grain = pattern->grain};
    tape_measure(&sides.tapes[0], &first->curve);
    tape_measure(&sides.tapes[1], &second->curve);
    double demands[DEMAND_STEPS + 1] = {0};
    for (int step = 0; step < DEMAND_STEPS; step++) {
        double demand = demand_at(&sides, (step + 0.5) / DEMAND_STEPS);
        demands[step + 1] = demands[step] + demand / DEMAND_STEPS;
    }
    edge->segments = int_max(count_segments(&sides, demands[DEMAND_STEPS]),
                             int_max(first->least_segments, second->least_segments));

    int side = edge != first;
    bool is_reversed = side == 1 && sides.is_opposed;
    TRY(array_push(&pattern->points, edge->curve.start));
    for (int sample = 1; sample < edge->segments; sample++) {
        double share = (double)(is_reversed ? edge->segments - sample : sample) / edge->segments;
        double fraction = marks_invert(demands, DEMAND_STEPS, share);
        TRY(array_push(&pattern->points,
                       tape_point(&sides.tapes[side], is_reversed ? 1 - fraction : fraction)));
    }
    return STATUS_OK;
}

Status pattern_sample_outlines(Pattern *pattern)
{
    for (int index = 0; index < pattern->panels.count; index++) {
        Panel *panel = &pattern->panels.items[index];
        panel->first_point = pattern->points.count;
        for (int edge = panel->first_edge; edge < panel->first_edge + panel->edge_count; edge++) {
            pattern->edges.items[edge].first_point = pattern->points.count;
            if (!pattern->edges.items[edge].is_merged) {
                TRY(sample_edge(pattern, edge));
            }
        }
        panel->point_count = pattern->points.count - panel->first_point;
        pattern_trim_slivers(pattern, panel);
    }
    return STATUS_OK;
}
