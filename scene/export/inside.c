#include "scene/export/inside.h"

void inside_free(Inside *inside)
{
    array_free(&inside->tetrahedron_nodes);
    array_free(&inside->islands);
    array_free(&inside->index_of);
    islands_free(&inside->found);
}

Status shape_add_inner_nodes(Shape *shape, const SolidState *state)
{
    int outer_count = shape->nodes.count;
    for (int node = 0, outer = 0; node < state->positions.count; node++) {
        if (outer < outer_count && shape->nodes.items[outer] == node) {
            outer++;
            continue;
        }
        TRY(array_push(&shape->nodes, node));
        TRY(array_push(&shape->surface.positions, state->positions.items[node]));
        TRY(array_push(&shape->velocities, state->velocities[VELOCITY_NOW].items[node]));
    }
    return STATUS_OK;
}

Status inside_find(Inside *inside, const Shape *shape, const SolidState *state)
{
    const TetrahedronArray *tetrahedra = &state->mesh.tetrahedra;
    TRY(islands_find(&state->mesh, &inside->found));
    TRY(array_resize(&inside->index_of, shape->nodes.count));
    TRY(array_resize_zeroed(&inside->islands, shape->nodes.count));
    TRY(array_resize(&inside->tetrahedron_nodes, 4LL * tetrahedra->count));
    for (int index = 0; index < shape->nodes.count; index++) {
        inside->index_of.items[shape->nodes.items[index]] = index;
    }
    for (int corner = 0; corner < inside->tetrahedron_nodes.count; corner++) {
        int index = inside->index_of.items[tetrahedra->items[corner / 4].nodes[corner % 4]];
        inside->tetrahedron_nodes.items[corner] = index;
        inside->islands.items[index] = inside->found.of_tetrahedron.items[corner / 4];
    }
    return STATUS_OK;
}
