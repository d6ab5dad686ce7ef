#include "scene/export/carrier.h"

/* Turns `offset` as the triangle `from` turns to become `to`. */
static Vec3 turn_with_face(Vec3 offset, const Vec3 *from, const Vec3 *to)
{
    Vec3 axes[2][3];
    for (int i = 0; i < 2; i++) {
        const Vec3 *corners = i == 0 ? from : to;
        axes[i][0] = vec3_unit(vec3_sub(corners[1], corners[0]));
        axes[i][2] = triangle_normal(corners[0], corners[1], corners[2]);
        axes[i][1] = vec3_cross(axes[i][2], axes[i][0]);
    }
    double along[3];
    for (int k = 0; k < 3; k++) {
        along[k] = vec3_dot(offset, axes[0][k]);
    }
    return weighted_point(axes[1], along);
}

Carrier carrier_of(const Model *model, const State *state, int cloth)
{
    const Reference *reference = model->cloths.items[cloth].reference;
    return (Carrier){reference, &state->meshes.items[cloth],
                     state->frame == model_first_frame(model) ||
                         reference_rest_kind(reference) == REST_SHAPE};
}

void carry_vertex(const Carrier *carrier, MeshPoint point, Vec3 *position, Vec3 *velocity)
{
    const Face *face = mesh_face(carrier->mesh, point.face);
    Vec3 start[3];
    Vec3 now[3];
    Vec3 velocities[3];
    for (int k = 0; k < 3; k++) {
        const Vert *vert = mesh_vert(carrier->mesh, face->verts[k]);
        const Node *node = mesh_node(carrier->mesh, vert->node);
        start[k] = reference_position(carrier->reference, vert->address);
        now[k] = node->position;
        velocities[k] = node->velocities[VELOCITY_NOW];
    }
    Vec3 offset = vec3_sub(*position, weighted_point(start, point.weights));
    *position = weighted_point(now, point.weights);
    if (carrier->keeps_offsets) {
        *position = vec3_add(*position, turn_with_face(offset, start, now));
    }
    *velocity = weighted_point(velocities, point.weights);
}
