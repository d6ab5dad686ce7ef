/* A pattern on its way from JSON to triangles, and the stages of that way. Lengths are metres. */
#pragma once

#include "base/json/field.h"
#include "base/math/mat3.h"
#include "mesh/io/pattern/curve.h"
#include "mesh/surface/panel_names.h"

enum {
    NO_PARTNER = -1
};

typedef struct PanelEdge {
    Curve curve;
    int panel;
    int partner;      /* the edge that it is sewn to, among the pattern's; or NO_PARTNER */
    bool is_parallel; /* sewn start to start, not start to end */

    double length;
    bool is_merged;     /* too short to keep: its start moves to its end */
    int least_segments; /* that keep its ends' neighbours apart once sewn */

    int first_point; /* of the pattern's; it starts each of its segments with one */
    int segments;
} PanelEdge;

typedef struct Panel {
    const char *name; /* the document's */
    PanelLabel label;
    int first_edge;
    int edge_count;
    Mat3 turn;
    Vec3 shift;

    bool is_flipped; /* its faces wind against its edges */
    int first_point;
    int point_count;
} Panel;

/* A zeroed Pattern is empty. */
typedef struct Pattern {
    ARRAY(Panel) panels;
    ARRAY(PanelEdge) edges; /* each panel's in turn, in order round its outline */
    double grain;           /* scales every tolerance; 1 at the size of clothes */
    Vec2Array points;       /* each panel's outline in turn */
} Pattern;

static inline int edge_after(const Pattern *pattern, int edge, int steps)
{
    const Panel *panel = &pattern->panels.items[pattern->edges.items[edge].panel];
    int place = edge - panel->first_edge + steps;
    return panel->first_edge + (place + panel->edge_count) % panel->edge_count;
}

/* In this order. */
Status pattern_read_json(const Field *root, Pattern *pattern);
void pattern_measure(Pattern *pattern);
Status pattern_merge_short_edges(Pattern *pattern);
Status pattern_orient_panels(Pattern *pattern);
Status pattern_sample_outlines(Pattern *pattern);

/* Of the panel that was sampled last. */
void pattern_trim_slivers(Pattern *pattern, Panel *panel);
