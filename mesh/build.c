#include "mesh/build.h"

#include "mesh/operations/edit.h"

typedef struct Builder {
    const Surface *surface;
    Edit edit;
    IntArray degrees; /* by Vert slot: its Edges so far */
    Error *error;
} Builder;

static Status add_vert(Builder *builder, NodeHandle node, Address address, VertHandle *vert)
{
    Mesh *mesh = builder->edit.mesh;
    TRY(arena_reserve(&mesh->verts, 1));
    TRY(array_push(&builder->degrees, 0));
    *vert = edit_add_vert(&builder->edit, node, mesh_node(mesh, node)->position, address);
    return STATUS_OK;
}

static Status vert_at_corner(Builder *builder, int face, int corner, VertHandle *found)
{
    const Surface *surface = builder->surface;
    const Mesh *mesh = builder->edit.mesh;
    NodeHandle node = mesh_node_from(mesh, (uint32_t)surface->faces.items[face].corners[corner]);
    FOR_EACH_VERT_OF_NODE (mesh, node, vert) {
        const Address *address = &mesh_vert(mesh, vert)->address;
        int its_corner = (address->weights[1] > 0) + 2 * (address->weights[2] > 0);
        if (surface_uv_index(surface, address->face, its_corner) ==
            surface_uv_index(surface, face, corner)) {
            *found = vert;
            return STATUS_OK;
        }
    }
    Address address = {.face = face};
    address.weights[corner] = 1;
    return add_vert(builder, node, address, found);
}

/* Searches from the end with fewer Edges, or a fan of n faces would take n^2 steps. */
static EdgeHandle existing_edge(const Builder *builder, VertHandle a, VertHandle b)
{
    const Mesh *mesh = builder->edit.mesh;
    bool from_a = builder->degrees.items[a.index] <= builder->degrees.items[b.index];
    return from_a ? mesh_edge_between_verts(mesh, a, b) : mesh_edge_between_verts(mesh, b, a);
}

static Status refuse_edge(const Builder *builder, VertHandle a, VertHandle b)
{
    const Mesh *mesh = builder->edit.mesh;
    return FAIL(builder->error, STATUS_BAD_INPUT,
                "the faces between vertices %u and %u are more than two, or wind against each "
                "other",
                mesh_node_of(mesh, a).index + 1, mesh_node_of(mesh, b).index + 1);
}

/* Joins a new Edge to the one across its seam, if that is there yet. */
static Status find_twin(Builder *builder, EdgeHandle edge, VertHandle from, VertHandle to)
{
    const Mesh *mesh = builder->edit.mesh;
    FOR_EACH_VERT_OF_NODE (mesh, mesh_node_of(mesh, from), a) {
        FOR_EACH_VERT_OF_NODE (mesh, mesh_node_of(mesh, to), b) {
            bool itself = a.index == from.index && b.index == to.index;
            EdgeHandle twin = itself ? (EdgeHandle){0} : existing_edge(builder, a, b);
            if (!HANDLE_IS_SET(twin)) {
                continue;
            }
            const Edge *other = mesh_edge(mesh, twin);
            if (!edge_is_boundary(other) || other->verts[0].index != b.index) {
                return refuse_edge(builder, from, to);
            }
            edit_join_twins(&builder->edit, edge, twin);
        }
    }
    return STATUS_OK;
}

static Status edge_along_side(Builder *builder, VertHandle from, VertHandle to, EdgeHandle *edge)
{
    Mesh *mesh = builder->edit.mesh;
    *edge = existing_edge(builder, from, to);
    if (HANDLE_IS_SET(*edge)) {
        const Edge *found = mesh_edge(mesh, *edge);
        bool fits = edge_is_boundary(found) && found->verts[0].index == to.index;
        return fits ? STATUS_OK : refuse_edge(builder, from, to);
    }
    TRY(arena_reserve(&mesh->edges, 1));
    *edge = edit_add_edge(&builder->edit, from, to, 0);
    builder->degrees.items[from.index]++;
    builder->degrees.items[to.index]++;
    return find_twin(builder, *edge, from, to);
}

