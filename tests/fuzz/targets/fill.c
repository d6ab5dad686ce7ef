/* An OBJ file filled with a few tetrahedra across, whose boundary must be a clean surface. */
#include "mesh/tetrahedra/fill.h"

#include "base/text_file.h"
#include "mesh/io/obj/obj.h"
#include "mesh/mending/mend.h"
#include "mesh/mending/problems.h"
#include "spatial/bounds.h"
#include "tests/fuzz/harness.h"

enum {
    EDGES_ACROSS = 5
};

static void check_filled(const SolidMesh *mesh)
{
    Surface boundary = {0};
    IntArray nodes = {0};
    SurfaceProblems problems = {0};
    INSIST(solid_mesh_surface(mesh, mesh->positions.items, &boundary, &nodes) == STATUS_OK);
    INSIST(surface_count_problems(&boundary, &problems) == STATUS_OK);
    INSIST(problems.non_manifold_edges == 0 && problems.misoriented_edges == 0);
    array_free(&nodes);
    surface_free(&boundary);
}

static void fill(const Surface *surface)
{
    Error error = {0};
    SolidMesh mesh = {0};
    WarningArray warnings = {0};
    double edge =
        bounds_size(bounds_of(surface->positions.items, surface->positions.count)) / EDGES_ACROSS;
    if (was_taken(surface_fill(surface, edge, "a.obj", (Cancel){0}, &mesh, &warnings, &error),
                  &error)) {
        check_filled(&mesh);
    }
    array_free(&warnings);
    solid_mesh_free(&mesh);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    Error error = {0};
    CharArray text = {0};
    ObjFile file = {0};
    INSIST(array_append(&text, (const char *)bytes, count) == STATUS_OK);
    if (was_taken(text_normalize(&text, "a.obj", &error), &error) &&
        was_taken(obj_parse(text.items, "a.obj", &file, &error), &error) &&
        file.surface.positions.count > 0) {
        fill(&file.surface);
    }
    obj_file_free(&file);
    array_free(&text);
    return 0;
}
