#include "mesh/islands.h"

#include "base/disjoint_sets.h"
#include "mesh/adjacency.h"

/* A hook is no piece of cloth, and goes with the first that hangs from it. */
static Status tie_hooks(const Mesh *mesh, const IntArray *numbers, IntArray *sets)
{
    SCRATCH ByteArray is_tied = {0};
    TRY(array_resize_zeroed(&is_tied, sets->count));
    FOR_EACH_EDGE (mesh, handle) {
        const VertHandle *ends = mesh_edge(mesh, handle)->verts;
        for (int end = 0; end < 2; end++) {
            int node = numbers->items[mesh_node_of(mesh, ends[end]).index];
            if (address_is_hook(mesh_vert(mesh, ends[end])->address) && !is_tied.items[node]) {
                is_tied.items[node] = true;
                sets_join(sets, node, numbers->items[mesh_node_of(mesh, ends[!end]).index]);
            }
        }
    }
    return STATUS_OK;
}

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
    TRY(tie_hooks(mesh, &numbers, &sets));
    *count = 0;
    for (int node = 0; node < islands->count; node++) {
        int first = sets_find(&sets, node);
        islands->items[node] = first == node ? (*count)++ : islands->items[first];
    }
    return STATUS_OK;
}
