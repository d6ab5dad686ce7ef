/* A hem that leaves a corner at a fine angle may pass just outside the next edge before it turns
 * in. A cutter would go straight past that sliver, and so does this. */
#include "mesh/io/pattern/panels.h"
#include "mesh/io/pattern/triangulate.h"

/* Of either edge's length: a crossing that is farther from their corner is no sliver. */
static const double LONGEST_SLIVER = 0.2;

/* The segment so many steps round the outline from a point, forwards or backwards. */
static void segment_at(const Pattern *pattern, const Panel *panel, int corner, int way, int steps,
                       Vec2 ends[2])
{
    for (int end = 0; end < 2; end++) {
        int place = corner - panel->first_point + way * (steps + end) + panel->point_count;
        ends[end] = pattern->points.items[panel->first_point + place % panel->point_count];
    }
}

/* How many of the hem's samples, from that end, lead up to where it crosses its neighbour. */
static int samples_outside(const Pattern *pattern, int index, int way)
{
    const PanelEdge *hem = &pattern->edges.items[index];
    const PanelEdge *next = &pattern->edges.items[edge_after(pattern, index, -way)];
    const Panel *panel = &pattern->panels.items[hem->panel];
    int corner = hem->first_point + (way < 0 ? hem->segments : 0);
    for (int own = 1; own < LONGEST_SLIVER * hem->segments; own++) {
        for (int other = 0; other < LONGEST_SLIVER * next->segments; other++) {
            Vec2 segments[2][2];
            Vec2 place;
            segment_at(pattern, panel, corner, way, own, segments[0]);
            segment_at(pattern, panel, corner, -way, other, segments[1]);
            if (segments_cross(segments[0], segments[1], &place)) {
                return own + 1; /* the next one too, which would leave a needle */
            }
        }
    }
    return 0;
}

void pattern_trim_slivers(Pattern *pattern, Panel *panel)
{
    int end = panel->first_edge + panel->edge_count;
    for (int index = panel->first_edge; index < end; index++) {
        PanelEdge *hem = &pattern->edges.items[index];
        for (int way = -1; hem->partner == NO_PARTNER && way <= 1; way += 2) {
            int count = samples_outside(pattern, index, way);
            int first = hem->first_point + (way > 0 ? 1 : hem->segments - count);
            pattern->points.count -= count;
            for (int point = first; count > 0 && point < pattern->points.count; point++) {
                pattern->points.items[point] = pattern->points.items[point + count];
            }
            panel->point_count -= count;
            hem->segments -= count;
            for (int later = index + 1; later < end; later++) {
                pattern->edges.items[later].first_point -= count;
            }
        }
    }
}
