#include "cloth/assembly/forms.h"

#include "spatial/nearest.h"

enum {
    VOTERS = 100 /* of the cloth's nodes, on which side of a form is out */
};

void forms_free(Forms *forms)
{
    for (Form *form = forms->list.items; form < forms->list.items + forms->list.count; form++) {
        array_free(&form->normals, &form->parts);
        piece_free(&form->piece);
        box_tree_free(&form->tree);
    }
    array_free(&forms->list, &forms->bones);
}

static double face_distance(const void *piece, int face, Vec3 point)
{
    Vec3 corners[3];
    double weights[3];
    piece_corners(piece, face, corners);
    return nearest_on_triangle(point, corners, weights);
}

/* Sets `has_side` unless the point is beyond the rim, or too far from an open piece to be behind
 * it.
 */
static Skin form_nearest(const Form *form, Vec3 point, bool *has_side)
{
    const Piece *piece = &form->piece;
    const Vec3 *normals = form->normals.items;
    *has_side = true;
    if (piece->skin.faces.count == 0) {
        double height = vec3_dot(normals[0], vec3_sub(point, piece->points.items[0]));
        return (Skin){normals[0], height, TRUNK};
    }
    int face = box_tree_nearest(&form->tree, point, INFINITY, face_distance, piece);
    if (face < 0) {
        return (Skin){.distance = INFINITY};
    }
    const int *own = piece->skin.faces.items[face].corners;
    Vec3 corners[3];
    double weights[3];
    piece_corners(piece, face, corners);
    double distance = sqrt(nearest_on_triangle(point, corners, weights));
    int on_rim = 0;
    int bearing = 0;
    for (int corner = 0; corner < 3; corner++) {
        bearing += weights[corner] > 1e-9;
        on_rim += weights[corner] > 1e-9 && piece->is_on_rim.items[own[corner]];
    }
    *has_side = (bearing == 3 || on_rim < bearing) && distance < bounds_size(form->bounds);
    Vec3 away = vec3_sub(point, weighted_point(corners, weights));
    Vec3 outward =
        weighted_point((Vec3[3]){normals[own[0]], normals[own[1]], normals[own[2]]}, weights);
    double side = *has_side ? copysign(1, vec3_dot(away, outward)) : 1;
    return (Skin){vec3_unit(vec3_add_scaled(vec3_scale(away, side), outward, 1e-9)),
                  side * distance, form->parts.items[own[0]]};
}

Skin forms_nearest(const Forms *forms, Vec3 point)
{
    Skin nearest = {.distance = INFINITY};
    for (const Form *form = forms->list.items; form < forms->list.items + forms->list.count;
         form++) {
        bool has_side = false;
        if (form->piece.skin.faces.count == 0 ||
            bounds_separation(form->bounds, bounds_at(point)) <
                larger(nearest.distance, bounds_size(form->bounds))) {
            Skin skin = form_nearest(form, point, &has_side);
            nearest = skin.distance < nearest.distance ? skin : nearest;
        }
    }
    return nearest;
}

/* Normals are weighted by angle, so that they tell inside from out (Bærentzen and Aanæs 2005). */
static Status index_faces(Form *form)
{
    SCRATCH BoundsArray boxes = {0};
    TRY(array_resize_zeroed(&form->normals, form->piece.skin.point_count));
    for (int face = 0; face < form->piece.skin.faces.count; face++) {
        Vec3 at[3];
        piece_corners(&form->piece, face, at);
        TRY(array_push(&boxes, bounds_of(at, 3)));
        Vec3 cross = triangle_cross(at[0], at[1], at[2]);
        for (int k = 0; k < 3; k++) {
            double angle = atan2(vec3_length(cross), vec3_dot(vec3_sub(at[(k + 1) % 3], at[k]),
                                                              vec3_sub(at[(k + 2) % 3], at[k])));
            Vec3 *normal = &form->normals.items[form->piece.skin.faces.items[face].corners[k]];
            *normal = vec3_add_scaled(*normal, vec3_unit(cross), angle);
        }
    }
    return box_tree_build(&form->tree, &boxes);
}

