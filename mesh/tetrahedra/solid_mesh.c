#include "mesh/tetrahedra/solid_mesh.h"

void solid_mesh_free(SolidMesh *mesh)
{
    array_free(&mesh->positions, &mesh->tetrahedra);
}

Status solid_mesh_copy(SolidMesh *copy, const SolidMesh *mesh)
{
    TRY(array_copy(&copy->positions, &mesh->positions));
    return array_copy(&copy->tetrahedra, &mesh->tetrahedra);
}

double solid_mesh_volume_of(const SolidMesh *mesh, int tetrahedron)
{
    Vec3 corners[4];
    tetrahedron_corners(mesh->tetrahedra.items[tetrahedron].nodes, mesh->positions.items, corners);
    return tetrahedron_volume(corners);
}

double solid_mesh_volume(const SolidMesh *mesh)
{
    double volume = 0;
    for (int index = 0; index < mesh->tetrahedra.count; index++) {
        volume += solid_mesh_volume_of(mesh, index);
    }
    return volume;
}

DihedralRange solid_mesh_dihedral_range(const SolidMesh *mesh)
{
    DihedralRange range = {PI, 0};
    for (int index = 0; index < mesh->tetrahedra.count; index++) {
        Vec3 corners[4];
        tetrahedron_corners(mesh->tetrahedra.items[index].nodes, mesh->positions.items, corners);
        DihedralRange own = tetrahedron_dihedral_range(corners);
        range.smallest = smaller(range.smallest, own.smallest);
        range.largest = larger(range.largest, own.largest);
    }
    return range;
}

Status solid_mesh_add(SolidMesh *mesh, const int nodes[4])
{
    Tetrahedron added;
    for (int corner = 0; corner < 4; corner++) {
        added.nodes[corner] = nodes[corner];
        added.neighbours[corner] = NO_NEIGHBOUR;
    }
    return array_push(&mesh->tetrahedra, added);
}

/* Tells the neighbours of a tetrahedron that it now goes by another index. */
static void rename_among_neighbours(Tetrahedron *tetrahedra, int old, int renamed)
{
    for (int side = 0; side < 4; side++) {
        int neighbour = tetrahedra[old].neighbours[side];
        for (int back = 0; neighbour != NO_NEIGHBOUR && back < 4; back++) {
            if (tetrahedra[neighbour].neighbours[back] == old) {
                tetrahedra[neighbour].neighbours[back] = renamed;
            }
        }
    }
}

void solid_mesh_remove(SolidMesh *mesh, int tetrahedron)
{
    Tetrahedron *tetrahedra = mesh->tetrahedra.items;
    int last = --mesh->tetrahedra.count;
    rename_among_neighbours(tetrahedra, tetrahedron, NO_NEIGHBOUR);
    if (tetrahedron != last) {
        rename_among_neighbours(tetrahedra, last, tetrahedron);
        tetrahedra[tetrahedron] = tetrahedra[last];
    }
}

void solid_mesh_detach(SolidMesh *mesh, int tetrahedron, int side)
{
    Tetrahedron *tetrahedra = mesh->tetrahedra.items;
    int neighbour = tetrahedra[tetrahedron].neighbours[side];
    tetrahedra[tetrahedron].neighbours[side] = NO_NEIGHBOUR;
    for (int back = 0; neighbour != NO_NEIGHBOUR && back < 4; back++) {
        if (tetrahedra[neighbour].neighbours[back] == tetrahedron) {
            tetrahedra[neighbour].neighbours[back] = NO_NEIGHBOUR;
        }
    }
}

Status solid_mesh_compact(SolidMesh *mesh, IntArray *node_of)
{
    TRY(array_resize_zeroed(node_of, mesh->positions.count));
    for (int corner = 0; corner < 4 * mesh->tetrahedra.count; corner++) {
        node_of->items[mesh->tetrahedra.items[corner / 4].nodes[corner % 4]] = 1;
    }
    int kept = 0;
    for (int node = 0; node < mesh->positions.count; node++) {
        mesh->positions.items[kept] = mesh->positions.items[node];
        node_of->items[node] = node_of->items[node] ? kept++ : -1;
    }
    mesh->positions.count = kept;
    for (int corner = 0; corner < 4 * mesh->tetrahedra.count; corner++) {
        int *node = &mesh->tetrahedra.items[corner / 4].nodes[corner % 4];
        *node = node_of->items[*node];
    }
    return STATUS_OK;
}

Status solid_mesh_boundary(const SolidMesh *mesh, TriangleArray *faces, IntArray *sides)
{
    faces->count = 0;
    if (sides) {
        sides->count = 0;
    }
    for (int side = 0; side < 4 * mesh->tetrahedra.count; side++) {
        const Tetrahedron *tetrahedron = &mesh->tetrahedra.items[side / 4];
        if (tetrahedron->neighbours[side % 4] == NO_NEIGHBOUR) {
            TRY(array_push(faces, tetrahedron_side(tetrahedron, side % 4)));
            TRY(sides ? array_push(sides, side) : STATUS_OK);
        }
    }
    return STATUS_OK;
}

Status solid_mesh_mark_boundary(const SolidMesh *mesh, ByteArray *marks)
{
    TRY(array_resize_zeroed(marks, mesh->positions.count));
    for (int side = 0; side < 4 * mesh->tetrahedra.count; side++) {
        const Tetrahedron *tetrahedron = &mesh->tetrahedra.items[side / 4];
        if (tetrahedron->neighbours[side % 4] == NO_NEIGHBOUR) {
            Triangle face = tetrahedron_side(tetrahedron, side % 4);
            for (int corner = 0; corner < 3; corner++) {
                marks->items[face.corners[corner]] = 1;
            }
        }
    }
    return STATUS_OK;
}

Status solid_mesh_surface(const SolidMesh *mesh, const Vec3 *positions, Surface *surface,
                          IntArray *nodes)
{
    surface->positions.count = 0;
    surface->uvs.count = 0;
    surface->face_uvs.count = 0;
    surface->threads.count = 0;
    nodes->count = 0;
    TRY(solid_mesh_boundary(mesh, &surface->faces, NULL));
    SCRATCH IntArray index_of = {0};
    TRY(array_resize_zeroed(&index_of, mesh->positions.count));
    for (int corner = 0; corner < 3 * surface->faces.count; corner++) {
        index_of.items[surface->faces.items[corner / 3].corners[corner % 3]] = 1;
    }
    for (int node = 0; node < index_of.count; node++) {
        if (index_of.items[node]) {
            index_of.items[node] = nodes->count;
            TRY(array_push(nodes, node));
            TRY(array_push(&surface->positions, positions[node]));
        }
    }
    for (int corner = 0; corner < 3 * surface->faces.count; corner++) {
        int *node = &surface->faces.items[corner / 3].corners[corner % 3];
        *node = index_of.items[*node];
    }
    return STATUS_OK;
}
