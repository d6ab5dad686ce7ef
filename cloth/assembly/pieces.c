#include "cloth/assembly/pieces.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "mesh/mending/coincident.h"

/* A share of the collider's size: a seam's two sides may differ by rounding. */
static const double SAME_PLACE = 1e-6;

typedef struct Cutter {
    Vec3Array points;
    TriangleArray faces;  /* of joined points */
    ByteArray is_dropped; /* by face */
    KeyedArray sides;     /* as 3 face + side, by their ends */
    IntArray windings;    /* disjoint sets of 2 face, as it is, and 2 face + 1, turned over */
    ByteArray is_on_rim;
    IntArray numbers; /* by point: in the piece that is being made, from 1; else 0 */
} Cutter;

static void cutter_free(Cutter *cutter)
{
    array_free(&cutter->points, &cutter->faces, &cutter->is_dropped, &cutter->sides,
               &cutter->windings, &cutter->is_on_rim, &cutter->numbers);
}

void piece_free(Piece *piece)
{
    tessellation_free(&piece->skin);
    array_free(&piece->points, &piece->is_on_rim);
}

static int corner_of(const Cutter *cutter, int side, int step)
{
    return cutter->faces.items[side / 3].corners[(side + step) % 3];
}

static Status join_points(Cutter *cutter, const Tessellation *skin)
{
    SCRATCH ByteArray used = {0};
    SCRATCH IntArray sets = {0};
    int joined = 0;
    TRY(array_resize_zeroed(&used, skin->point_count));
    for (int corner = 0; corner < 3 * skin->faces.count; corner++) {
        used.items[skin->faces.items[corner / 3].corners[corner % 3]] = true;
    }
    TRY(sets_reset(&sets, skin->point_count));
    double size = bounds_size(bounds_of(cutter->points.items, cutter->points.count));
    TRY(join_coincident(&cutter->points, &used, SAME_PLACE * size, &sets, &joined));
    for (int face = 0; face < skin->faces.count; face++) {
        const int *own = skin->faces.items[face].corners;
        int ends[3] = {sets_find(&sets, own[0]), sets_find(&sets, own[1]),
                       sets_find(&sets, own[2])};
        if (ends[0] != ends[1] && ends[1] != ends[2] && ends[2] != ends[0]) {
            TRY(array_push(&cutter->faces, (Triangle){{ends[0], ends[1], ends[2]}}));
        }
    }
    return STATUS_OK;
}

static Status list_sides(Cutter *cutter)
{
    for (int side = 0; side < 3 * cutter->faces.count; side++) {
        Keyed keyed = {pair_key(corner_of(cutter, side, 0), corner_of(cutter, side, 1)), side};
        TRY(array_push(&cutter->sides, keyed));
    }
    return sort_keyed(&cutter->sides);
}

static void drop_doubles(Cutter *cutter)
{
    const Keyed *sides = cutter->sides.items;
    for (int entry = 1; entry < cutter->sides.count; entry++) {
        for (int other = entry - 1; other >= 0 && sides[other].key == sides[entry].key; other--) {
            int own[2] = {sides[entry].value, sides[other].value};
            cutter->is_dropped.items[int_max(own[0], own[1]) / 3] |=
                corner_of(cutter, own[0], 2) == corner_of(cutter, own[1], 2);
        }
    }
    int kept = 0;
    for (int entry = 0; entry < cutter->sides.count; entry++) {
        cutter->sides.items[kept] = sides[entry];
        kept += !cutter->is_dropped.items[sides[entry].value / 3];
    }
    cutter->sides.count = kept;
}

