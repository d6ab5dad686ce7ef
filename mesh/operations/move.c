#include "mesh/operations/edit.h"
#include "mesh/operations/inversion.h"
#include "mesh/operations/operations.h"

bool mesh_can_move(const Mesh *mesh, NodeHandle node, const Placement *placement)
{
    if (!mesh_has_node(mesh, node) || (mesh_node(mesh, node)->flags & NODE_FIXED)) {
        return false;
    }
    VertHandle first = mesh_node(mesh, node)->first_vert;
    VertHandle second = mesh_vert(mesh, first)->next_vert;
    if (HANDLE_IS_SET(second) && HANDLE_IS_SET(mesh_vert(mesh, second)->next_vert)) {
        return false;
    }
    FOR_EACH_FACE_SPOKE (mesh, node, spoke) {
        Twofold moved = {placement->points[spoke.vert.index != first.index].rest,
                         placement->position};
        if (!stays_upright(mesh, spoke, moved)) {
            return false;
        }
    }
    return true;
}

static bool same_place(Vec3 a, Vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool is_at(const Vert *vert, const RestPoint *point)
{
    const double *has = vert->address.weights;
    const double *wanted = point->address.weights;
    return same_place(vert->rest, point->rest) && vert->address.face == point->address.face &&
           has[0] == wanted[0] && has[1] == wanted[1] && has[2] == wanted[2];
}

Status mesh_move(Mesh *mesh, NodeHandle node, const Placement *placement, MeshDiff *diff)
{
    Edit edit = {mesh, diff, STATUS_OK};
    const Node *old = mesh_node(mesh, node);
    if (!same_place(old->position, placement->position) || old->pin != placement->pin) {
        Node *moved = edit_node(&edit, node);
        moved->position = placement->position;
        moved->pin = placement->pin;
    }
    const RestPoint *point = placement->points;
    FOR_EACH_VERT_OF_NODE (mesh, node, handle) {
        if (!is_at(mesh_vert(mesh, handle), point)) {
            Vert *vert = edit_vert(&edit, handle);
            vert->rest = point->rest;
            vert_set_address(vert, point->address);
        }
        point++;
    }
    return edit.status;
}
