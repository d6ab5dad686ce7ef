/* Fills a mesh file's surface with tetrahedra, into a Gmsh file. */
#include "mesh/tetrahedra/fill.h"

#include "base/os/file.h"
#include "mesh/io/gmsh/gmsh.h"
#include "mesh/io/mesh_file.h"
#include "modifier/tools/solid_info.h"
#include "scene/read/reader.h"

Status tool_fill(ToolCall *call)
{
    SCOPED(obj_file_free) ObjFile file = {0};
    SCOPED(solid_mesh_free) SolidMesh mesh = {0};
    const char *input = NULL;
    const char *output = NULL;
    double edge = 0;
    TRY(field_object(&call->arguments, NAMES("input", "output", "edge")));
    TRY(tool_path(call, "input", &input));
    TRY(tool_path(call, "output", &output));
    TRY(field_require(&call->arguments, "edge"));
    TRY(field_number(&call->arguments, "edge", EDGE_RANGE, &edge));
    TRY(tool_check_format(input, call->error));
    TRY(tool_check_extension(output, "Gmsh", call->error));
    TRY(file_check_writable(output, call->error));
    TRY(mesh_file_read(input, &file, call->error));
    TRY(surface_fill(&file.surface, edge, input, host_cancel(call->host), &mesh, call->warnings,
                     call->error));
    TRY(describe_solid(call->result, &mesh));
    return gmsh_write(output, &mesh, call->error);
}