static Status add_face(Builder *builder, int index)
{
    const int *corners = builder->surface->faces.items[index].corners;
    Face face;
    for (int corner = 0; corner < 3; corner++) {
        if (corners[corner] == corners[next_corner(corner)]) {
            return FAIL(builder->error, STATUS_BAD_INPUT, "face %d uses vertex %d twice", index + 1,
                        corners[corner] + 1);
        }
        TRY(vert_at_corner(builder, index, corner, &face.verts[corner]));
    }
    for (int side = 0; side < 3; side++) {
        TRY(edge_along_side(builder, face.verts[side], face.verts[next_corner(side)],
                            &face.edges[side]));
    }
    edit_add_face(&builder->edit, face);
    return STATUS_OK;
}

static Status add_thread(Builder *builder, Segment thread)
{
    Mesh *mesh = builder->edit.mesh;
    if (thread.ends[0] == thread.ends[1]) {
        return STATUS_OK;
    }
    NodeHandle nodes[2];
    VertHandle verts[2];
    for (int end = 0; end < 2; end++) {
        nodes[end] = mesh_node_from(mesh, (uint32_t)thread.ends[end]);
        verts[end] = mesh_node(mesh, nodes[end])->first_vert;
        mesh_node(mesh, nodes[end])->flags |= NODE_FIXED;
        if (!HANDLE_IS_SET(verts[end])) {
            Address address = {-1 - thread.ends[end], {1, 0, 0}};
            TRY(add_vert(builder, nodes[end], address, &verts[end]));
        }
    }
    if (!HANDLE_IS_SET(mesh_edge_between(mesh, nodes[0], nodes[1]))) {
        TRY(arena_reserve(&mesh->edges, 1));
        edit_add_edge(&builder->edit, verts[0], verts[1], 0);
    }
    return STATUS_OK;
}

static int corner_at_node(const Mesh *mesh, FaceHandle face, NodeHandle node)
{
    const VertHandle *verts = mesh_face(mesh, face)->verts;
    return (mesh_node_of(mesh, verts[1]).index == node.index) +
           2 * (mesh_node_of(mesh, verts[2]).index == node.index);
}

static bool joins_several_fans(const Mesh *mesh, NodeHandle node)
{
    int faces = 0;
    FaceHandle first = {0};
    FOR_EACH_FACE_SPOKE (mesh, node, spoke) {
        if (faces++ == 0 || edge_is_boundary(mesh_edge(mesh, spoke.edge))) {
            first = spoke.face;
        }
    }
    FaceHandle face = first;
    while (HANDLE_IS_SET(face)) {
        faces--;
        face = mesh_face_across(mesh, face, previous_corner(corner_at_node(mesh, face, node)));
        if (HANDLES_EQUAL(face, first)) {
            break;
        }
    }
    return faces > 0;
}

static Status mark_features(Mesh *mesh, Error *error)
{
    FOR_EACH_EDGE (mesh, handle) {
        Edge *edge = mesh_edge(mesh, handle);
        if (!edge_is_thread(edge) && !HANDLE_IS_SET(edge->faces[1])) {
            edge->flags |= EDGE_KEPT;
        }
    }
    FOR_EACH_NODE (mesh, node) {
        if (!HANDLE_IS_SET(mesh_node(mesh, node)->first_vert)) {
            return FAIL(error, STATUS_BAD_INPUT, "vertex %u is in no face or thread",
                        node.index + 1);
        }
        if (joins_several_fans(mesh, node)) {
            mesh_node(mesh, node)->flags |= NODE_FIXED;
        }
    }
    return STATUS_OK;
}

static Status add_elements(Builder *builder)
{
    const Surface *surface = builder->surface;
    for (int position = 0; position < surface->positions.count; position++) {
        edit_add_node(&builder->edit, surface->positions.items[position], NO_PIN);
    }
    for (int face = 0; face < surface->faces.count; face++) {
        TRY(add_face(builder, face));
    }
    for (int thread = 0; thread < surface->threads.count; thread++) {
        TRY(add_thread(builder, surface->threads.items[thread]));
    }
    return mark_features(builder->edit.mesh, builder->error);
}

Status mesh_build(const Surface *surface, Mesh *mesh, Error *error)
{
    mesh_free(mesh);
    *mesh = mesh_make();
    Builder builder = {.surface = surface, .error = error};
    EditRoom room = {.nodes = surface->positions.count, .faces = surface->faces.count};
    TRY(edit_begin(&builder.edit, mesh, NULL, room));
    Status status = add_elements(&builder);
    array_free(&builder.degrees);
    return status;
}
