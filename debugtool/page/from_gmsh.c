/* A page of a Gmsh file, once repaired. What that took is told in warnings. */
#include "debugtool/page/inputs.h"
#include "mesh/io/gmsh/gmsh.h"
#include "mesh/tetrahedra/repair.h"

static Status add_file(Filling *filling, SolidMesh *mesh, WarningArray *warnings,
                       TriangleArray *boundary)
{
    Page *page = filling->page;
    TRY(gmsh_read(filling->input, mesh, filling->error));
    TRY(solid_mesh_repair(mesh, filling->title, warnings, filling->error));
    TRY(solid_mesh_boundary(mesh, boundary, NULL));
    TRY(page_begin(page, (PageHeading){filling->title, "mesh", 1, vec3(0, 1, 0)}));
    TRY(page_add_object(page, "solid", filling->title));
    TRY(page_put_solid(page, 0, mesh, mesh->positions.items, NULL));
    for (int i = 0; i < warnings->count; i++) {
        warnings->items[i].frame = -1;
        TRY(page_warn(page, &warnings->items[i]));
    }
    return page_end_step(page, (PageStep){boundary->count, -1, NULL});
}

Status fill_from_gmsh(Filling *filling)
{
    SolidMesh mesh = {0};
    WarningArray warnings = {0};
    TriangleArray boundary = {0};
    Status status = add_file(filling, &mesh, &warnings, &boundary);
    solid_mesh_free(&mesh);
    array_free(&warnings);
    array_free(&boundary);
    return status;
}
