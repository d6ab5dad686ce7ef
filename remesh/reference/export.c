/* From a Mesh back to plain arrays. */
#include "remesh/reference/reference.h"

/* By slot: an element's index in the export. */
typedef struct Numbering {
    IntArray nodes;
    IntArray verts;
    IntArray vert_nodes; /* its Node's, so that Faces need not visit the far larger Verts */
} Numbering;

static Status export_points(const Reference *reference, const Mesh *mesh, Numbering *numbers,
                            Surface *surface)
{
    TRY(array_resize(&numbers->nodes, mesh->nodes.slots));
    TRY(array_reserve(&surface->positions, mesh->nodes.count));
    FOR_EACH_NODE (mesh, node) {
        numbers->nodes.items[node.index] = surface->positions.count;
        TRY(array_push(&surface->positions, mesh_node(mesh, node)->position));
    }
    bool has_uvs = reference_has_uvs(reference);
    TRY(array_resize(&numbers->vert_nodes, mesh->verts.slots));
    TRY(array_resize(&numbers->verts, has_uvs ? mesh->verts.slots : 0));
    TRY(array_reserve(&surface->uvs, has_uvs ? mesh->verts.count : 0));
    FOR_EACH_VERT (mesh, handle) {
        const Vert *vert = mesh_vert(mesh, handle);
        numbers->vert_nodes.items[handle.index] = numbers->nodes.items[vert->node.index];
        if (has_uvs) {
            numbers->verts.items[handle.index] = surface->uvs.count;
            TRY(array_push(&surface->uvs, reference_uv(reference, vert->address)));
        }
    }
    return STATUS_OK;
}

static Status export_faces(const Mesh *mesh, const Numbering *numbers, Surface *surface)
{
    bool has_uvs = numbers->verts.count > 0;
    TRY(array_resize(&surface->faces, mesh->faces.count));
    TRY(array_resize(&surface->face_uvs, has_uvs ? mesh->faces.count : 0));
    int index = 0;
    FOR_EACH_FACE (mesh, face) {
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vert = mesh_face(mesh, face)->verts[corner].index;
            surface->faces.items[index].corners[corner] = numbers->vert_nodes.items[vert];
            if (has_uvs) {
                surface->face_uvs.items[index].corners[corner] = numbers->verts.items[vert];
            }
        }
        index++;
    }
    return STATUS_OK;
}

static Status export_threads(const Mesh *mesh, const Numbering *numbers, Surface *surface)
{
    FOR_EACH_EDGE (mesh, handle) {
        const Edge *edge = mesh_edge(mesh, handle);
        if (edge_is_thread(edge)) {
            Segment thread = {{numbers->nodes.items[mesh_node_of(mesh, edge->verts[0]).index],
                               numbers->nodes.items[mesh_node_of(mesh, edge->verts[1]).index]}};
            TRY(array_push(&surface->threads, thread));
        }
    }
    return STATUS_OK;
}

static Status export_elements(const Reference *reference, const Mesh *mesh, Numbering *numbers,
                              Surface *surface)
{
    TRY(export_points(reference, mesh, numbers, surface));
    TRY(export_faces(mesh, numbers, surface));
    return export_threads(mesh, numbers, surface);
}

Status reference_export_mesh(const Reference *reference, const Mesh *mesh, Surface *surface)
{
    surface->positions.count = 0;
    surface->faces.count = 0;
    surface->uvs.count = 0;
    surface->face_uvs.count = 0;
    surface->threads.count = 0;
    Numbering numbers = {0};
    Status status = export_elements(reference, mesh, &numbers, surface);
    array_free(&numbers.nodes, &numbers.verts, &numbers.vert_nodes);
    return status;
}
