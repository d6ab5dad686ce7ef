#include "mesh/numbering.h"

#include "base/sort.h"
#include "mesh/adjacency.h"
#include "spatial/bounds.h"
#include "spatial/morton.h"

/* Along the longest side. A million faces then have a few Nodes in each cell. */
static const double CELLS = 255;
/* In cells. It keeps a regular grid's Nodes off their walls, where rounding would decide. */
static const double CELL_OFFSET = 0.3183;

static uint64_t cell_bits(double cell)
{
    return spread_bits((uint32_t)(cell < CELLS ? cell + CELL_OFFSET : CELLS));
}

/* The cells turn with the first Face, so a cloth gets the same numbers however it is placed. What a
 * solve leaves unsolved depends on them. */
static Mat3 first_axes(const Mesh *mesh)
{
    FaceCorners corners = mesh_corners(mesh, mesh_face_from(mesh, 0));
    Vec3 origin = corners.verts[0]->rest;
    Vec3 along = vec3_unit(vec3_sub(corners.verts[1]->rest, origin));
    Vec3 normal = triangle_normal(origin, corners.verts[1]->rest, corners.verts[2]->rest);
    return (Mat3){{along, vec3_cross(normal, along), normal}};
}

static Status number_nodes(const Mesh *mesh, Numbering *numbering)
{
    SCRATCH Vec3Array rests = {0};
    SCRATCH KeyedArray order = {0};
    TRY(array_resize(&rests, mesh->nodes.count));
    TRY(array_reserve(&order, 2LL * mesh->nodes.count));
    Mat3 axes = first_axes(mesh);
    Bounds bounds = NO_BOUNDS;
    FOR_EACH_NODE (mesh, node) {
        Vec3 rest = mat3_apply(axes, mesh_rest_of(mesh, mesh_node(mesh, node)->first_vert));
        bounds = bounds_with(bounds, rest);
        rests.items[order.count] = rest;
        order.items[order.count++].value = (int)node.index;
    }
    double cells_per_metre = CELLS / bounds_size(bounds);
    for (int index = 0; index < order.count; index++) {
        Vec3 cell = vec3_scale(vec3_sub(rests.items[index], bounds.low), cells_per_metre);
        order.items[index].key =
            cell_bits(cell.x) | cell_bits(cell.y) << 1 | cell_bits(cell.z) << 2;
    }
    TRY(sort_keyed(&order));
    TRY(array_resize(&numbering->node_slots, order.count));
    TRY(array_resize(&numbering->node_numbers, mesh->nodes.slots));
    for (int number = 0; number < order.count; number++) {
        numbering->node_slots.items[number] = order.items[number].value;
        numbering->node_numbers.items[order.items[number].value] = number;
    }
    return STATUS_OK;
}

/* By their first Nodes. */
static Status number_faces(const Mesh *mesh, Numbering *numbering)
{
    SCRATCH IntArray starts = {0};
    TRY(array_resize_zeroed(&starts, mesh->nodes.count + 1LL));
    TRY(array_resize(&numbering->face_slots, mesh->faces.count));
    TRY(array_resize(&numbering->face_numbers, mesh->faces.slots));
    int *cursors = starts.items + 1;
    int *numbers = numbering->face_numbers.items;
    FOR_EACH_FACE (mesh, face) {
        NodeHandle first = mesh_node_of(mesh, mesh_face(mesh, face)->verts[0]);
        numbers[face.index] = numbering->node_numbers.items[first.index];
        cursors[numbers[face.index]]++;
    }
    lengths_to_cursors(&starts);
    FOR_EACH_FACE (mesh, face) {
        numbers[face.index] = cursors[numbers[face.index]]++;
        numbering->face_slots.items[numbers[face.index]] = (int)face.index;
    }
    return STATUS_OK;
}

Status mesh_number(const Mesh *mesh, Numbering *numbering)
{
    TRY(number_nodes(mesh, numbering));
    return number_faces(mesh, numbering);
}

void numbering_free(Numbering *numbering)
{
    array_free(&numbering->node_slots, &numbering->face_slots, &numbering->node_numbers,
               &numbering->face_numbers);
}
