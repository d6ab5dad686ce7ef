/* From a snapshot's mesh, however broken, to plain arrays. */
#include "tests/mesh/io/snapshot_export.h"

#include "mesh/adjacency.h"

/* By slot: an element's index in the export. */
typedef struct Numbering {
    IntArray nodes;
    IntArray verts;
} Numbering;

/* False if a Vert or its Node does not exist. */
static bool find_nodes(const Mesh *mesh, const Numbering *numbers, const VertHandle *verts,
                       int count, int *nodes)
{
    for (int corner = 0; corner < count; corner++) {
        if (!mesh_has_vert(mesh, verts[corner]) ||
            !mesh_has_node(mesh, mesh_vert(mesh, verts[corner])->node)) {
            return false;
        }
        nodes[corner] = numbers->nodes.items[mesh_vert(mesh, verts[corner])->node.index];
    }
    return true;
}

static Status export_points(const Snapshot *snapshot, Numbering *numbers, Surface *surface)
{
    const Mesh *mesh = &snapshot->mesh;
    TRY(arena_number_slots(&mesh->nodes, &numbers->nodes));
    TRY(arena_number_slots(&mesh->verts, &numbers->verts));
    FOR_EACH_NODE (mesh, node) {
        TRY(array_push(&surface->positions, mesh_node(mesh, node)->position));
    }
    if (snapshot->has_uvs) {
        FOR_EACH_VERT (mesh, vert) {
            TRY(array_push(&surface->uvs, snapshot->uvs.items[vert.index]));
        }
    }
    return STATUS_OK;
}

static Status export_elements(const Snapshot *snapshot, Numbering *numbers, Surface *surface)
{
    const Mesh *mesh = &snapshot->mesh;
    TRY(export_points(snapshot, numbers, surface));
    FOR_EACH_FACE (mesh, face) {
        const VertHandle *verts = mesh_face(mesh, face)->verts;
        Triangle triangle;
        if (!find_nodes(mesh, numbers, verts, 3, triangle.corners)) {
            continue;
        }
        TRY(array_push(&surface->faces, triangle));
        for (int corner = 0; corner < 3; corner++) {
            triangle.corners[corner] = numbers->verts.items[verts[corner].index];
        }
        if (snapshot->has_uvs) {
            TRY(array_push(&surface->face_uvs, triangle));
        }
    }
    FOR_EACH_EDGE (mesh, handle) {
        const Edge *edge = mesh_edge(mesh, handle);
        Segment thread;
        if (edge_is_thread(edge) && find_nodes(mesh, numbers, edge->verts, 2, thread.ends)) {
            TRY(array_push(&surface->threads, thread));
        }
    }
    return STATUS_OK;
}

Status snapshot_export(const Snapshot *snapshot, Surface *surface)
{
    surface_free(surface);
    Numbering numbers = {0};
    Status status = export_elements(snapshot, &numbers, surface);
    array_free(&numbers.nodes);
    array_free(&numbers.verts);
    return status;
}
