/* Leaves at most two faces on an edge, wound alike. A face that cannot stay on an edge gets a thin
 * notch there: it keeps both of the edge's nodes, so nothing falls apart and no node is doubled. */
#include "mesh/mending/draft.h"

enum {
    OPEN = -1,             /* a side with no face across it */
    NOTCHED = -2,          /* a side that must leave its edge */
    PAIRING_CANDIDATES = 8 /* of the faces on one edge; keeps the work linear */
};

typedef enum Winding {
    WINDING_UNSEEN,
    WINDING_KEPT,
    WINDING_TURNED
} Winding;

/* As a share of the face's height: enough for contact to tell the sides apart. */
static const double NOTCH_DEPTH = 0.02;

typedef struct Sheets {
    IntArray across;    /* by side: the other side, OPEN or NOTCHED */
    ByteArray windings; /* by face */
    IntArray sheet;     /* the faces of the one being wound, in the order they were reached */
} Sheets;

/* The two faces on an edge that continue each other most flatly. */
static Segment flattest_pair(const Surface *surface, const Keyed *run, int count)
{
    Segment best = {{run[0].value, run[1].value}};
    double best_cosine = 1;
    for (int a = 1; count > 2 && a < int_min(count, PAIRING_CANDIDATES); a++) {
        for (int b = 0; b < a; b++) {
            double cosine = sides_cosine(surface, run[a].value, run[b].value);
            if (cosine < best_cosine) {
                best = (Segment){{run[b].value, run[a].value}};
                best_cosine = cosine;
            }
        }
    }
    return best;
}

static Status pair_sides(Draft *draft, Sheets *sheets)
{
    const KeyedArray *sides = &draft->sides;
    TRY(sort_sides(&draft->surface, &draft->sides));
    TRY(array_resize(&sheets->across, sides->count));
    int *across = sheets->across.items;
    for (int first = 0, end = 0; first < sides->count; first = end) {
        end = keyed_run_end(sides, first);
        for (int rank = first; rank < end; rank++) {
            across[sides->items[rank].value] = end - first == 1 ? OPEN : NOTCHED;
        }
        if (end - first > 1) {
            Segment pair = flattest_pair(&draft->surface, sides->items + first, end - first);
            across[pair.ends[0]] = pair.ends[1];
            across[pair.ends[1]] = pair.ends[0];
        }
        if (end - first > 2) {
            int side = sides->items[first].value;
            draft_tally(draft, REPAIR_NON_MANIFOLD, side_corner(&draft->surface.faces, side, 0));
        }
    }
    return STATUS_OK;
}

static Winding opposite(Winding winding)
{
    return winding == WINDING_KEPT ? WINDING_TURNED : WINDING_KEPT;
}

/* Carries a face's winding over one side, or parts the faces if the other already disagrees. */
static Status wind_across(Draft *draft, Sheets *sheets, int side)
{
    int other = sheets->across.items[side];
    if (other < 0) {
        return STATUS_OK;
    }
    int start = side_corner(&draft->surface.faces, side, 0);
    bool agree = start != side_corner(&draft->surface.faces, other, 0);
    Winding own = sheets->windings.items[side / 3];
    Winding wanted = agree ? own : opposite(own);
    uint8_t *winding = &sheets->windings.items[other / 3];
    if (*winding == WINDING_UNSEEN) {
        *winding = wanted;
        return array_push(&sheets->sheet, other / 3);
    }
    if (*winding != wanted) {
        sheets->across.items[side] = OPEN;
        sheets->across.items[other] = NOTCHED;
        draft_tally(draft, REPAIR_ONE_SIDED, start);
    }
    return STATUS_OK;
}

/* The greater part of the sheet's area keeps its winding. */
static Status wind_sheet(Draft *draft, Sheets *sheets, int seed)
{
    const Surface *surface = &draft->surface;
    uint8_t *windings = sheets->windings.items;
    windings[seed] = WINDING_KEPT;
    sheets->sheet.count = 0;
    TRY(array_push(&sheets->sheet, seed));
    double kept_lead = 0;
    for (int next = 0; next < sheets->sheet.count; next++) {
        int face = sheets->sheet.items[next];
        Vec3 corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k] = side_position(surface, 3 * face, k);
            TRY(wind_across(draft, sheets, 3 * face + k));
        }
        double area = triangle_area(corners[0], corners[1], corners[2]);
        kept_lead += windings[face] == WINDING_KEPT ? area : -area;
    }
    for (int next = 0; kept_lead < 0 && next < sheets->sheet.count; next++) {
        int face = sheets->sheet.items[next];
        windings[face] = opposite(windings[face]);
    }
    return STATUS_OK;
}

static Status notch(Draft *draft, Sheets *sheets, int side)
{
    Surface *surface = &draft->surface;
    Vec3 middle = vec3_lerp(side_position(surface, side, 0), side_position(surface, side, 1), 0.5);
    Vec3 tip = vec3_lerp(middle, side_position(surface, side, 2), NOTCH_DEPTH);
    int uv = 0;
    TRY(array_push(&surface->positions, tip));
    TRY(draft_add_uv(draft, side, vec3((1 - NOTCH_DEPTH) / 2, (1 - NOTCH_DEPTH) / 2, NOTCH_DEPTH),
                     &uv));
    TRY(draft_split_side(draft, side, surface->positions.count - 1, uv));

    /* The new half takes over the face's next side. */
    int next_side = side - side % 3 + (side + 1) % 3;
    int across[3] = {OPEN, OPEN, OPEN};
    across[next_side % 3] = sheets->across.items[next_side];
    sheets->across.items[next_side] = OPEN;
    uint8_t winding = sheets->windings.items[side / 3];
    TRY(array_push(&sheets->windings, winding));
    return array_append(&sheets->across, across, 3);
}

static Status make_sheets(Draft *draft, Sheets *sheets)
{
    Surface *surface = &draft->surface;
    TRY(pair_sides(draft, sheets));
    TRY(array_resize_zeroed(&sheets->windings, surface->faces.count));
    for (int face = 0; face < surface->faces.count; face++) {
        if (sheets->windings.items[face] == WINDING_UNSEEN) {
            TRY(wind_sheet(draft, sheets, face));
        }
        if (sheets->windings.items[face] == WINDING_TURNED) {
            draft_tally(draft, REPAIR_WINDING, surface->faces.items[face].corners[0]);
        }
    }
    for (int side = 0; side < sheets->across.count; side++) {
        if (sheets->across.items[side] == NOTCHED) {
            TRY(notch(draft, sheets, side));
        }
    }
    for (int face = 0; face < surface->faces.count; face++) {
        if (sheets->windings.items[face] == WINDING_TURNED) {
            draft_turn_over(draft, face);
        }
    }
    return STATUS_OK;
}

Status make_oriented_sheets(Draft *draft)
{
    Sheets sheets = {0};
    Status status = make_sheets(draft, &sheets);
    array_free(&sheets.across, &sheets.windings, &sheets.sheet);
    return status;
}
