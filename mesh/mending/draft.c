#include "mesh/mending/draft.h"

#include "base/disjoint_sets.h"

void draft_tally(Draft *draft, Repair repair, int position)
{
    Tally *tally = &draft->tallies[repair];
    if (tally->count++ == 0) {
        tally->first = draft->surface.positions.items[position];
    }
}

void draft_remove_faces(Draft *draft, const ByteArray *removed)
{
    Surface *surface = &draft->surface;
    bool has_uvs = surface->face_uvs.count > 0;
    int kept = 0;
    for (int face = 0; face < surface->faces.count; face++) {
        if (face < removed->count && removed->items[face]) {
            continue;
        }
        surface->faces.items[kept] = surface->faces.items[face];
        draft->input_face.items[kept] = draft->input_face.items[face];
        if (has_uvs) {
            surface->face_uvs.items[kept] = surface->face_uvs.items[face];
        }
        kept++;
    }
    surface->faces.count = kept;
    surface->face_uvs.count = has_uvs ? kept : 0;
    draft->input_face.count = kept;
}

void draft_follow_merges(Draft *draft)
{
    TriangleArray *faces = &draft->surface.faces;
    for (int side = 0; side < 3 * faces->count; side++) {
        faces->items[side / 3].corners[side % 3] =
            sets_find(&draft->merged, side_corner(faces, side, 0));
    }
}

Status draft_flag_thread_ends(Draft *draft)
{
    TRY(flag_used_corners(&draft->surface.faces, draft->surface.positions.count, &draft->flags));
    for (int position = 0; position < draft->hooks.count; position++) {
        draft->flags.items[position] |= draft->hooks.items[position];
    }
    return STATUS_OK;
}

static void turn_over(TriangleArray *faces, int face)
{
    if (face < faces->count) {
        const int *corners = faces->items[face].corners;
        faces->items[face] = (Triangle){{corners[0], corners[2], corners[1]}};
    }
}

void draft_turn_over(Draft *draft, int face)
{
    turn_over(&draft->surface.faces, face);
    turn_over(&draft->surface.face_uvs, face);
}

static Status split_corners(TriangleArray *faces, int side, int middle)
{
    Triangle second = faces->items[side / 3];
    second.corners[side % 3] = middle;
    faces->items[side / 3].corners[(side + 1) % 3] = middle;
    return array_push(faces, second);
}

Status draft_split_side(Draft *draft, int side, int position, int uv)
{
    int input_face = draft->input_face.items[side / 3];
    TRY(array_push(&draft->input_face, input_face));
    TRY(split_corners(&draft->surface.faces, side, position));
    if (draft->surface.face_uvs.count > 0) {
        TRY(split_corners(&draft->surface.face_uvs, side, uv));
    }
    return STATUS_OK;
}

Status draft_name_sides(const Draft *draft, IntArray *places)
{
    TRY(array_resize(places, 3LL * draft->surface.faces.count));
    for (int side = 0; side < places->count; side++) {
        places->items[side] = side;
    }
    return STATUS_OK;
}

Status draft_split_named_side(Draft *draft, IntArray *places, int named, double share)
{
    Surface *surface = &draft->surface;
    int side = places->items[named];
    int next_side = side - side % 3 + (side + 1) % 3;
    Vec3 point = vec3_lerp(side_position(surface, side, 0), side_position(surface, side, 1), share);
    int uv = 0;
    TRY(array_push(&surface->positions, point));
    TRY(draft_add_uv(draft, side, vec3(1 - share, share, 0), &uv));
    TRY(draft_split_side(draft, side, surface->positions.count - 1, uv));
    for (int k = 0; k < 3; k++) {
        int *place = &places->items[named - named % 3 + k];
        *place = *place == next_side ? 3 * (surface->faces.count - 1) + next_side % 3 : *place;
    }
    return STATUS_OK;
}

Status draft_add_uv(Draft *draft, int side, Vec3 weights, int *uv)
{
    Surface *surface = &draft->surface;
    if (surface->face_uvs.count == 0) {
        return STATUS_OK;
    }
    const double by_step[3] = {weights.x, weights.y, weights.z};
    Vec2 sum = {0};
    for (int step = 0; step < 3; step++) {
        Vec2 corner = surface->uvs.items[side_corner(&surface->face_uvs, side, step)];
        sum = vec2_add(sum, vec2_scale(corner, by_step[step]));
    }
    *uv = surface->uvs.count;
    return array_push(&surface->uvs, sum);
}
