/* A frame stores no contact forces. So pressure is what the body must bear to balance the cloth's
 * tension and weight where it touches: Laplace's law, on a mesh. */
#include "debugtool/page/fit.h"

#include "cloth/elements/shell.h"
#include "cloth/packing.h"
#include "model/collider_pose.h"
#include "model/objects/regions.h"

/* A Node touches within the cloth's thickness, plus this share of its edges: flat faces that lie on
 * a round body hold their corners off it. */
static const double STANDOFF_SHARE = 0.15;

typedef struct Load {
    Vec3 force;  /* N */
    double area; /* m^2 */
} Load;

typedef ARRAY(Load) LoadArray;

void fit_body_free(FitBody *body)
{
    surface_free(&body->surface);
    face_tree_free(&body->tree);
}

static Status add_collider(Surface *surface, const Model *model, const State *state, int index)
{
    const Collider *collider = &model->colliders.items[index];
    int first = surface->positions.count;
    int count = collider_point_count(collider);
    TRY(array_resize(&surface->positions, (int64_t)first + count));
    Vec3 *points = surface->positions.items + first;
    collider_pose(model, collider, state->frame / model->fps, NULL, points);
    for (int at = 0; at < state->held_points.count; at++) {
        const HeldPoint *held = &state->held_points.items[at];
        if (held->collider == index && held->point >= 0 && held->point < count) {
            points[held->point] = held->position;
        }
    }
    for (int face = 0; face < collider->surface.faces.count; face++) {
        const int *own = collider->surface.faces.items[face].corners;
        Triangle shifted = {{first + own[0], first + own[1], first + own[2]}};
        TRY(array_push(&surface->faces, shifted));
    }
    return STATUS_OK;
}

Status fit_body_pose(FitBody *body, const Model *model, const State *state)
{
    bool moves = state->held_points.count > 0;
    for (int index = 0; index < model->colliders.count; index++) {
        moves = moves || collider_moves(&model->colliders.items[index]);
    }
    if (!moves && body->surface.faces.count > 0) {
        return STATUS_OK;
    }
    body->surface.positions.count = body->surface.faces.count = 0;
    for (int index = 0; index < model->colliders.count; index++) {
        if (model->colliders.items[index].kind == COLLIDER_MESH) {
            TRY(add_collider(&body->surface, model, state, index));
        }
    }
    return body->surface.faces.count > 0 ? face_tree_build(&body->tree, &body->surface) : STATUS_OK;
}

/* The elastic part of gpu/kernels/cloth/stretch.h. */
static void add_tension(const Packed *packed, const Model *model, int face, Load *loads)
{
    float fields[MEMBRANE_FIELDS];
    double area = shell_measure(packed, model, face, &(ShellFabric){0}, fields).area;
    const float *slopes = fields + MEMBRANE_GRADIENTS;
    Vec2 gradients[3] = {vec2(-slopes[0] - slopes[2], -slopes[1] - slopes[3]),
                         vec2(slopes[0], slopes[1]), vec2(slopes[2], slopes[3])};
    const int *nodes = packed->faces.items[face].nodes;
    const Vec3 *positions = packed->positions.items;
    Vec3 warp = {0};
    Vec3 weft = {0};
    for (int corner = 1; corner < 3; corner++) {
        Vec3 side = vec3_sub(positions[nodes[corner]], positions[nodes[0]]);
        warp = vec3_add_scaled(warp, side, gradients[corner].x);
        weft = vec3_add_scaled(weft, side, gradients[corner].y);
    }
    Vec2 strain = vec2((vec3_length_squared(warp) - 1) / 2, (vec3_length_squared(weft) - 1) / 2);
    Vec2 stress = vec2(fields[MEMBRANE_WARP] * strain.x + fields[MEMBRANE_CROSS] * strain.y,
                       fields[MEMBRANE_CROSS] * strain.x + fields[MEMBRANE_WEFT] * strain.y);
    double shear = fields[MEMBRANE_SHEAR] * vec3_dot(warp, weft);
    for (int corner = 0; corner < 3; corner++) {
        Vec2 slope = gradients[corner];
        Load *load = &loads[nodes[corner]];
        load->force = vec3_add_scaled(load->force, warp, -stress.x * slope.x - shear * slope.y);
        load->force = vec3_add_scaled(load->force, weft, -stress.y * slope.y - shear * slope.x);
        load->area += area / 3;
    }
}

static NodeFit fit_of(const FitBody *body, Vec3 position, Load load, double thickness)
{
    SurfacePoint nearest;
    if (!face_tree_nearest(&body->tree, position, INFINITY, &nearest)) {
        return (NodeFit){NAN, NAN};
    }
    Vec3 inward = vec3_sub(nearest.position, position);
    NodeFit fit = {.distance = vec3_length(inward)};
    if (load.area > 0 && fit.distance < thickness + STANDOFF_SHARE * sqrt(load.area)) {
        fit.pressure = vec3_dot(load.force, vec3_unit(inward)) / load.area;
    }
    return fit;
}

Status fit_measure(const FitBody *body, const Model *model, const State *state, int cloth,
                   NodeFitArray *fits)
{
    SCOPED(packed_free) Packed packed = {0};
    SCRATCH LoadArray loads = {0};
    packed_begin(&packed, state->frame / model->fps);
    TRY(cloth_pack(model, state, cloth, &packed));
    packed_end(&packed);
    TRY(array_resize_zeroed(&loads, packed.positions.count));
    TRY(array_resize(fits, state->meshes.items[cloth].nodes.slots));
    for (int face = 0; face < packed.faces.count; face++) {
        add_tension(&packed, model, face, loads.items);
    }
    for (int node = 0; node < loads.count; node++) {
        Load load = loads.items[node];
        load.force = vec3_add_scaled(load.force, model->gravity, packed.masses.items[node]);
        /* A pin bears its own load. */
        fits->items[packed.cloths.items[cloth].numbering.node_slots.items[node]] =
            fit_of(body, packed.positions.items[node], packed.fixed.items[node] ? (Load){0} : load,
                   cloth_most_thickness(&model->cloths.items[cloth]));
    }
    return STATUS_OK;
}
