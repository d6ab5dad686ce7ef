#include "cloth/assembly/clearing.h"

#include "cloth/assembly/layering.h"
#include "spatial/closest.h"

/* The share that a spring at a crossing is taken in by, each time, and the least that it keeps. */
static const double TAKEN_IN = 0.1;
static const double SHORTEST = 0.2;
/* Each ring of springs round that is taken in by this share of the last. */
static const double SPREAD = 0.75;

enum {
    RINGS = 6
};

typedef struct Search {
    Toile *toile;
    BoundsArray boxes;
    BoxTree tree;
    IntArray near;
    DoubleArray marks;  /* by node: 1 at a crossing, and less round it */
    ByteArray is_tight; /* by node: it is drawn into a form that it belongs round */
    int count;
} Search;

static void search_free(Search *search)
{
    array_free(&search->boxes, &search->near, &search->marks, &search->is_tight);
    box_tree_free(&search->tree);
}

/* Whether a side of the first that has neither end in `shared`, a bit for each corner, passes
 * through the second. */
static bool side_pierces(const Vec3 first[3], unsigned shared, const Vec3 second[3])
{
    for (int side = 0; side < 3; side++) {
        int next = (side + 1) % 3;
        Vec3 place;
        if (!(shared & (1U << side | 1U << next)) &&
            segment_pierces((Vec3[2]){first[side], first[next]}, second, &place)) {
            return true;
        }
    }
    return false;
}

static bool collides(const Toile *toile, int face)
{
    const int *own = toile->faces.items[face].nodes;
    const ToileNode *nodes = toile->nodes.items;
    return isfinite(nodes[own[0]].clearance + nodes[own[1]].clearance + nodes[own[2]].clearance);
}

static void mark_face(Search *search, int face)
{
    for (int corner = 0; corner < 3; corner++) {
        search->marks.items[search->toile->faces.items[face].nodes[corner]] = 1;
    }
}

/* A bump of what is under a face can come through between its probes. */
static void lift_face(Toile *toile, int face)
{
    for (int corner = 0; corner < 3; corner++) {
        double *clearance = &toile->nodes.items[toile->faces.items[face].nodes[corner]].clearance;
        *clearance += TAKEN_IN * larger(toile->spacing / 3 - *clearance, 0);
    }
}

/* Of two layers only the inner shrinks, or the outer would follow it in. */
static void part_faces(Search *search, int face, int other)
{
    const PackedFace *faces = search->toile->faces.items;
    bool is_outer = layer_is_outside(search->toile, faces[face].cloth, faces[other].cloth);
    mark_face(search, is_outer ? other : face);
    if (faces[face].cloth == faces[other].cloth) {
        mark_face(search, other);
    } else {
        lift_face(search->toile, is_outer ? face : other);
    }
}

static Status cross_cloth(Search *search, int face, const Vec3 at[3])
{
    const Toile *toile = search->toile;
    const int *own = toile->faces.items[face].nodes;
    TRY(box_tree_gather(&search->tree, search->boxes.items[face], &search->near));
    for (int entry = 0; entry < search->near.count; entry++) {
        int other = search->near.items[entry];
        if (bounds_separation(search->boxes.items[face], search->boxes.items[other]) > 0 ||
            !collides(toile, other)) {
            continue;
        }
        Vec3 corners[3];
        toile_corners(toile, other, corners);
        Triangle triangle = {{toile->faces.items[other].nodes[0],
                              toile->faces.items[other].nodes[1],
                              toile->faces.items[other].nodes[2]}};
        unsigned shared = 0;
        for (int corner = 0; corner < 3; corner++) {
            shared |= (unsigned)triangle_has(&triangle, own[corner]) << corner;
        }
        if (side_pierces(at, shared, corners)) {
            part_faces(search, face, other);
            search->count++;
        }
    }
    return STATUS_OK;
}

