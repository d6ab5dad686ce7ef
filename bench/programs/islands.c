/* islands IN.obj: fills a surface, and cuts some tetrahedra loose each frame. Gives the seconds
 * that finding the islands then takes, and those of one product with the solid's matrix. */
#include <stdio.h>

#include "base/os/clock.h"
#include "bench/rig.h"
#include "bench/timing.h"
#include "gpu/solver/parts.h"
#include "gpu/system.h"
#include "mesh/io/obj/obj.h"
#include "mesh/tetrahedra/fill.h"
#include "mesh/tetrahedra/islands.h"
#include "tests/support/random.h"

enum {
    TETRAHEDRA = 150000,
    FILLS = 3, /* to find the edge that gives that many */
    LOST_PER_FRAME = 50,
    FRAMES = 600
};

typedef struct Erosion {
    ObjFile file;
    SolidMesh mesh;
    WarningArray warnings;
    Islands islands;
} Erosion;

static Status fill(Erosion *work, const char *path, Error *error)
{
    TRY(obj_read(path, &work->file, error));
    double edge = sqrt(surface_area(&work->file.surface)) / 40;
    for (int round = 0; round < FILLS; round++) {
        solid_mesh_free(&work->mesh);
        TRY(surface_fill(&work->file.surface, edge, path, (Cancel){0}, &work->mesh, &work->warnings,
                         error));
        edge *= cbrt((double)work->mesh.tetrahedra.count / TETRAHEDRA);
    }
    return STATUS_OK;
}

/* The pattern is the solid's. The values, a spring on each edge, do not change the time. */
static Status build_matrix(const SolidMesh *mesh, Sheet *sheet)
{
    const Mat3 spring = {{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
    TRY(array_copy(&sheet->positions, &mesh->positions));
    TRY(array_resize_zeroed(&sheet->right, mesh->positions.count));
    TRY(array_resize_zeroed(&sheet->fixed, mesh->positions.count));
    for (int node = 0; node < mesh->positions.count; node++) {
        TRY(array_push(&sheet->masses, sym3_isotropic(1)));
    }
    for (int edge = 0; edge < 6 * mesh->tetrahedra.count; edge++) {
        const int *nodes = mesh->tetrahedra.items[edge / 6].nodes;
        const int *ends = EDGE_CORNERS[edge % 6];
        TRY(array_push(&sheet->links, (NodeLink){{nodes[ends[0]], nodes[ends[1]]}, 1}));
        TRY(array_push(&sheet->couplings, (Coupling){{nodes[ends[0]], nodes[ends[1]]}}));
        TRY(array_push(&sheet->blocks, spring));
    }
    return STATUS_OK;
}

static Status time_product(Rig *rig, const SolidMesh *mesh, double *seconds)
{
    TRY(build_matrix(mesh, &rig->sheet));
    TRY(rig_load(rig, "cpu"));
    TRY(buffer_zero(rig->device, &rig->system->direction,
                    (size_t)system_row_count(rig->system) * QUAD_BYTES));
    return rig_time_product(rig, seconds);
}

/* The mean over the frames, with the cuts themselves. */
static Status time_frames(Erosion *work, double *seconds)
{
    Random random = {1};
    TRY(islands_find(&work->mesh, &work->islands));
    double start = clock_seconds();
    for (int lost = 0; lost < FRAMES * LOST_PER_FRAME; lost++) {
        int tetrahedron = random_index(&random, work->mesh.tetrahedra.count);
        for (int side = 0; side < 4; side++) {
            TRY(islands_remove(&work->mesh, &work->islands, tetrahedron, side));
        }
    }
    *seconds = (clock_seconds() - start) / FRAMES;
    return STATUS_OK;
}

static Status find_afresh(void *context)
{
    Erosion *work = context;
    return islands_find(&work->mesh, &work->islands);
}

static Status measure(Rig *rig, Erosion *work, const char *path)
{
    double product = 0;
    double frame = 0;
    double afresh = 0;
    TRY(fill(work, path, &rig->error));
    int tetrahedra = work->mesh.tetrahedra.count;
    TRY(time_product(rig, &work->mesh, &product));
    TRY(time_frames(work, &frame));
    int kept = work->islands.count;
    TRY(time_median(find_afresh, work, LEAST_RUNS, &afresh));
    if (kept != work->islands.count) {
        return FAIL(&rig->error, STATUS_FAILED, "%d islands were kept, but there are %d", kept,
                    work->islands.count);
    }
    printf("{\"frame\": %g, \"afresh\": %g, \"product\": %g, \"tetrahedra\": %d, \"frames\": %d, "
           "\"islands\": %d}\n",
           frame, afresh, product, tetrahedra, FRAMES, work->islands.count);
    return STATUS_OK;
}

int main(int count, char **words)
{
    static Erosion work;
    Rig rig = {.error = {"usage: islands IN.obj"}};
    return rig_close(&rig, count == 2 ? measure(&rig, &work, words[1]) : STATUS_BAD_INPUT);
}