/* An edge that has not two faces is a rim. A join that would make a piece one-sided is left out. */
static void join_faces(Cutter *cutter)
{
    const Keyed *sides = cutter->sides.items;
    IntArray *windings = &cutter->windings;
    for (int first = 0, end = 0; first < cutter->sides.count; first = end) {
        end = keyed_run_end(&cutter->sides, first);
        int side = sides[first].value;
        int other = sides[end - 1].value;
        int is_turned = corner_of(cutter, side, 0) == corner_of(cutter, other, 0);
        if (end - first != 2) {
            cutter->is_on_rim.items[corner_of(cutter, side, 0)] = true;
            cutter->is_on_rim.items[corner_of(cutter, side, 1)] = true;
        } else if (sets_find(windings, side / 3 * 2) !=
                   sets_find(windings, other / 3 * 2 + !is_turned)) {
            sets_join(windings, side / 3 * 2, other / 3 * 2 + is_turned);
            sets_join(windings, side / 3 * 2 + 1, other / 3 * 2 + !is_turned);
        }
    }
}

static void turn_over(Triangle *face)
{
    *face = (Triangle){{face->corners[0], face->corners[2], face->corners[1]}};
}

static Status add_face(Cutter *cutter, int index, Piece *piece)
{
    Triangle face = cutter->faces.items[index];
    for (int *point = face.corners; point < face.corners + 3; point++) {
        if (cutter->numbers.items[*point] == 0) {
            TRY(array_push(&piece->points, cutter->points.items[*point]));
            TRY(array_push(&piece->is_on_rim, cutter->is_on_rim.items[*point]));
            piece->is_open |= cutter->is_on_rim.items[*point];
            cutter->numbers.items[*point] = piece->points.count;
        }
        *point = cutter->numbers.items[*point] - 1;
    }
    if (sets_find(&cutter->windings, 2 * index) % 2 == 1) {
        turn_over(&face);
    }
    return array_push(&piece->skin.faces, face);
}

static Status make_piece(Cutter *cutter, const Keyed *faces, int count, Piece *piece)
{
    double volume = 0;
    for (int face = 0; face < count; face++) {
        Vec3 at[3];
        TRY(add_face(cutter, faces[face].value, piece));
        piece_corners(piece, face, at);
        piece->area += triangle_area(at[0], at[1], at[2]);
        volume +=
            vec3_dot(triangle_cross(at[0], at[1], at[2]), vec3_sub(at[0], piece->points.items[0]));
    }
    for (int corner = 0; corner < 3 * count; corner++) {
        cutter->numbers.items[corner_of(cutter, 3 * faces[corner / 3].value, corner % 3)] = 0;
    }
    for (int face = 0; volume < 0 && face < count; face++) {
        turn_over(&piece->skin.faces.items[face]);
    }
    piece->skin.point_count = piece->points.count;
    return tessellation_find_fans(&piece->skin);
}

Status pieces_cut(const Tessellation *skin, const Vec3 *points, PieceArray *pieces)
{
    SCOPED(cutter_free) Cutter cutter = {0};
    SCRATCH KeyedArray faces = {0};
    TRY(array_append(&cutter.points, points, skin->point_count));
    TRY(array_resize_zeroed(&cutter.is_on_rim, skin->point_count));
    TRY(array_resize_zeroed(&cutter.numbers, skin->point_count));
    TRY(join_points(&cutter, skin));
    TRY(array_resize_zeroed(&cutter.is_dropped, cutter.faces.count));
    TRY(list_sides(&cutter));
    drop_doubles(&cutter);
    TRY(sets_reset(&cutter.windings, 2 * cutter.faces.count));
    join_faces(&cutter);
    for (int face = 0; face < cutter.faces.count; face++) {
        Keyed keyed = {(uint64_t)sets_find(&cutter.windings, 2 * face) / 2, face};
        TRY(cutter.is_dropped.items[face] ? STATUS_OK : array_push(&faces, keyed));
    }
    TRY(sort_keyed(&faces));
    for (int first = 0, end = 0; first < faces.count; first = end) {
        end = keyed_run_end(&faces, first);
        TRY(array_push(pieces, (Piece){0}));
        TRY(make_piece(&cutter, &faces.items[first], end - first,
                       &pieces->items[pieces->count - 1]));
    }
    return STATUS_OK;
}
