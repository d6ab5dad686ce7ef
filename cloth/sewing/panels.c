#include "cloth/sewing/panels.h"

#include "contact/untangle/layers.h"

/* m: a panel is shifted by this at a time, so many times at most. */
static const double SHIFT = 0.005;
static const int MOST_SHIFTS = 30;

/* m: a panel of a higher layer ends this far outside a lower one that is within the second. */
static const double LAYER_SPACING = 0.02;
static const double LAYER_REACH = 0.3;
/* Lines times faces, for one panel. A finer mesh than a pattern's is sampled. */
static const double MOST_LAYER_TESTS = 4e6;

typedef struct Clearer {
    World *world;
    Detector *detector;
    Packed *packed;
    IntArray pieces; /* by node: its piece's first node */
    Vec3Array points;
    Vec3Array trial;
} Clearer;

static Status find_crossings(Clearer *clearer, const Vec3 *points)
{
    Detector *detector = clearer->detector;
    return exemptions_find(&detector->tangles.exemptions, &detector->search, points, FIND_DEEP,
                           NULL);
}

/* By the last search. */
static bool piece_crosses(Clearer *clearer, int piece)
{
    const Exemptions *found = &clearer->detector->tangles.exemptions;
    for (int node = piece; found->pairs.count > 0 && node < clearer->pieces.count; node++) {
        if (found->marked.items[node] && clearer->pieces.items[node] == piece) {
            return true;
        }
    }
    return false;
}

static Vec3 way_out(Clearer *clearer, int piece)
{
    const Packed *packed = clearer->packed;
    const Vec3 *points = clearer->points.items;
    Vec3 normal = {0};
    Vec3 moments[2] = {0}; /* about the piece's first node: of the piece, and of its whole cloth */
    double areas[2] = {0};
    for (int index = 0; index < packed->faces.count; index++) {
        const PackedFace *face = &packed->faces.items[index];
        Vec3 cross =
            triangle_cross(points[face->nodes[0]], points[face->nodes[1]], points[face->nodes[2]]);
        bool within[2] = {clearer->pieces.items[face->nodes[0]] == piece,
                          face->cloth == packed->node_objects.items[piece]};
        normal = vec3_add_scaled(normal, cross, within[0]);
        for (int whole = 0; whole < 2; whole++) {
            double area = within[whole] ? vec3_length(cross) : 0;
            moments[whole] = vec3_add_scaled(moments[whole],
                                             vec3_sub(points[face->nodes[0]], points[piece]), area);
            areas[whole] += area;
        }
    }
    Vec3 outward = vec3_sub(vec3_scale(moments[0], areas[1]), vec3_scale(moments[1], areas[0]));
    return vec3_scale(vec3_unit(normal), vec3_dot(normal, outward) < 0 ? -1 : 1);
}

static void shift_piece(Clearer *clearer, int piece, Vec3 shift, Vec3 *points)
{
    for (int node = piece; node < clearer->pieces.count; node++) {
        if (clearer->pieces.items[node] == piece) {
            points[node] = vec3_add(points[node], shift);
        }
    }
}

/* It must be clear at two shifts running, so that it does not end just touching. */
static Status clear_piece(Clearer *clearer, int piece)
{
    Vec3 shift = vec3_scale(way_out(clearer, piece), SHIFT);
    TRY(array_copy(&clearer->trial, &clearer->points));
    int clear_shifts = 0;
    for (int shifts = 0; shifts < MOST_SHIFTS && clear_shifts < 2; shifts++) {
        shift_piece(clearer, piece, shift, clearer->trial.items);
        TRY(find_crossings(clearer, clearer->trial.items));
        clear_shifts = piece_crosses(clearer, piece) ? 0 : clear_shifts + 1;
    }
    if (clear_shifts == 2) {
        TRY(array_copy(&clearer->points, &clearer->trial));
    }
    return find_crossings(clearer, clearer->points.items);
}

/* m: how far along a line from `start` the faces lie that are of `piece`, or with -1 there, of any
 * layer under `cloth`. It looks from a little behind, and gives what is farthest. */
