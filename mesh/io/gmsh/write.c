/* One volume, whose nodes and tetrahedra are tagged from 1. */
#include "mesh/io/gmsh/gmsh.h"

#include "base/os/file.h"
#include "base/text/number.h"
#include "base/text/text.h"
#include "spatial/bounds.h"

static Status print_point(CharArray *text, Vec3 point, const char *after)
{
    double numbers[3] = {point.x, point.y, point.z};
    for (int axis = 0; axis < 3; axis++) {
        TRY(text_append_number(text, numbers[axis], DOUBLE_DIGITS));
        TRY(text_append(text, axis < 2 ? " " : after));
    }
    return STATUS_OK;
}

static Status print_tag(CharArray *text, int index, const char *after)
{
    TRY(text_append_integer(text, index + 1));
    return text_append(text, after);
}

static Status print_entities(CharArray *text, const Vec3Array *positions)
{
    Bounds bounds =
        positions->count > 0 ? bounds_of(positions->items, positions->count) : (Bounds){0};
    TRY(text_append(text, "$Entities\n0 0 0 1\n1 "));
    TRY(print_point(text, bounds.low, " "));
    return print_point(text, bounds.high, " 0 0\n$EndEntities\n");
}

static Status print_nodes(CharArray *text, const Vec3Array *positions)
{
    int count = positions->count;
    TRY(text_format(text, "$Nodes\n1 %d 1 %d\n3 1 0 %d\n", count, count, count));
    for (int node = 0; node < count; node++) {
        TRY(print_tag(text, node, "\n"));
    }
    for (int node = 0; node < count; node++) {
        TRY(print_point(text, positions->items[node], "\n"));
    }
    return text_append(text, "$EndNodes\n");
}

static Status print_elements(CharArray *text, const TetrahedronArray *tetrahedra)
{
    int count = tetrahedra->count;
    TRY(text_format(text, "$Elements\n1 %d 1 %d\n3 1 4 %d\n", count, count, count));
    for (int index = 0; index < count; index++) {
        TRY(print_tag(text, index, " "));
        for (int corner = 0; corner < 4; corner++) {
            TRY(print_tag(text, tetrahedra->items[index].nodes[corner], corner < 3 ? " " : "\n"));
        }
    }
    return text_append(text, "$EndElements\n");
}

Status gmsh_print(const SolidMesh *mesh, CharArray *text)
{
    TRY(text_append(text, "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n"));
    TRY(print_entities(text, &mesh->positions));
    TRY(print_nodes(text, &mesh->positions));
    return print_elements(text, &mesh->tetrahedra);
}

Status gmsh_write(const char *path, const SolidMesh *mesh, Error *error)
{
    SCRATCH CharArray text = {0};
    TRY(gmsh_print(mesh, &text));
    return file_write(path, text.items, (size_t)text.count, error);
}
