#include "modifier/tools/solid_info.h"

#include "mesh/io/gmsh/gmsh.h"
#include "mesh/tetrahedra/islands.h"
#include "mesh/tetrahedra/repair.h"
#include "spatial/bounds.h"

static Status put_measures(json_t *result, const SolidMesh *mesh, const Surface *boundary,
                           int islands)
{
    Bounds box = bounds_of(mesh->positions.items, mesh->positions.count);
    DihedralRange angles = solid_mesh_dihedral_range(mesh);
    TRY(json_put(result, "kind", json_string("solid")));
    TRY(json_put(result, "nodes", json_integer(mesh->positions.count)));
    TRY(json_put(result, "tetrahedra", json_integer(mesh->tetrahedra.count)));
    TRY(json_put(result, "faces", json_integer(boundary->faces.count)));
    TRY(json_put(result, "threads", json_integer(0)));
    TRY(json_put(result, "area", json_finite(surface_area(boundary))));
    TRY(json_put(result, "volume", json_finite(solid_mesh_volume(mesh))));
    TRY(json_put(result, "box", json_pack("[oo]", json_vec3(box.low), json_vec3(box.high))));
    TRY(json_put(result, "islands", json_integer(islands)));
    TRY(json_put(result, "min_dihedral", json_finite(angles.smallest / radians(1))));
    return json_put(result, "max_dihedral", json_finite(angles.largest / radians(1)));
}

Status describe_solid(json_t *result, const SolidMesh *mesh)
{
    SCOPED(surface_free) Surface boundary = {0};
    SCRATCH IntArray nodes = {0};
    SCOPED(islands_free) Islands islands = {0};
    TRY(solid_mesh_surface(mesh, mesh->positions.items, &boundary, &nodes));
    TRY(islands_find(mesh, &islands));
    return put_measures(result, mesh, &boundary, islands.count);
}

Status describe_gmsh_file(ToolCall *call, const char *path)
{
    SCOPED(solid_mesh_free) SolidMesh mesh = {0};
    SCRATCH IntArray node_of = {0};
    SolidProblems problems = {0};
    TRY(gmsh_read(path, &mesh, call->error));
    int tetrahedra = mesh.tetrahedra.count;
    TRY(solid_mesh_repair_counting(&mesh, path, &problems, call->error));
    TRY(describe_solid(call->result, &mesh));
    TRY(json_put(call->result, "tetrahedra", json_integer(tetrahedra)));
    TRY(solid_mesh_compact(&mesh, &node_of));
    return json_put(call->result, "problems",
                    json_pack("{si si si si}", "unused_nodes", node_of.count - mesh.positions.count,
                              "inverted_tetrahedra", problems.inverted.count, "flat_tetrahedra",
                              problems.flat.count, "duplicate_tetrahedra", problems.doubled.count));
}

Status describe_solid_states(json_t *result, const State *state)
{
    if (state->solids.count == 0) {
        return STATUS_OK;
    }
    int64_t tetrahedra = 0;
    double volume = 0;
    for (int index = 0; index < state->solids.count; index++) {
        const SolidState *solid = &state->solids.items[index];
        tetrahedra += solid->mesh.tetrahedra.count;
        volume += solid_mesh_volume(&(SolidMesh){solid->positions, solid->mesh.tetrahedra});
    }
    TRY(json_put(result, "tetrahedra", json_integer(tetrahedra)));
    return json_put(result, "volume", json_finite(volume));
}
