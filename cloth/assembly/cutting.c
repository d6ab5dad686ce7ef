#include "cloth/assembly/cutting.h"

#include "base/disjoint_sets.h"
#include "model/objects/regions.h"

static void measure(Toile *toile, const World *world)
{
    double area = 0;
    int faces = 0;
    toile->fineness = 1;
    for (int cloth = 0; cloth < world->model->cloths.count; cloth++) {
        if (world->is_assembled.items[cloth]) {
            int count = world->packed.objects.items[cloth].element_count;
            area += reference_rest_area(world->model->cloths.items[cloth].reference);
            faces += count;
            toile->fineness = larger(toile->fineness, sqrt(count) / (3 * TOILE_EDGES));
        }
    }
    toile->spacing = sqrt(4 / sqrt(3) * area / faces);
}

static bool collides(const Cloth *cloth, Address address)
{
    if (cloth->contact_weights.count == 0 || address_is_hook(address)) {
        return true;
    }
    const int *corners = reference_surface(cloth->reference)->faces.items[address.face].corners;
    const double *weights = cloth->contact_weights.items;
    return weights[corners[0]] != 0 && weights[corners[1]] != 0 && weights[corners[2]] != 0;
}

static Status add_nodes(Toile *toile, const World *world, const State *state, int cloth,
                        bool is_garment, const IntArray *pieces)
{
    const Cloth *own = &world->model->cloths.items[cloth];
    const Mesh *mesh = &state->meshes.items[cloth];
    int first_turn = 0;
    for (int earlier = 0; earlier < cloth; earlier++) {
        first_turn += state->meshes.items[earlier].nodes.slots;
    }
    for (int number = 0; number < mesh->nodes.count; number++) {
        NodeHandle handle =
            numbered_node(mesh, &world->packed.cloths.items[cloth].numbering, number);
        int node = toile->nodes.count;
        Address address = mesh_vert(mesh, mesh_node(mesh, handle)->first_vert)->address;
        bool is_free = is_garment && !world->packed.fixed.items[node];
        if (is_free) {
            toile->points.items[node] = reference_position(own->reference, address);
        }
        int first = pieces->items[node];
        TRY(array_push(
            &toile->nodes,
            (ToileNode){
                .mobility = is_free,
                .clearance = collides(own, address)
                                 ? cloth_most_thickness(own) + TOILE_GAP * toile->spacing
                                 : -INFINITY,
                .panel = first < node ? toile->nodes.items[first].panel : toile->panels.count,
                .cloth = cloth,
                .turn = first_turn + (int)handle.index,
            }));
        if (first == node) {
            Panel panel = {.cloth = cloth, .address = address};
            bool is_named = own->panels.count > 0 && !address_is_hook(address);
            panel.label = is_named ? own->panels.items[cloth_panel_at(own, address)].label : 0;
            TRY(array_push(&toile->panels, panel));
        }
    }
    return STATUS_OK;
}

Status toile_cut(Toile *toile, World *world, const State *state)
{
    const Packed *packed = &world->packed;
    SCRATCH IntArray pieces = {0};
    TRY(world_set_surfaces(world, state));
    TRY(world_points(world, state, &toile->points));
    TRY(world_pack(world, state));
    TRY(packed_find_pieces(packed, &pieces));
    TRY(array_copy(&toile->faces, &packed->faces));
    toile->surfaces = world_surfaces(world);
    toile->pool = world->pool;
    measure(toile, world);
    for (int cloth = 0; cloth < world->model->cloths.count; cloth++) {
        TRY(add_nodes(toile, world, state, cloth, world->is_assembled.items[cloth], &pieces));
    }
    for (int index = 0; index < packed->threads.count; index++) {
        const PackedThread *thread = &packed->threads.items[index];
        Stitch stitch = {.ends = {thread->nodes[0], thread->nodes[1]},
                         .seam_length = thread->seam_length};
        TRY(world->is_assembled.items[packed->node_objects.items[thread->nodes[0]]]
                ? array_push(&toile->stitches, stitch)
                : STATUS_OK);
    }
    /* What a hook is to bear waits for it. */
    for (int end = 0; end < 2 * packed->hangers.count; end++) {
        toile->nodes.items[packed->hangers.items[end / 2].thread.nodes[end % 2]].mobility = 0;
    }
    TRY(sets_reset(&toile->joined, toile->nodes.count));
    SCRATCH Vec3Array cloth = {0};
    for (int node = 0; node < toile->nodes.count; node++) {
        TRY(world->is_assembled.items[toile->nodes.items[node].cloth]
                ? array_push(&cloth, toile->points.items[node])
                : STATUS_OK);
    }
    return forms_build(&toile->forms, toile->surfaces, toile->points.items, &cloth, toile->pool);
}