static double farthest_hit(Clearer *clearer, int cloth, int piece, Vec3 start, Vec3 way)
{
    const Packed *packed = clearer->packed;
    Vec3 line[2] = {vec3_add_scaled(start, way, -LAYER_SPACING),
                    vec3_add_scaled(start, way, LAYER_REACH)};
    double farthest = -LAYER_SPACING;
    for (const PackedFace *face = packed->faces.items;
         face < packed->faces.items + packed->faces.count; face++) {
        bool counts = piece < 0 ? layer_order(&clearer->detector->surfaces, cloth, face->cloth) > 0
                                : clearer->pieces.items[face->nodes[0]] == piece;
        const Vec3 *points = clearer->points.items;
        Vec3 corners[3] = {points[face->nodes[0]], points[face->nodes[1]], points[face->nodes[2]]};
        Vec3 place;
        if (counts && segment_pierces(line, corners, &place)) {
            farthest = larger(farthest, vec3_dot(way, vec3_sub(place, start)));
        }
    }
    return farthest;
}

/* Shifts a piece past the lower layers that lie on it or outside it. */
static void layer_piece(Clearer *clearer, int piece)
{
    const int *objects = clearer->packed->node_objects.items;
    Vec3 *points = clearer->points.items;
    Vec3 way = way_out(clearer, piece);
    int count = clearer->packed->positions.count;
    int stride = 1 + (int)((double)count * clearer->packed->faces.count / MOST_LAYER_TESTS);
    double depth = -LAYER_SPACING;
    for (int node = 0; node < count; node += stride) {
        if (clearer->pieces.items[node] == piece) {
            depth = larger(depth, farthest_hit(clearer, objects[piece], -1, points[node], way));
        } else if (layer_order(&clearer->detector->surfaces, objects[piece], objects[node]) > 0) {
            depth = larger(depth, farthest_hit(clearer, objects[piece], piece, points[node],
                                               vec3_scale(way, -1)));
        }
    }
    shift_piece(clearer, piece, vec3_scale(way, depth + LAYER_SPACING), points);
}

static bool is_panel(const Clearer *clearer, int node)
{
    ObjectId id = packed_object_of(clearer->packed, node)->id;
    return clearer->pieces.items[node] == node && id.kind == OBJECT_CLOTH &&
           cloth_is_garment(&clearer->world->model->cloths.items[id.index]);
}

/* From the inside out: by how many cloths each has under it. */
static void layer_pieces(Clearer *clearer)
{
    const Surfaces *surfaces = &clearer->detector->surfaces;
    for (int rank = 1; rank < surfaces->soft_count; rank++) {
        for (int piece = 0; piece < clearer->pieces.count; piece++) {
            int under = 0;
            for (int other = 0; is_panel(clearer, piece) && other < surfaces->soft_count; other++) {
                under +=
                    layer_order(surfaces, clearer->packed->node_objects.items[piece], other) > 0;
            }
            if (under == rank) {
                layer_piece(clearer, piece);
            }
        }
    }
}

/* Later pieces give way first, so that an outer garment ends outside an inner one. */
static Status clear_pieces(Clearer *clearer, State *state)
{
    Packed *packed = clearer->packed;
    TRY(world_set_surfaces(clearer->world, state));
    TRY(world_points(clearer->world, state, &clearer->points));
    TRY(world_pack(clearer->world, state));
    TRY(packed_find_pieces(packed, &clearer->pieces));
    layer_pieces(clearer);
    TRY(find_crossings(clearer, clearer->points.items));
    for (int piece = clearer->pieces.count - 1; piece >= 0; piece--) {
        if (is_panel(clearer, piece) && piece_crosses(clearer, piece)) {
            TRY(clear_piece(clearer, piece));
        }
    }
    layer_pieces(clearer); /* an inner piece may have been cleared past an outer one */
    for (int node = 0; node < packed->positions.count; node++) {
        packed->positions.items[node] = clearer->points.items[node];
    }
    world_unpack(clearer->world, state);
    return STATUS_OK;
}

Status panels_move_clear(World *world, State *state)
{
    const Model *model = world->model;
    bool any = false;
    for (int cloth = 0; cloth < model->cloths.count; cloth++) {
        any |= cloth_is_garment(&model->cloths.items[cloth]);
    }
    Clearer clearer = {
        .world = world, .detector = &world->collisions.detector, .packed = &world->packed};
    Status status = any ? clear_pieces(&clearer, state) : STATUS_OK;
    array_free(&clearer.pieces, &clearer.points, &clearer.trial);
    return status;
}