static void face_cloth(Form *form, const Vec3Array *cloth)
{
    int inside = 0;
    int outside = 0;
    for (int node = 0; node < cloth->count; node += 1 + cloth->count / VOTERS) {
        bool has_side = false;
        bool is_inside = form_nearest(form, cloth->items[node], &has_side).distance < 0;
        inside += is_inside;
        outside += has_side && !is_inside;
    }
    bool turns = inside > outside && (form->piece.is_open || outside == 0);
    for (Vec3 *normal = form->normals.items; normal < form->normals.items + form->normals.count;
         normal++) {
        *normal = vec3_scale(vec3_unit(*normal), turns ? -1 : 1);
    }
}

typedef struct NewForm {
    Forms *forms;
    Form *form;
    bool has_limbs;
} NewForm;

static Status index_new_form(void *context)
{
    return index_faces(((const NewForm *)context)->form);
}

static Status find_parts(void *context)
{
    const NewForm *own = context;
    const Piece *piece = &own->form->piece;
    TRY(array_resize_zeroed(&own->form->parts, piece->points.count));
    return own->has_limbs ? limbs_find(&piece->skin, piece->points.items, &own->forms->bones,
                                       &own->form->parts)
                          : STATUS_OK;
}

/* Only the largest piece has limbs. The others are eyes, hair and the like. */
static Status add_pieces(Forms *forms, PieceArray *pieces, const Vec3Array *cloth, Pool *pool)
{
    int largest = 0;
    for (int index = 0; index < pieces->count; index++) {
        largest = pieces->items[index].area > pieces->items[largest].area ? index : largest;
    }
    for (int index = 0; index < pieces->count; index++) {
        TRY(array_push(&forms->list, (Form){.piece = pieces->items[index]}));
        pieces->items[index] = (Piece){0};
        Form *form = &forms->list.items[forms->list.count - 1];
        const Vec3Array *points = &form->piece.points;
        form->bounds = bounds_of(points->items, points->count);
        TRY(pool_overlap(pool, index_new_form, find_parts,
                         &(NewForm){forms, form, index == largest}));
        face_cloth(form, cloth);
    }
    return STATUS_OK;
}

static void pieces_free(PieceArray *pieces)
{
    for (int index = 0; index < pieces->count; index++) {
        piece_free(&pieces->items[index]);
    }
    array_free(pieces);
}

static Status add_object(Forms *forms, const ContactObject *object, const Vec3 *points,
                         const Vec3Array *cloth, Pool *pool)
{
    if (object->is_plane) {
        TRY(array_push(&forms->list, (Form){0}));
        Form *form = &forms->list.items[forms->list.count - 1];
        TRY(array_push(&form->piece.points, points[0]));
        return array_push(&form->normals, triangle_normal(points[0], points[1], points[2]));
    }
    SCOPED(pieces_free) PieceArray pieces = {0};
    TRY(pieces_cut(&object->tessellation, points, &pieces));
    return add_pieces(forms, &pieces, cloth, pool);
}

Status forms_build(Forms *forms, const Surfaces *surfaces, const Vec3 *points,
                   const Vec3Array *cloth, Pool *pool)
{
    forms->up = vec3_unit(vec3_scale(surfaces->gravity, -1));
    for (int index = 0; index < surfaces->objects.count; index++) {
        const ContactObject *object = &surfaces->objects.items[index];
        if (!object->is_sheet && (object->is_plane || object->tessellation.faces.count > 0)) {
            TRY(add_object(forms, object, points + object->first_point, cloth, pool));
        }
    }
    return STATUS_OK;
}

bool forms_is_hanging(const Forms *forms, int limb)
{
    const Vec3 *bone = forms->bones.items[limb - 1].points;
    return vec3_dot(forms->up, vec3_unit(vec3_sub(bone[BONE_POINTS - 1], bone[0]))) < ALIKE;
}

bool forms_is_arm(const Forms *forms, int limb)
{
    const Bone *bone = &forms->bones.items[limb - 1];
    return forms_is_hanging(forms, limb) &&
           vec3_dot(forms->up, vec3_sub(bone->points[0], bone->middle)) > 0;
}

bool forms_faces_trunk(const Forms *forms, Skin skin, Vec3 place)
{
    Vec3 inward = vec3_across(vec3_sub(forms->bones.items[skin.part - 1].middle, place), forms->up);
    return vec3_dot(skin.normal, vec3_sub(vec3_unit(inward), forms->up)) > 0;
}
