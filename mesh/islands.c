#include "mesh/islands.h"

#include "base/disjoint_sets.h"
#include "mesh/adjacency.h"

Status mesh_find_islands(const Mesh *mesh, IntArray *islands, int *count)
{
    SCRATCH IntArray sets = {0};
    SCRATCH IntArray numbers = {0};
    TRY(arena_number_slots(&mesh->nodes, &numbers));
    TRY(sets_reset(&sets, mesh->nodes.count));
    TRY(array_resize(islands, mesh->nodes.count));
    FOR_EACH_FACE (mesh, handle) {
        const VertHandle *verts = mesh_face(mesh, handle)->verts;
        for (int corner = 1; corner < 3; corner++) {
            sets_join(&sets, numbers.items[mesh_node_of(mesh, verts[0]).index],
                      numbers.items[mesh_node_of(mesh, verts[corner]).index]);
        }
    }
    *count = 0;
    for (int node = 0; node < islands->count; node++) {
        int first = sets_find(&sets, node);
        islands->items[node] = first == node ? (*count)++ : islands->items[first];
    }
    return STATUS_OK;
}
