/* A solid as it is exported: its boundary, or its input, which the tetrahedra carry. */
#include "scene/export/shape.h"

#include "mesh/tetrahedra/islands.h"

Status shape_from_solid(Shape *shape, const Scene *scene, const State *state, int solid)
{
    const SolidState *own = &state->solids.items[solid];
    shape->name = scene->solid_origins.items[solid].name;
    TRY(solid_mesh_surface(&own->mesh, own->positions.items, &shape->surface, &shape->nodes));
    TRY(array_resize(&shape->velocities, shape->nodes.count));
    for (int index = 0; index < shape->nodes.count; index++) {
        shape->velocities.items[index] =
            own->velocities[VELOCITY_NOW].items[shape->nodes.items[index]];
    }
    return STATUS_OK;
}

/* For an input that has tetrahedra and no polygons. */
static Status find_input_boundary(Shape *shape, const SolidOrigin *origin, const SolidMesh *mesh)
{
    IntArray *input_nodes = &shape->nodes;
    input_nodes->count = 0;
    for (int node = 0; node < origin->node_of.count; node++) {
        TRY(origin->node_of.items[node] >= 0 ? array_push(input_nodes, node) : STATUS_OK);
    }
    TriangleArray *faces = &shape->surface.faces;
    TRY(solid_mesh_boundary(mesh, faces, NULL));
    for (int corner = 0; corner < 3 * faces->count; corner++) {
        int *node = &faces->items[corner / 3].corners[corner % 3];
        *node = input_nodes->items[*node];
    }
    return STATUS_OK;
}

/* What is the same in every frame. */
static Status tie_input(Shape *shape, const SolidOrigin *origin, const SolidMesh *mesh)
{
    const Polygons *polygons = &origin->input->file.polygons;
    shape->name = origin->name;
    if (polygons->sizes.count > 0) {
        shape->is_fixed = true;
        shape->polygons = polygons;
        shape->is_mirrored = origin->is_mirrored;
    } else {
        TRY(find_input_boundary(shape, origin, mesh));
    }
    return embed_points(mesh, &origin->placed.positions, &shape->embeddings);
}

Status shape_from_solid_input(Shape *shape, const Scene *scene, const State *state, int solid)
{
    const SolidOrigin *origin = &scene->solid_origins.items[solid];
    const SolidState *own = &state->solids.items[solid];
    if (shape->embeddings.count == 0) {
        TRY(tie_input(shape, origin, &scene->model.solids.items[solid].mesh));
    }
    TRY(array_resize(&shape->surface.positions, shape->embeddings.count));
    TRY(array_resize(&shape->velocities, shape->embeddings.count));
    const Vec3 *positions = own->positions.items;
    const Vec3 *velocities = own->velocities[VELOCITY_NOW].items;
    for (int index = 0; index < shape->embeddings.count; index++) {
        const Embedding *embedding = &shape->embeddings.items[index];
        int node = origin->node_of.count > 0 ? origin->node_of.items[index] : -1;
        shape->surface.positions.items[index] =
            node >= 0 ? positions[node] : embedded_value(&own->mesh, embedding, positions);
        shape->velocities.items[index] =
            node >= 0 ? velocities[node] : embedded_value(&own->mesh, embedding, velocities);
    }
    return STATUS_OK;
}

Status shape_add_inner_nodes(Shape *shape, const SolidState *solid)
{
    int outer_count = shape->nodes.count;
    for (int node = 0, outer = 0; node < solid->positions.count; node++) {
        if (outer < outer_count && shape->nodes.items[outer] == node) {
            outer++;
            continue;
        }
        TRY(array_push(&shape->nodes, node));
        TRY(array_push(&shape->surface.positions, solid->positions.items[node]));
        TRY(array_push(&shape->velocities, solid->velocities[VELOCITY_NOW].items[node]));
    }
    return STATUS_OK;
}

Status shape_list_tetrahedra(const Shape *shape, const SolidState *solid, IntArray *corners)
{
    const TetrahedronArray *tetrahedra = &solid->mesh.tetrahedra;
    IntArray index_of = {0};
    TRY(array_resize(corners, 4LL * tetrahedra->count));
    TRY(array_resize(&index_of, shape->nodes.count));
    for (int index = 0; index < shape->nodes.count; index++) {
        index_of.items[shape->nodes.items[index]] = index;
    }
    for (int corner = 0; corner < corners->count; corner++) {
        corners->items[corner] = index_of.items[tetrahedra->items[corner / 4].nodes[corner % 4]];
    }
    array_free(&index_of);
    return STATUS_OK;
}

Status shape_add_solid_islands(Shape *shape, const SolidState *solid)
{
    const SolidMesh *mesh = &solid->mesh;
    SCOPED(islands_free) Islands islands = {0};
    SCRATCH IntArray of_node = {0};
    TRY(islands_find(mesh, &islands));
    TRY(array_resize(&shape->islands, shape->surface.positions.count));
    TRY(array_resize_zeroed(&of_node, mesh->positions.count));
    const int *of_tetrahedron = islands.of_tetrahedron.items;
    for (int corner = 0; corner < 4 * mesh->tetrahedra.count; corner++) {
        of_node.items[mesh->tetrahedra.items[corner / 4].nodes[corner % 4]] =
            of_tetrahedron[corner / 4];
    }
    for (int index = 0; index < shape->islands.count; index++) {
        shape->islands.items[index] =
            shape->embeddings.count > 0 ? of_tetrahedron[shape->embeddings.items[index].tetrahedron]
                                        : of_node.items[shape->nodes.items[index]];
    }
    return STATUS_OK;
}
