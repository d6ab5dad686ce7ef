#include <string.h>

#include "mesh/operations/edit.h"
#include "mesh/operations/inversion.h"
#include "mesh/operations/operations.h"

static NodeHandle end_of(const Mesh *mesh, EdgeHandle thread, int end)
{
    return mesh_node_of(mesh, mesh_edge(mesh, thread)->verts[end]);
}

/* Whether two Edges from the thread's ends to the Node `far` are the two sides of a seam. */
static bool become_twins(const Mesh *mesh, const EdgeHandle edges[2], NodeHandle far)
{
    int leaving = 0;
    for (int i = 0; i < 2; i++) {
        const Edge *edge = mesh_edge(mesh, edges[i]);
        if (!edge_is_open_seam(edge)) {
            return false;
        }
        leaving += mesh_node_of(mesh, edge->verts[0]).index == far.index;
    }
    return leaving == 1;
}

bool mesh_weld_doubles(const Mesh *mesh, EdgeHandle thread, EdgeHandle doubled[2])
{
    FOR_EACH_SPOKE (mesh, end_of(mesh, thread, 0), spoke) {
        NodeHandle far = mesh_node_of(mesh, spoke.far);
        if (edge_is_thread(mesh_edge(mesh, spoke.edge))) {
            continue;
        }
        doubled[0] = spoke.edge;
        doubled[1] = mesh_edge_between(mesh, end_of(mesh, thread, 1), far);
        if (HANDLE_IS_SET(doubled[1]) && !edge_is_thread(mesh_edge(mesh, doubled[1])) &&
            !become_twins(mesh, doubled, far)) {
            return true;
        }
    }
    return false;
}

/* Whether two Faces, one at each end, have the same other corners. */
static bool doubles_a_face(const Mesh *mesh, EdgeHandle thread)
{
    FOR_EACH_FACE_SPOKE (mesh, end_of(mesh, thread, 0), spoke) {
        Wing wings[2];
        EdgeHandle rim =
            mesh_edge_between(mesh, mesh_node_of(mesh, spoke.far),
                              mesh_node_of(mesh, mesh_vert_opposite(mesh, spoke.face, spoke.edge)));
        for (int i = mesh_wings(mesh, rim, wings) - 1; i >= 0; i--) {
            if (mesh_node_of(mesh, wings[i].tip).index == end_of(mesh, thread, 1).index) {
                return true;
            }
        }
    }
    return false;
}

static bool can_go_to(const Mesh *mesh, NodeHandle handle, Vec3 position)
{
    const Node *node = mesh_node(mesh, handle);
    int faces = 0;
    FOR_EACH_FACE_SPOKE (mesh, handle, spoke) {
        if (!stays_upright(mesh, spoke, (Twofold){mesh_rest_of(mesh, spoke.vert), position})) {
            return false;
        }
        faces++;
    }
    return faces > 0 && (node->pin == NO_PIN || vec3_distance(node->position, position) == 0);
}

bool mesh_can_weld(const Mesh *mesh, EdgeHandle thread, NodeHandle gone, Vec3 position)
{
    if (!mesh_has_edge(mesh, thread) || !edge_is_thread(mesh_edge(mesh, thread)) ||
        !mesh_has_node(mesh, gone) || mesh_node(mesh, gone)->pin != NO_PIN) {
        return false;
    }
    EdgeHandle doubled[2];
    return !mesh_weld_doubles(mesh, thread, doubled) && !doubles_a_face(mesh, thread) &&
           can_go_to(mesh, end_of(mesh, thread, 0), position) &&
           can_go_to(mesh, end_of(mesh, thread, 1), position);
}

static double area_around(const Mesh *mesh, NodeHandle node)
{
    double area = 0;
    FOR_EACH_FACE_SPOKE (mesh, node, spoke) {
        area += mesh_rest_area(mesh, spoke.face);
    }
    return area;
}

static bool is_fixed_for_good(const Node *node)
{
    return (node->flags & NODE_FIXED) && !(node->flags & NODE_TACKED);
}

static void merge_states(Edit *edit, NodeHandle gone, NodeHandle kept, Vec3 position)
{
    const Node *old = mesh_node(edit->mesh, gone);
    Node node = *mesh_node(edit->mesh, kept);
    double area = area_around(edit->mesh, gone);
    double share = area / (area + area_around(edit->mesh, kept));
    for (int kind = 0; kind < VELOCITY_KINDS && node.pin == NO_PIN; kind++) {
        node.velocities[kind] = vec3_lerp(node.velocities[kind], old->velocities[kind], share);
    }
    node.position = position;
    node.flags = is_fixed_for_good(old) || is_fixed_for_good(&node) ? NODE_FIXED : 0;
    node.flags |= (old->flags | mesh_node(edit->mesh, kept)->flags) & (NODE_TORN | NODE_TIP);
    if (memcmp((const char *)&node, (const char *)mesh_node(edit->mesh, kept), sizeof node) != 0) {
        *edit_node(edit, kept) = node;
    }
}

/* Where both Nodes have an Edge to a third: a thread gives way, and a seam's sides become twins. */
static void merge_spokes(Edit *edit, NodeHandle gone, NodeHandle kept)
{
    const Mesh *mesh = edit->mesh;
    FOR_EACH_SPOKE (mesh, gone, spoke) {
        EdgeHandle other = mesh_edge_between(mesh, kept, mesh_node_of(mesh, spoke.far));
        if (!HANDLE_IS_SET(other)) {
            continue;
        }
        if (edge_is_thread(mesh_edge(mesh, spoke.edge))) {
            edit_remove_edge(edit, spoke.edge); /* the loop already holds the next one */
        } else if (edge_is_thread(mesh_edge(mesh, other))) {
            edit_remove_edge(edit, other);
        } else {
            edit_join_twins(edit, spoke.edge, other);
        }
    }
}

/* They go last, since a pin's target is read through a Node's first Vert. */
static void hand_over_verts(Edit *edit, NodeHandle gone, NodeHandle kept)
{
    const Mesh *mesh = edit->mesh;
    VertHandle last = {0};
    FOR_EACH_VERT_OF_NODE (mesh, kept, vert) {
        last = vert;
    }
    edit_vert(edit, last)->next_vert = mesh_node(mesh, gone)->first_vert;
    FOR_EACH_VERT_OF_NODE (mesh, gone, vert) {
        edit_vert(edit, vert)->node = kept;
    }
    mesh_node(mesh, gone)->first_vert = (VertHandle){0};
}

Status mesh_weld(Mesh *mesh, EdgeHandle thread, NodeHandle gone, Vec3 position, MeshDiff *diff)
{
    Edit edit = {mesh, diff, STATUS_OK};
    NodeHandle kept = end_of(mesh, thread, end_of(mesh, thread, 0).index == gone.index);
    edit_remove_edge(&edit, thread);
    merge_states(&edit, gone, kept, position);
    merge_spokes(&edit, gone, kept);
    hand_over_verts(&edit, gone, kept);
    edit_remove_node(&edit, gone);
    return edit.status;
}

Status mesh_add_thread(Mesh *mesh, NodeHandle a, NodeHandle b, MeshDiff *diff)
{
    Edit edit;
    TRY(edit_begin(&edit, mesh, diff, (EditRoom){.edges = 1}));
    edit_add_edge(&edit, mesh_node(mesh, a)->first_vert, mesh_node(mesh, b)->first_vert, 0);
    return edit.status;
}