static Status cross_form(Search *search, const Form *form, int face, const Vec3 at[3])
{
    Toile *toile = search->toile;
    if (form->piece.skin.faces.count == 0) {
        return STATUS_OK;
    }
    TRY(box_tree_gather(&form->tree, search->boxes.items[face], &search->near));
    for (int entry = 0; entry < search->near.count; entry++) {
        Vec3 corners[3];
        piece_corners(&form->piece, search->near.items[entry], corners);
        if (side_pierces(at, 0, corners) || side_pierces(corners, 0, at)) {
            int part =
                form->parts
                    .items[form->piece.skin.faces.items[search->near.items[entry]].corners[0]];
            lift_face(toile, face);
            const int *own = toile->faces.items[face].nodes;
            for (int corner = 0; corner < 3; corner++) {
                if (toile->nodes.items[own[corner]].ignored >> part & 1) {
                    search->marks.items[own[corner]] = 1;
                } else {
                    search->is_tight.items[own[corner]] = true;
                }
            }
            search->count++;
            break;
        }
    }
    return STATUS_OK;
}

static void spread_marks(Search *search)
{
    const Toile *toile = search->toile;
    double *marks = search->marks.items;
    for (int visit = 0; visit < RINGS * toile->springs.count; visit++) {
        const int *ends = toile->springs.items[visit % toile->springs.count].ends;
        double spread = SPREAD * larger(marks[ends[0]], marks[ends[1]]);
        marks[ends[0]] = larger(marks[ends[0]], spread);
        marks[ends[1]] = larger(marks[ends[1]], spread);
    }
}

/* Only level springs shrink, so a frill draws in to a plain band and keeps its depth. Slack goes at
 * once, what is already taut is left, and what cuts into a form is let out. */
static void alter_spring(const Search *search, Spring *spring)
{
    const Toile *toile = search->toile;
    const int *ends = spring->ends;
    Vec3 span = vec3_sub(toile->points.items[ends[0]], toile->points.items[ends[1]]);
    double mark = (search->marks.items[ends[0]] + search->marks.items[ends[1]]) / 2 *
                  vec3_length_squared(vec3_across(vec3_unit(span), toile->forms.up));
    double length = smaller(spring->length * (1 - TAKEN_IN * mark),
                            vec3_length(span) + (1 - mark) * spring->rest);
    double least = larger(SHORTEST * spring->rest, SPREAD * vec3_length(span));
    bool is_tight = search->is_tight.items[ends[0]] || search->is_tight.items[ends[1]];
    spring->length = is_tight ? larger(spring->length, vec3_length(span))
                              : smaller(larger(length, least), spring->length);
}

static bool toile_moves(const Toile *toile, int face)
{
    const int *own = toile->faces.items[face].nodes;
    const ToileNode *nodes = toile->nodes.items;
    return nodes[own[0]].mobility + nodes[own[1]].mobility + nodes[own[2]].mobility > 0;
}

Status toile_take_in(Toile *toile, int *crossings)
{
    SCOPED(search_free) Search search = {.toile = toile};
    Vec3 at[3];
    TRY(array_resize_zeroed(&search.is_tight, toile->nodes.count));
    TRY(array_resize_zeroed(&search.marks, toile->nodes.count));
    for (int face = 0; face < toile->faces.count; face++) {
        toile_corners(toile, face, at);
        TRY(array_push(&search.boxes, bounds_of(at, 3)));
    }
    TRY(box_tree_build(&search.tree, &search.boxes));
    for (int face = 0; face < toile->faces.count; face++) {
        if (!toile_moves(toile, face) || !collides(toile, face)) {
            continue;
        }
        toile_corners(toile, face, at);
        TRY(cross_cloth(&search, face, at));
        for (int form = 0; form < toile->forms.list.count; form++) {
            TRY(cross_form(&search, &toile->forms.list.items[form], face, at));
        }
    }
    spread_marks(&search);
    for (int spring = 0; spring < toile->springs.count; spring++) {
        alter_spring(&search, &toile->springs.items[spring]);
    }
    *crossings = search.count;
    return STATUS_OK;
}
