#include "mesh/compact.h"

#include <string.h>

/* By old slot: the new one. */
typedef struct Renumbering {
    IntArray nodes, verts, edges, faces;
} Renumbering;

#define RENUMBER(handle, slots)                                                                    \
    do {                                                                                           \
        if (HANDLE_IS_SET(handle)) {                                                               \
            (handle).index = (uint32_t)(slots).items[(handle).index];                              \
            (handle).generation = 1;                                                               \
        }                                                                                          \
    } while (0)

static void close_holes(Arena *arena, IntArray *new_slots)
{
    size_t bytes = arena->item_bytes;
    int count = 0;
    for (int slot = 0; slot < arena->slots; slot++) {
        if (arena->generations[slot] & 1) {
            memmove(arena->items + count * bytes, arena->items + slot * bytes, bytes);
            arena->generations[count] = 1;
            new_slots->items[slot] = count++;
        }
    }
    arena->slots = count;
    arena->free_slots.count = 0;
}

static void renumber(Mesh *mesh, const Renumbering *slots)
{
    FOR_EACH_NODE (mesh, handle) {
        RENUMBER(mesh_node(mesh, handle)->first_vert, slots->verts);
    }
    FOR_EACH_VERT (mesh, handle) {
        Vert *vert = mesh_vert(mesh, handle);
        RENUMBER(vert->node, slots->nodes);
        RENUMBER(vert->next_vert, slots->verts);
        RENUMBER(vert->first_edge, slots->edges);
    }
    FOR_EACH_EDGE (mesh, handle) {
        Edge *edge = mesh_edge(mesh, handle);
        for (int end = 0; end < 2; end++) {
            RENUMBER(edge->verts[end], slots->verts);
            RENUMBER(edge->next_edge[end], slots->edges);
            RENUMBER(edge->faces[end], slots->faces);
        }
        RENUMBER(edge->twin, slots->edges);
    }
    FOR_EACH_FACE (mesh, handle) {
        Face *face = mesh_face(mesh, handle);
        for (int corner = 0; corner < 3; corner++) {
            RENUMBER(face->verts[corner], slots->verts);
            RENUMBER(face->edges[corner], slots->edges);
        }
    }
}

static Status compact(Mesh *mesh, Renumbering *slots)
{
    TRY(array_resize(&slots->nodes, mesh->nodes.slots));
    TRY(array_resize(&slots->verts, mesh->verts.slots));
    TRY(array_resize(&slots->edges, mesh->edges.slots));
    TRY(array_resize(&slots->faces, mesh->faces.slots));
    int count = 0;
    FOR_EACH_EDGE (mesh, edge) {
        if (mesh_takes_creases(mesh)) {
            mesh->creases.items[count++] = mesh_crease(mesh, edge);
        }
    }
    close_holes(&mesh->nodes, &slots->nodes);
    close_holes(&mesh->verts, &slots->verts);
    close_holes(&mesh->edges, &slots->edges);
    close_holes(&mesh->faces, &slots->faces);
    renumber(mesh, slots);
    return STATUS_OK;
}

Status mesh_compact(Mesh *mesh)
{
    mesh_unseal(mesh);
    Renumbering slots = {0};
    Status status = compact(mesh, &slots);
    array_free(&slots.nodes, &slots.verts, &slots.edges, &slots.faces);
    return status;
}
