#include "remesh/flat_fan.h"

/* Radians of cloth round a Node of the outline that make it a notch. */
static const double NOTCH_SPAN = 4;

bool dial_of(const Mesh *mesh, NodeHandle node, FaceHandle face, Dial *dial)
{
    if (!wedge_of_fan(mesh, node, face, &dial->fan)) {
        return false;
    }
    dial->angles[0] = 0;
    for (int i = 0; i < dial->fan.count; i++) {
        Vec3 sides[2];
        rest_sides_of(mesh, dial->fan.spokes[i], sides);
        dial->angles[i + 1] = dial->angles[i] + angle_between(sides[0], sides[1]);
    }
    return true;
}

bool dial_from(const Mesh *mesh, NodeHandle node, NodeHandle far, Dial *dial)
{
    FOR_EACH_FACE_SPOKE (mesh, node, spoke) {
        if (HANDLES_EQUAL(mesh_node_of(mesh, spoke.far), far)) {
            return dial_of(mesh, node, spoke.face, dial);
        }
    }
    return false;
}

bool node_is_notch(const Mesh *mesh, NodeHandle node)
{
    uint32_t flags = mesh_node(mesh, node)->flags;
    if ((flags & NODE_TIP) || !(flags & NODE_FIXED) || (flags & NODE_TORN)) {
        return flags & NODE_TIP;
    }
    Dial dial;
    FaceHandle face = first_face_of(mesh, node);
    return HANDLE_IS_SET(face) && dial_of(mesh, node, face, &dial) && !dial.fan.closed &&
           dial_span(&dial) > NOTCH_SPAN;
}
