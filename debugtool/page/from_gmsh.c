/* A page of a Gmsh file, once repaired. What that took is told in warnings. */
#include "debugtool/page/inputs.h"
#include "mesh/io/gmsh/gmsh.h"
#include "mesh/tetrahedra/repair.h"

Status fill_from_gmsh(Filling *filling)
{
    SCOPED(solid_mesh_free) SolidMesh mesh = {0};
    SCRATCH WarningArray warnings = {0};
    SCRATCH TriangleArray boundary = {0};
    Page *page = filling->page;
    TRY(gmsh_read(filling->input, &mesh, filling->error));
    TRY(solid_mesh_repair(&mesh, filling->title, &warnings, filling->error));
    TRY(solid_mesh_boundary(&mesh, &boundary, NULL));
    TRY(page_begin(page, (PageHeading){filling->title, "mesh", 1, vec3(0, 1, 0)}));
    TRY(page_add_object(page, "solid", filling->title));
    TRY(page_put_solid(page, 0, &mesh, mesh.positions.items, NULL));
    for (int i = 0; i < warnings.count; i++) {
        warnings.items[i].frame = -1;
        TRY(page_warn(page, &warnings.items[i]));
    }
    return page_end_step(page, (PageStep){boundary.count, -1, NULL});
}
