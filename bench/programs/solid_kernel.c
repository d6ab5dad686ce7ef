/* Times the forces and Hessian blocks of a scene's first solid, twisted, on one thread: on a
 * device, or in the kernel's scalar form. Fails unless the two agree. */
#include <stdio.h>
#include <string.h>

#include "bench/rig.h"
#include "bench/scalar/solid_scalar.h"
#include "bench/timing.h"
#include "gpu/kernels/solver/layout.h"
#include "gpu/launch.h"
#include "gpu/open.h"
#include "gpu/tables/row_tables.h"
#include "scene/scene.h"
#include "solid/elements/tetrahedron_energy.h"
#include "solid/packing.h"

static const float RATE = 96;
static const double TWIST = 300; /* degrees a metre */
static const double AGREEMENT = 1e-4;

typedef struct Bench {
    Rig rig;
    Scene scene;
    State state;
    Packed packed;
    NodeLinkArray links;
    Pattern pattern;
    Vec3Array twisted;
    TetrahedronEnergy energy;
    Buffer *coarse, *fine, *shifts, *blocks;
    ScalarSolid scalar;
    FloatArray answers;
} Bench;

static Status load(Bench *bench, const char *path)
{
    Packed *packed = &bench->packed;
    TRY(scene_read(path, &bench->scene, &bench->rig.error));
    const Model *model = &bench->scene.model;
    if (model->solids.count == 0) {
        return FAIL(&bench->rig.error, STATUS_BAD_INPUT, "%s has no solid", path);
    }
    TRY(array_push(&bench->state.solids, (SolidState){0}));
    TRY(solid_state_start(bench->state.solids.items, model->solids.items, 0));
    TRY(solid_pack(model, &bench->state, 0, packed));
    TRY(tetrahedra_link(packed, &bench->links));
    TRY(system_create(bench->rig.device, &bench->rig.system));
    TRY(system_order(bench->rig.system, packed->positions.items, packed->positions.count,
                     bench->links.items, bench->links.count));
    Rows rows = {.device = bench->rig.device, .system = bench->rig.system};
    int count = 0;
    TRY(TETRAHEDRON_ELEMENTS.connect(&bench->energy, packed, rows, &bench->pattern, &count));
    return TETRAHEDRON_ELEMENTS.measure(&bench->energy, model, packed, rows);
}

static Status twist(Bench *bench)
{
    const Vec3Array *positions = &bench->packed.positions;
    for (int node = 0; node < positions->count; node++) {
        Mat3 turn = mat3_from_euler_degrees(vec3(0, 0, TWIST * positions->items[node].z));
        TRY(array_push(&bench->twisted, mat3_apply(turn, positions->items[node])));
    }
    Rows rows = {.device = bench->rig.device, .system = bench->rig.system};
    TRY(rows_write_positions(rows, &bench->coarse, &bench->fine, positions->items));
    TRY(rows_write_quads(rows, &bench->shifts, bench->twisted.items, positions->items));
    TETRAHEDRON_ELEMENTS.start_step(
        &bench->energy,
        &(ElementPass){rows, RATE, bench->coarse, bench->fine, bench->shifts, positions->items});
    return buffer_reserve(rows.device, &bench->blocks,
                          (size_t)bench->pattern.blocks.count * BLOCK_VALUES * sizeof(float));
}

static Status read_floats(Bench *bench, const Buffer *buffer, int64_t count, FloatArray *floats)
{
    TRY(array_resize(floats, count));
    return buffer_read(bench->rig.device, buffer, floats->items, (size_t)count * sizeof(float),
                       &bench->rig.error);
}

static Status copy_to_host(Bench *bench)
{
    const TetrahedronTables *tables = &bench->energy.tables;
    ScalarSolid *scalar = &bench->scalar;
    int64_t count = tables->tiling.count;
    *scalar = (ScalarSolid){.count = (int)count,
                            .corners = tables->corners.items,
                            .tetrahedra = tables->tetrahedra.items,
                            .traits = tables->traits.items,
                            .rate = RATE};
    TRY(read_floats(bench, bench->energy.outsets, count * OUTSET_FIELDS, &scalar->outsets));
    TRY(read_floats(bench, bench->shifts, 4LL * system_row_count(bench->rig.system),
                    &scalar->shifts));
    TRY(array_resize(&scalar->corner_forces, count * TETRAHEDRON_NODES * 4));
    return array_resize(&scalar->blocks, count * TETRAHEDRON_COUPLINGS * BLOCK_VALUES);
}

static Status run_scalar(void *context)
{
    scalar_solid_elements(&((Bench *)context)->scalar);
    return STATUS_OK;
}

/* The read waits for the device. */
static Status run_device(void *context)
{
    Bench *bench = context;
    const TetrahedronEnergy *energy = &bench->energy;
    LAUNCH(bench->rig.device, solid_elements, energy->tables.tiling.count,
           .corners = energy->corners, .tetrahedra = energy->tetrahedra, .traits = energy->traits,
           .outsets = energy->outsets, .shifts = bench->shifts,
           .corner_forces = energy->corner_forces, .blocks = bench->blocks, .rate = RATE);
    return read_floats(bench, energy->corner_forces, 1, &bench->answers);
}

static Status check(Bench *bench, const Buffer *buffer, const FloatArray *expected)
{
    TRY(read_floats(bench, buffer, expected->count, &bench->answers));
    double differences = 0;
    double sizes = 0;
    for (int index = 0; index < expected->count; index++) {
        differences += square(bench->answers.items[index] - expected->items[index]);
        sizes += square(expected->items[index]);
    }
    if (!(differences < square(AGREEMENT) * sizes)) {
        return FAIL(&bench->rig.error, STATUS_FAILED, "the two forms differ by %g",
                    sqrt(differences / sizes));
    }
    return STATUS_OK;
}

static Status measure(Bench *bench, const char *kind, const char *path)
{
    bool is_scalar = strcmp(kind, "scalar") == 0;
    TRY(device_open(is_scalar ? "cpu" : kind, NULL, &bench->rig.device, &bench->rig.error));
    TRY(load(bench, path));
    TRY(twist(bench));
    TRY(copy_to_host(bench));
    TRY(run_scalar(bench));
    TRY(run_device(bench));
    TRY(check(bench, bench->energy.corner_forces, &bench->scalar.corner_forces));
    TRY(check(bench, bench->blocks, &bench->scalar.blocks));
    double seconds = 0;
    TRY(time_median(is_scalar ? run_scalar : run_device, bench, LEAST_RUNS, &seconds));
    printf("{\"nanoseconds\": %g}\n", 1e9 * seconds / bench->packed.tetrahedra.count);
    return STATUS_OK;
}

int main(int count, char **words)
{
    static Bench bench = {.rig.error = {"usage: solid_kernel scalar|DEVICE SCENE"}};
    Status status = count == 3 ? measure(&bench, words[1], words[2]) : STATUS_BAD_INPUT;
    TETRAHEDRON_ELEMENTS.free(&bench.energy);
    buffers_free(&bench.coarse, &bench.fine, &bench.shifts, &bench.blocks);
    return rig_close(&bench.rig, status);
}
