#include "mesh/mending/panels.h"

#include "base/disjoint_sets.h"
#include "spatial/bounds.h"

/* Of a mesh's size: covers coordinates that were rounded to six digits. */
static const double SAME_PLACE = 1e-5;
/* Degrees between faces that are in one plane but for that rounding. */
static const double SAME_PLANE = 1;

void panels_free(Panels *panels)
{
    array_free(&panels->panel_of, &panels->list, &panels->sewn, &panels->boundary);
}

Status panels_find_boundary(Panels *panels, Draft *draft)
{
    const KeyedArray *sides = &draft->sides;
    TRY(sort_sides(&draft->surface, &draft->sides));
    panels->boundary.count = 0;
    for (int first = 0, end = 0; first < sides->count; first = end) {
        end = keyed_run_end(sides, first);
        if (end - first == 1) {
            TRY(array_push(&panels->boundary, sides->items[first].value));
        }
    }
    return STATUS_OK;
}

/* The draft's sides are sorted. A panel is named by its first input face. */
static Status group_faces(Panels *panels, const Draft *draft)
{
    const KeyedArray *sides = &draft->sides;
    const int *input_face = draft->input_face.items;
    TRY(sets_reset(&panels->panel_of, draft->input->faces.count));
    for (int rank = 1; rank < sides->count; rank++) {
        if (sides->items[rank].key == sides->items[rank - 1].key) {
            sets_join(&panels->panel_of, input_face[sides->items[rank].value / 3],
                      input_face[sides->items[rank - 1].value / 3]);
        }
    }
    for (int face = 0; face < panels->panel_of.count; face++) {
        panels->panel_of.items[face] = sets_find(&panels->panel_of, face);
    }
    return STATUS_OK;
}

static Status measure_panels(Panels *panels, const Draft *draft)
{
    const Surface *surface = &draft->surface;
    const KeyedArray *sides = &draft->sides;
    TRY(array_resize(&panels->list, panels->panel_of.count));
    for (int panel = 0; panel < panels->list.count; panel++) {
        panels->list.items[panel] = (Panel){.facet_cosine = cos(radians(SAME_PLANE))};
    }
    const IntArray *sizes = &draft->polygons->sizes;
    for (int polygon = 0, face = 0; polygon < sizes->count; face += sizes->items[polygon++] - 2) {
        panels->list.items[panels->panel_of.items[face]].polygons++;
    }
    for (int side = 0; side < sides->count; side += 3) {
        panels->list.items[panel_of_side(panels, side)].area +=
            triangle_area(side_position(surface, side, 0), side_position(surface, side, 1),
                          side_position(surface, side, 2));
    }
    for (int rank = 1; rank < sides->count; rank++) {
        Keyed side = sides->items[rank];
        Keyed before = sides->items[rank - 1];
        double cosine =
            side.key == before.key ? -sides_cosine(surface, side.value, before.value) : 1;
        Panel *panel = &panels->list.items[panel_of_side(panels, side.value)];
        if (cosine < panel->facet_cosine && cosine > cos(radians(CREASE_DEGREES))) {
            panel->facet_cosine = cosine;
        }
    }
    return STATUS_OK;
}

static Status find_sewn_pairs(Panels *panels, Draft *draft)
{
    const Surface *surface = &draft->surface;
    SCRATCH IntArray side_at = {0}; /* by position: 1 + a side that starts there */
    TRY(array_resize_zeroed(&side_at, surface->positions.count));
    for (int side = 0; side < 3 * surface->faces.count; side++) {
        side_at.items[side_corner(&surface->faces, side, 0)] = 1 + side;
    }
    for (int thread = 0; thread < surface->threads.count; thread++) {
        int a = sets_find(&draft->merged, surface->threads.items[thread].ends[0]);
        int b = sets_find(&draft->merged, surface->threads.items[thread].ends[1]);
        if (a != b && side_at.items[a] && side_at.items[b] &&
            vec3_distance(surface->positions.items[a], surface->positions.items[b]) <=
                panels->reach) {
            uint64_t pair = pair_key(panel_of_side(panels, side_at.items[a] - 1),
                                     panel_of_side(panels, side_at.items[b] - 1));
            TRY(array_push(&panels->sewn, (Keyed){pair, thread}));
        }
    }
    return sort_keyed(&panels->sewn);
}

/* Of the faces, since a stray vertex may be anywhere. */
static double size_of(const Surface *surface)
{
    Bounds bounds = bounds_at(side_position(surface, 0, 0));
    for (int side = 1; side < 3 * surface->faces.count; side++) {
        bounds = bounds_with(bounds, side_position(surface, side, 0));
    }
    return bounds_size(bounds);
}

Status panels_find(Panels *panels, Draft *draft)
{
    panels->draft = draft;
    panels->reach = SAME_PLACE * size_of(&draft->surface);
    TRY(panels_find_boundary(panels, draft));
    TRY(group_faces(panels, draft));
    TRY(measure_panels(panels, draft));
    return find_sewn_pairs(panels, draft);
}

/* Two meshes of one curved shape differ by as much as their own facets turn. */
bool sides_lie_on_each_other(const Panels *panels, int side, int other)
{
    return sides_cosine(&panels->draft->surface, side, other) >=
           smaller(panels->list.items[panel_of_side(panels, side)].facet_cosine,
                   panels->list.items[panel_of_side(panels, other)].facet_cosine);
}

bool sides_may_join(const Panels *panels, int side, int other)
{
    uint64_t pair = pair_key(panel_of_side(panels, side), panel_of_side(panels, other));
    return !sides_lie_on_each_other(panels, side, other) && keyed_find(&panels->sewn, pair) < 0;
}
