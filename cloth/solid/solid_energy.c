#include "cloth/solid/solid_energy.h"

#include "cloth/solid/flow.h"
#include "gpu/launch.h"

enum {
    TETRAHEDRA_PER_CHUNK = 256
};

void solid_energy_free(SolidEnergy *energy)
{
    tetrahedron_tables_free(&energy->tables);
    buffers_free(&energy->corners, &energy->tetrahedra, &energy->traits, &energy->outsets,
                 &energy->source_starts, &energy->sources, &energy->corner_forces,
                 &energy->partials);
}

Status solid_energy_set_mesh(SolidEnergy *energy, const Packed *packed, const System *system,
                             CouplingArray *couplings)
{
    Device *device = energy->device;
    TetrahedronTables *tables = &energy->tables;
    energy->count = 0;
    if (packed->tetrahedra.count == 0) {
        return STATUS_OK;
    }
    energy->first_coupling = couplings->count;
    TRY(tetrahedron_tables_build(tables, packed, system, couplings));
    energy->count = tables->tiling.count;
    TRY(buffer_lend_array(device, &energy->corners, &tables->corners));
    TRY(buffer_write_array(device, &energy->tetrahedra, &tables->tetrahedra));
    TRY(buffer_write_array(device, &energy->traits, &tables->traits));
    TRY(buffer_lend_array(device, &energy->source_starts, &tables->tiling.source_starts));
    TRY(buffer_lend_array(device, &energy->sources, &tables->tiling.sources));
    size_t count = (size_t)energy->count;
    TRY(buffer_reserve(device, &energy->outsets, count * OUTSET_FIELDS * sizeof(float)));
    TRY(buffer_reserve(device, &energy->corner_forces, count * TETRAHEDRON_NODES * QUAD_BYTES));
    return buffer_reserve(device, &energy->partials, count * sizeof(float));
}

typedef struct Flowing {
    TetrahedronTables *tables;
    Packed *packed;
} Flowing;

static void flow_chunk(void *context, int first, int end)
{
    const Flowing *flowing = context;
    Packed *packed = flowing->packed;
    for (int index = first; index < end; index++) {
        if (tetrahedron_flow(&packed->tetrahedra.items[index], packed->positions.items)) {
            tetrahedron_tables_reshape(flowing->tables, packed, index);
        }
    }
}

Status solid_energy_flow(SolidEnergy *energy, Packed *packed, Pool *pool, bool *any_yields)
{
    *any_yields = false;
    for (int index = 0; index < packed->tetrahedra.count && !*any_yields; index++) {
        *any_yields = packed->tetrahedra.items[index].material->yield_strain > 0;
    }
    if (!*any_yields) {
        return STATUS_OK;
    }
    Flowing flowing = {&energy->tables, packed};
    pool_run(pool, packed->tetrahedra.count, TETRAHEDRA_PER_CHUNK, flow_chunk, &flowing);
    return buffer_write_array(energy->device, &energy->tetrahedra, &energy->tables.tetrahedra);
}

void solid_energy_start_step(SolidEnergy *energy, const Buffer *coarse_positions,
                             const Buffer *fine_positions)
{
    if (energy->count > 0) {
        LAUNCH(energy->device, solid_start, energy->count, .corners = energy->corners,
               .tetrahedra = energy->tetrahedra, .coarse_positions = coarse_positions,
               .fine_positions = fine_positions, .outsets = energy->outsets);
    }
}

void solid_energy_linearise(SolidEnergy *energy, const System *system, const Buffer *shifts,
                            float rate, Buffer *forces)
{
    if (energy->count == 0) {
        return;
    }
    LAUNCH(energy->device, solid_elements, energy->count, .corners = energy->corners,
           .tetrahedra = energy->tetrahedra, .traits = energy->traits, .outsets = energy->outsets,
           .shifts = shifts, .corner_forces = energy->corner_forces,
           .blocks = system_buffers(system)->blocks, .first_coupling = energy->first_coupling,
           .rate = rate);
    LAUNCH(energy->device, solid_rows, system_row_count(system),
           .source_starts = energy->source_starts, .sources = energy->sources,
           .corner_forces = energy->corner_forces, .forces = forces);
}

Status solid_energy_change(SolidEnergy *energy, const System *system, const Buffer *shifts,
                           float rate, double reach, double *change, Error *error)
{
    *change = 0;
    if (energy->count == 0) {
        return STATUS_OK;
    }
    LAUNCH(energy->device, solid_change, energy->count, .corners = energy->corners,
           .tetrahedra = energy->tetrahedra, .traits = energy->traits, .outsets = energy->outsets,
           .shifts = shifts, .direction = system_buffers(system)->solution,
           .partials = energy->partials, .rate = rate, .reach = (float)reach);
    return buffer_sum(energy->device, energy->partials, energy->count, change, error);
}
