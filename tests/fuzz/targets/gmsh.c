/* A Gmsh file, as text or binary, then repair, which must give a valid mesh. */
#include "mesh/io/gmsh/gmsh.h"

#include "mesh/tetrahedra/repair.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    Error error = {0};
    CharArray file = {0};
    SolidMesh mesh = {0};
    WarningArray warnings = {0};
    INSIST(array_append(&file, (const char *)bytes, count) == STATUS_OK);
    if (was_taken(gmsh_parse(&file, "a.msh", &mesh, &error), &error) &&
        was_taken(solid_mesh_repair(&mesh, "a.msh", &warnings, &error), &error)) {
        INSIST(solid_mesh_validate(&mesh, &error) == STATUS_OK);
    }
    array_free(&warnings);
    solid_mesh_free(&mesh);
    array_free(&file);
    return 0;
}
