/* Removes faces of next to no area without opening a slit: a needle by merging the ends of its
 * short side, a cap by splitting its neighbours at its middle corner (Botsch and Kobbelt 2001). */
#include "base/disjoint_sets.h"
#include "mesh/mending/draft.h"

/* A run of caps takes a round for each. So that no input takes long, the rounds stop once they have
 * looked at this many faces, and what is still thin is dropped. */
enum {
    FACE_VISITS = 4000000,
    LEAST_ROUNDS = 16,
    MOST_ROUNDS = 2000,
};

/* A needle's UVs are merged too where they are this close, as a share of its size in UV space.
 * Otherwise a seam runs there. */
static const double UV_MERGE_SHARE = 1e-2;

static bool repeats_a_corner(Triangle face)
{
    const int *corners = face.corners;
    return corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0];
}

static void follow_merges(TriangleArray *faces, int face, IntArray *merged)
{
    for (int k = 0; face < faces->count && k < 3; k++) {
        faces->items[face].corners[k] = sets_find(merged, faces->items[face].corners[k]);
    }
}

static void merge_close_uvs(const Surface *surface, int side, IntArray *merged_uvs)
{
    if (surface->face_uvs.count == 0) {
        return;
    }
    int start = side_corner(&surface->face_uvs, side, 0);
    int end = side_corner(&surface->face_uvs, side, 1);
    const Vec2 *uvs = surface->uvs.items;
    double size = vec2_length(vec2_sub(uvs[side_corner(&surface->face_uvs, side, 2)], uvs[start]));
    if (vec2_length(vec2_sub(uvs[end], uvs[start])) <= UV_MERGE_SHARE * size) {
        sets_join(merged_uvs, start, end);
    }
}

/* Each face is measured after the merges so far, so that a row of needles cannot all become one. */
static Status merge_needles(Draft *draft)
{
    Surface *surface = &draft->surface;
    IntArray merged_uvs = {0};
    TRY(array_resize(&draft->flags, surface->faces.count));
    TRY(sets_reset(&merged_uvs, surface->uvs.count));
    for (int face = 0; face < surface->faces.count; face++) {
        follow_merges(&surface->faces, face, &draft->merged);
        FaceMeasure measure = measure_face(surface, face);
        if (measure.shape == FACE_NEEDLE) {
            int side = 3 * face + measure.shortest;
            sets_join(&draft->merged, side_corner(&surface->faces, side, 0),
                      side_corner(&surface->faces, side, 1));
            merge_close_uvs(surface, side, &merged_uvs);
        }
    }
    for (int face = 0; face < surface->faces.count; face++) {
        follow_merges(&surface->faces, face, &draft->merged);
        follow_merges(&surface->face_uvs, face, &merged_uvs);
        draft->flags.items[face] = repeats_a_corner(surface->faces.items[face]);
    }
    array_free(&merged_uvs);
    draft_remove_faces(draft, &draft->flags);
    return STATUS_OK;
}

/* The UV of the cap's middle corner, as the face of `side` sees it. */
static Status middle_uv(Draft *draft, int cap_side, int side, int *uv)
{
    const Surface *surface = &draft->surface;
    const TriangleArray *face_uvs = &surface->face_uvs;
    if (face_uvs->count > 0 &&
        pair_key(side_corner(face_uvs, cap_side, 0), side_corner(face_uvs, cap_side, 1)) ==
            pair_key(side_corner(face_uvs, side, 0), side_corner(face_uvs, side, 1))) {
        *uv = side_corner(face_uvs, cap_side, 2);
        return STATUS_OK;
    }
    const Vec3 *positions = surface->positions.items;
    Vec3 start = positions[side_corner(&surface->faces, side, 0)];
    Vec3 end = positions[side_corner(&surface->faces, side, 1)];
    Vec3 middle = positions[side_corner(&surface->faces, cap_side, 2)];
    double fraction = vec3_distance(start, middle) / vec3_distance(start, end);
    return draft_add_uv(draft, side, vec3(1 - fraction, fraction, 0), uv);
}

/* Of the faces on one edge, the side of a cap that lies along it, or -1. A thin neighbour that is
 * longer goes first, since splitting it here could go round in circles. */
static int cap_on_edge(const Draft *draft, const Keyed *run, int count, const ByteArray *touched)
{
    int cap_side = -1;
    for (int index = 0; index < count; index++) {
        int side = run[index].value;
        if (touched->items[side / 3]) {
            return -1;
        }
        FaceMeasure measure = measure_face(&draft->surface, side / 3);
        if (measure.shape == FACE_SOUND) {
            continue;
        }
        if (measure.shape == FACE_NEEDLE || measure.longest != side % 3) {
            return -1;
        }
        cap_side = side;
    }
    return cap_side;
}

static Status flip_caps(Draft *draft, ByteArray *touched)
{
    const KeyedArray *sides = &draft->sides;
    TRY(sort_sides(&draft->surface, &draft->sides));
    TRY(array_resize_zeroed(touched, draft->surface.faces.count));
    TRY(array_resize_zeroed(&draft->flags, draft->surface.faces.count));
    for (int first = 0, end = 0; first < sides->count; first = end) {
        end = keyed_run_end(sides, first);
        int cap_side = cap_on_edge(draft, sides->items + first, end - first, touched);
        for (int rank = first; cap_side >= 0 && rank < end; rank++) {
            int side = sides->items[rank].value;
            touched->items[side / 3] = true;
            draft->flags.items[side / 3] = side == cap_side;
            if (side != cap_side) {
                int uv = 0;
                TRY(middle_uv(draft, cap_side, side, &uv));
                int middle = side_corner(&draft->surface.faces, cap_side, 2);
                TRY(draft_split_side(draft, side, middle, uv));
            }
        }
    }
    draft_remove_faces(draft, &draft->flags);
    return STATUS_OK;
}

static Status flag_thin_faces(Draft *draft, bool *any)
{
    TRY(array_resize(&draft->flags, draft->surface.faces.count));
    *any = false;
    for (int face = 0; face < draft->flags.count; face++) {
        draft->flags.items[face] = measure_face(&draft->surface, face).shape != FACE_SOUND;
        *any = *any || draft->flags.items[face];
    }
    return STATUS_OK;
}

Status remove_thin_faces(Draft *draft)
{
    SCRATCH ByteArray touched = {0};
    bool any = false;
    TRY(flag_thin_faces(draft, &any));
    for (int face = 0; face < draft->flags.count; face++) {
        if (draft->flags.items[face]) {
            draft_tally(draft, REPAIR_ZERO_AREA, draft->surface.faces.items[face].corners[0]);
        }
    }
    /* Flipping adds faces on an edge that has three or more. */
    int64_t most_faces = 2LL * draft->surface.faces.count;
    int rounds = int_min(LEAST_ROUNDS + FACE_VISITS / (draft->flags.count + 1), MOST_ROUNDS);
    for (int round = 0; any && round < rounds && draft->flags.count <= most_faces; round++) {
        TRY(merge_needles(draft));
        TRY(flip_caps(draft, &touched));
        TRY(flag_thin_faces(draft, &any));
    }
    draft_remove_faces(draft, &draft->flags);
    return STATUS_OK;
}
