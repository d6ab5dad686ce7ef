/* Marks the input's seams, once; their halves inherit the mark. */
#include "mesh/surface/stitches.h"
#include "remesh/reference/reference.h"

static void mark_side(Reference *reference, Mesh *input, int side)
{
    const Face *face = mesh_face(input, mesh_face_from(input, (uint32_t)(side / 3)));
    reference->faces.items[side / 3].sewn |= (uint8_t)(1 << side % 3);
    mesh_edge(input, face->edges[side % 3])->flags |= EDGE_SEWN;
}

static bool is_inside_seam(const Mesh *input, NodeHandle node)
{
    int threads = 0;
    int sewn = 0;
    FOR_EACH_SPOKE (input, node, spoke) {
        if (edge_is_hanger(input, mesh_edge(input, spoke.edge))) {
            return false;
        }
        threads += edge_is_thread(mesh_edge(input, spoke.edge));
        sewn += edge_is_open_seam(mesh_edge(input, spoke.edge));
    }
    return threads == 1 && sewn == 2;
}

Status reference_mark_seams(Reference *reference, Mesh *input)
{
    SCOPED(stitches_free) Stitches stitches = {0};
    TRY(surface_find_stitches(&reference->surface, &stitches));
    for (int index = 0; index < stitches.list.count; index++) {
        const Stitch *stitch = &stitches.list.items[index];
        if (stitch->count == 1) {
            mark_side(reference, input, stitch->side);
            mark_side(reference, input, stitch->other_side);
        }
    }
    FOR_EACH_NODE (input, node) {
        if (reference->surface.threads.count > 0 && is_inside_seam(input, node)) {
            mesh_node(input, node)->flags &= ~(uint32_t)NODE_FIXED;
        }
    }
    return STATUS_OK;
}
