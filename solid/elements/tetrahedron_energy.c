#include "solid/elements/tetrahedron_energy.h"

#include "gpu/launch.h"
#include "mesh/checksum.h"
#include "solid/elements/flow.h"

enum {
    TETRAHEDRA_PER_CHUNK = 256
};

static void free_tetrahedra(void *self)
{
    TetrahedronEnergy *energy = self;
    tetrahedron_tables_free(&energy->tables);
    buffers_free(&energy->corners, &energy->tetrahedra, &energy->traits, &energy->outsets,
                 &energy->source_starts, &energy->sources, &energy->corner_forces);
}

static uint64_t hash(const Packed *packed, uint64_t seed)
{
    for (int index = 0; index < packed->objects.count; index++) {
        const PackedObject *object = &packed->objects.items[index];
        if (object->id.kind == OBJECT_SOLID) { /* its material may change between frames */
            seed = XXH3_64bits_withSeed(packed->tetrahedra.items[object->first_element].material,
                                        sizeof(SolidMaterial), seed);
        }
    }
    return array_checksum(&packed->tetrahedra, seed);
}

static Status connect(void *self, const Packed *packed, Rows rows, Pattern *pattern, int *count)
{
    TetrahedronEnergy *energy = self;
    *count = 0;
    if (packed->tetrahedra.count > 0) {
        energy->first_coupling = pattern->blocks.count;
        TRY(tetrahedron_tables_build(&energy->tables, packed, rows.system, &pattern->blocks));
        *count = energy->tables.tiling.count;
    }
    return STATUS_OK;
}

static Status measure(void *self, const Model *model, const Packed *packed, Rows rows)
{
    (void)model;
    (void)packed;
    TetrahedronEnergy *energy = self;
    Device *device = rows.device;
    TetrahedronTables *tables = &energy->tables;
    TRY(buffer_lend_array(device, &energy->corners, &tables->corners));
    TRY(buffer_write_array(device, &energy->tetrahedra, &tables->tetrahedra));
    TRY(buffer_write_array(device, &energy->traits, &tables->traits));
    TRY(buffer_lend_array(device, &energy->source_starts, &tables->tiling.source_starts));
    TRY(buffer_lend_array(device, &energy->sources, &tables->tiling.sources));
    size_t count = (size_t)tables->tiling.count;
    TRY(buffer_reserve(device, &energy->outsets, count * OUTSET_FIELDS * sizeof(float)));
    return buffer_reserve(device, &energy->corner_forces, count * TETRAHEDRON_NODES * QUAD_BYTES);
}

/* For a kernel over the tetrahedra. Each reads their corners and rest shapes. */
#define LAUNCH_TETRAHEDRA(energy, pass, name, ...)                                                 \
    LAUNCH((pass)->rows.device, name, (energy)->tables.tiling.count, .corners = (energy)->corners, \
           .tetrahedra = (energy)->tetrahedra, .outsets = (energy)->outsets, __VA_ARGS__)

static void start_step(void *self, const ElementPass *pass)
{
    TetrahedronEnergy *energy = self;
    LAUNCH_TETRAHEDRA(energy, pass, solid_start, .coarse_positions = pass->coarse_positions,
                      .fine_positions = pass->fine_positions);
}

static CornerForces linearise(void *self, const ElementPass *pass)
{
    TetrahedronEnergy *energy = self;
    LAUNCH_TETRAHEDRA(energy, pass, solid_elements, .traits = energy->traits,
                      .shifts = pass->shifts, .corner_forces = energy->corner_forces,
                      .blocks = system_buffers(pass->rows.system)->blocks,
                      .first_coupling = energy->first_coupling, .rate = pass->rate);
    return (CornerForces){energy->source_starts, energy->sources, energy->corner_forces};
}

static void change(void *self, const ElementPass *pass, float step_size, Buffer *partials)
{
    TetrahedronEnergy *energy = self;
    LAUNCH_TETRAHEDRA(energy, pass, solid_change, .traits = energy->traits, .shifts = pass->shifts,
                      .direction = system_buffers(pass->rows.system)->solution,
                      .partials = partials, .rate = pass->rate, .step_size = step_size);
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

static Status flow(void *self, Packed *packed, Rows rows, bool *any_yields)
{
    TetrahedronEnergy *energy = self;
    *any_yields = false;
    for (int index = 0; index < packed->tetrahedra.count && !*any_yields; index++) {
        *any_yields = packed->tetrahedra.items[index].material->yield_strain > 0;
    }
    if (!*any_yields) {
        return STATUS_OK;
    }
    Flowing flowing = {&energy->tables, packed};
    pool_run(rows.pool, packed->tetrahedra.count, TETRAHEDRA_PER_CHUNK, flow_chunk, &flowing);
    return buffer_write_array(rows.device, &energy->tetrahedra, &energy->tables.tetrahedra);
}

const Elements TETRAHEDRON_ELEMENTS = {
    .size = sizeof(TetrahedronEnergy),
    .free = free_tetrahedra,
    .hash = hash,
    .link = tetrahedra_link,
    .connect = connect,
    .measure = measure,
    .start_step = start_step,
    .linearise = linearise,
    .change = change,
    .flow = flow,
};
