#include "remesh/flat_fan.h"

/* Radians of cloth round a Node of the outline that make it a notch. */
static const double NOTCH_SPAN = 4;

bool flat_fan_of(const Mesh *mesh, NodeHandle node, FaceHandle face, FlatFan *flat)
{
    if (!wedge_of_fan(mesh, node, face, &flat->fan)) {
        return false;
    }
    flat->angles[0] = 0;
    for (int i = 0; i < flat->fan.count; i++) {
        Vec3 sides[2];
        rest_sides_of(mesh, flat->fan.spokes[i], sides);
        flat->angles[i + 1] = flat->angles[i] + angle_between(sides[0], sides[1]);
    }
    return true;
}

bool flat_fan_from(const Mesh *mesh, NodeHandle node, NodeHandle far, FlatFan *flat)
{
    FOR_EACH_FACE_SPOKE (mesh, node, spoke) {
        if (HANDLES_EQUAL(mesh_node_of(mesh, spoke.far), far)) {
            return flat_fan_of(mesh, node, spoke.face, flat);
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
    FlatFan flat;
    FaceHandle face = first_face_of(mesh, node);
    return HANDLE_IS_SET(face) && flat_fan_of(mesh, node, face, &flat) && !flat.fan.closed &&
           flat_fan_span(&flat) > NOTCH_SPAN;
}
