/* Gives two panels that touch along a line the same positions on it. */
#include "mesh/mending/panels.h"
#include "spatial/box_tree.h"
#include "spatial/nearest.h"

typedef struct Splitter {
    Draft *draft;
    const Panels *panels;
    BoundsArray boxes; /* of the boundary's sides */
    BoxTree tree;
    IntArray near;
    KeyedArray order;   /* of one side's splits: indices of `shares` */
    DoubleArray shares; /* of that side's length */
    IntArray hosts;     /* by split: its side */
    DoubleArray fractions;
} Splitter;

static void splitter_free(Splitter *splitter)
{
    box_tree_free(&splitter->tree);
    array_free(&splitter->boxes, &splitter->near, &splitter->order, &splitter->shares,
               &splitter->hosts, &splitter->fractions);
}

static double side_length(const Surface *surface, int side)
{
    return vec3_distance(side_position(surface, side, 0), side_position(surface, side, 1));
}

/* Tells whether a point is on a side, and at which share of its length. */
static bool is_on_side(const Splitter *splitter, Vec3 point, int side, double *share)
{
    Vec3 start = side_position(&splitter->draft->surface, side, 0);
    Vec3 end = side_position(&splitter->draft->surface, side, 1);
    *share = nearest_on_segment(point, start, end);
    return vec3_distance(point, vec3_lerp(start, end, *share)) <= splitter->panels->reach;
}

/* Whether a side whose `end` is inside `host` runs along that from there. */
static bool runs_along(const Splitter *splitter, int side, int end, int host)
{
    const Surface *surface = &splitter->draft->surface;
    double share = 0;
    return is_on_side(splitter, side_position(surface, side, !end), host, &share) ||
           is_on_side(splitter, side_position(surface, host, 0), side, &share) ||
           is_on_side(splitter, side_position(surface, host, 1), side, &share);
}

static Status gather_shares(Splitter *splitter, int index)
{
    const Panels *panels = splitter->panels;
    const Surface *surface = &splitter->draft->surface;
    int host = panels->boundary.items[index];
    double length = side_length(surface, host);
    splitter->order.count = 0;
    splitter->shares.count = 0;
    TRY(box_tree_gather(&splitter->tree, splitter->boxes.items[index], &splitter->near));
    for (int at = 0; at < 2 * splitter->near.count; at++) {
        int side = panels->boundary.items[splitter->near.items[at / 2]];
        double share = 0;
        if (panel_of_side(panels, side) != panel_of_side(panels, host) &&
            is_on_side(splitter, side_position(surface, side, at % 2), host, &share) &&
            smaller(share, 1 - share) * length > panels->reach &&
            runs_along(splitter, side, at % 2, host) && sides_may_join(panels, side, host)) {
            TRY(array_push(&splitter->order, (Keyed){falling_key(share), splitter->shares.count}));
            TRY(array_push(&splitter->shares, share));
        }
    }
    return sort_keyed(&splitter->order);
}

/* From the side's end backwards, each as a fraction of what is left of it. */
static Status plan_splits(Splitter *splitter, int index)
{
    int host = splitter->panels->boundary.items[index];
    double length = side_length(&splitter->draft->surface, host);
    double left = 1;
    TRY(gather_shares(splitter, index));
    for (int rank = 0; rank < splitter->order.count; rank++) {
        double share = splitter->shares.items[splitter->order.items[rank].value];
        if ((left - share) * length > splitter->panels->reach) {
            TRY(array_push(&splitter->hosts, host));
            TRY(array_push(&splitter->fractions, share / left));
            left = share;
        }
    }
    return STATUS_OK;
}

static Status build_tree(Splitter *splitter)
{
    const Surface *surface = &splitter->draft->surface;
    const IntArray *boundary = &splitter->panels->boundary;
    TRY(array_resize(&splitter->boxes, boundary->count));
    for (int index = 0; index < boundary->count; index++) {
        Vec3 ends[2] = {side_position(surface, boundary->items[index], 0),
                        side_position(surface, boundary->items[index], 1)};
        splitter->boxes.items[index] = bounds_grown(bounds_of(ends, 2), splitter->panels->reach);
    }
    return boundary->count > 0 ? box_tree_build(&splitter->tree, &splitter->boxes) : STATUS_OK;
}

Status split_t_junctions(Draft *draft, const Panels *panels)
{
    SCOPED(splitter_free) Splitter splitter = {.draft = draft, .panels = panels};
    TRY(build_tree(&splitter));
    for (int index = 0; index < panels->boundary.count; index++) {
        TRY(plan_splits(&splitter, index));
    }
    SCRATCH IntArray places = {0};
    TRY(splitter.hosts.count > 0 ? draft_name_sides(draft, &places) : STATUS_OK);
    for (int split = 0; split < splitter.hosts.count; split++) {
        TRY(draft_split_named_side(draft, &places, splitter.hosts.items[split],
                                   splitter.fractions.items[split]));
        TRY(array_push(&draft->merged, draft->surface.positions.count - 1));
    }
    return STATUS_OK;
}
