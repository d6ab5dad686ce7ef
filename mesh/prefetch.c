#include "mesh/prefetch.h"

#include "base/os/memory.h"
#include "mesh/adjacency.h"

enum {
    RINGS_AT_ONCE = 64,
    MOST_SPOKES = 8, /* few Verts have more */
};

/* An unset handle has slot 0, which does no harm. An element need not start on a cache line. */
static inline void prefetch_slot(const Arena *arena, uint32_t slot, size_t bytes)
{
    memory_prefetch(arena->items + slot * bytes, bytes + CACHE_LINE_BYTES / 2);
}

/* Each list of Edges is a chain, so they are all followed in step. */
static void prefetch_some_rings(const Mesh *mesh, const NodeHandle *nodes, int count)
{
    VertHandle verts[RINGS_AT_ONCE];
    EdgeHandle edges[RINGS_AT_ONCE];
    int left = 0;
    for (int index = 0; index < count; index++) {
        if (mesh_has_node(mesh, nodes[index])) {
            verts[left] = mesh_node(mesh, nodes[index])->first_vert;
            edges[left] = mesh_vert(mesh, verts[left])->first_edge;
            left += HANDLE_IS_SET(edges[left]);
        }
    }
    for (int spoke = 0; spoke < MOST_SPOKES; spoke++) {
        int kept = 0;
        for (int index = 0; index < left; index++) {
            const Edge *edge = mesh_edge(mesh, edges[index]);
            int own = edge_end_of(edge, verts[index]);
            prefetch_slot(&mesh->verts, edge->verts[!own].index, sizeof(Vert));
            prefetch_slot(&mesh->faces, edge->faces[own].index, sizeof(Face));
            verts[kept] = verts[index];
            edges[kept] = edge->next_edge[own];
            prefetch_slot(&mesh->edges, edges[kept].index, sizeof(Edge));
            kept += HANDLE_IS_SET(edges[kept]);
        }
        left = kept;
    }
}

void mesh_prefetch_rings(const Mesh *mesh, const NodeHandle *nodes, int count)
{
    for (int first = 0; first < count; first += RINGS_AT_ONCE) {
        prefetch_some_rings(mesh, nodes + first, int_min(count - first, RINGS_AT_ONCE));
    }
}
