/* Finds which tetrahedra are neighbours, and checks a mesh. */
#include "base/sort.h"
#include "mesh/tetrahedra/solid_mesh.h"

/* The same winding, from the lowest node. */
static Triangle turned_side(const SolidMesh *mesh, int side)
{
    Triangle face = tetrahedron_side(&mesh->tetrahedra.items[side / 4], side % 4);
    const int *at = face.corners;
    int first = at[0] < at[1] ? (at[0] < at[2] ? 0 : 2) : (at[1] < at[2] ? 1 : 2);
    return (Triangle){{at[first], at[(first + 1) % 3], at[(first + 2) % 3]}};
}

static bool face_each_other(Triangle a, Triangle b)
{
    return a.corners[0] == b.corners[0] && a.corners[1] == b.corners[2] &&
           a.corners[2] == b.corners[1];
}

/* By their three nodes: the sort is stable, so two passes do it. */
static Status sort_sides(const SolidMesh *mesh, KeyedArray *sides)
{
    TRY(array_resize(sides, 4LL * mesh->tetrahedra.count));
    for (int side = 0; side < sides->count; side++) {
        Triangle face = turned_side(mesh, side);
        sides->items[side] = (Keyed){(uint64_t)int_max(face.corners[1], face.corners[2]), side};
    }
    TRY(sort_keyed(sides));
    for (int index = 0; index < sides->count; index++) {
        Triangle face = turned_side(mesh, sides->items[index].value);
        sides->items[index].key =
            pair_key(face.corners[0], int_min(face.corners[1], face.corners[2]));
    }
    return sort_keyed(sides);
}

static Status join_sides(SolidMesh *mesh, const KeyedArray *sides, Error *error)
{
    Tetrahedron *tetrahedra = mesh->tetrahedra.items;
    for (int side = 0; side < sides->count; side++) {
        tetrahedra[side / 4].neighbours[side % 4] = NO_NEIGHBOUR;
    }
    for (int index = 1; index < sides->count; index++) {
        if (sides->items[index - 1].key != sides->items[index].key) {
            continue;
        }
        int a = sides->items[index - 1].value;
        int b = sides->items[index].value;
        Triangle face = turned_side(mesh, a);
        Triangle other = turned_side(mesh, b);
        if (int_max(face.corners[1], face.corners[2]) !=
            int_max(other.corners[1], other.corners[2])) {
            continue;
        }
        if (!face_each_other(face, other) || tetrahedra[a / 4].neighbours[a % 4] != NO_NEIGHBOUR) {
            Vec3 at = mesh->positions.items[face.corners[0]];
            return FAIL(error, STATUS_BAD_INPUT,
                        "two tetrahedra lie on the same side of a face at (%g, %g, %g), so they "
                        "overlap; mesh the solid again",
                        at.x, at.y, at.z);
        }
        tetrahedra[a / 4].neighbours[a % 4] = b / 4;
        tetrahedra[b / 4].neighbours[b % 4] = a / 4;
    }
    return STATUS_OK;
}

Status solid_mesh_connect(SolidMesh *mesh, Error *error)
{
    SCRATCH KeyedArray sides = {0};
    TRY(sort_sides(mesh, &sides));
    return join_sides(mesh, &sides, error);
}

static bool is_mutual(const SolidMesh *mesh, int tetrahedron, int side)
{
    int neighbour = mesh->tetrahedra.items[tetrahedron].neighbours[side];
    if (neighbour < 0 || neighbour >= mesh->tetrahedra.count) {
        return neighbour == NO_NEIGHBOUR;
    }
    for (int back = 0; back < 4; back++) {
        if (mesh->tetrahedra.items[neighbour].neighbours[back] == tetrahedron) {
            return face_each_other(turned_side(mesh, 4 * tetrahedron + side),
                                   turned_side(mesh, 4 * neighbour + back));
        }
    }
    return false;
}

static const char *fault_of(const SolidMesh *mesh, int tetrahedron)
{
    const int *nodes = mesh->tetrahedra.items[tetrahedron].nodes;
    for (int corner = 0; corner < 4; corner++) {
        if (nodes[corner] < 0 || nodes[corner] >= mesh->positions.count) {
            return "uses a node that does not exist";
        }
        if (!is_mutual(mesh, tetrahedron, corner)) {
            return "has a neighbour that does not share its face";
        }
    }
    return solid_mesh_volume_of(mesh, tetrahedron) > 0 ? NULL : "is flat or inverted";
}

Status solid_mesh_validate(const SolidMesh *mesh, Error *error)
{
    for (int node = 0; node < mesh->positions.count; node++) {
        if (!vec3_is_finite(mesh->positions.items[node])) {
            return FAIL(error, STATUS_BAD_INPUT, "node %d has a position that is not finite", node);
        }
    }
    for (int tetrahedron = 0; tetrahedron < mesh->tetrahedra.count; tetrahedron++) {
        const char *fault = fault_of(mesh, tetrahedron);
        if (fault) {
            return FAIL(error, STATUS_BAD_INPUT, "tetrahedron %d %s", tetrahedron, fault);
        }
    }
    return STATUS_OK;
}
