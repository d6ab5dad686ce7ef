#include "cloth/energy.h"

#include <stdlib.h>

#include "cloth/face_tables.h"
#include "cloth/solid/solid_energy.h"
#include "gpu/launch.h"

/* The free angles' system has eigenvalues up to 1 once scaled by its bound, and down to about this
 * on faces four times as long as they are wide. */
static const double SLOWEST_RELAXATION = 0.03;

typedef enum Table {
    STARTS,
    FREE_ANGLES,
    NUDGES,
    TURNS,
    ANGLES,
    MOMENTS,
    NEW_MOMENTS,
    FACE_FORCES,
    COARSE_POSITIONS,
    FINE_POSITIONS,
    ROWS,
    SHIFTS,
    OUTSIDE_FORCES,
    PARTIALS,
    TABLE_COUNT
} Table;

struct Energy {
    Rows rows;
    FaceTables faces;
    SolidEnergy solids;
    Buffer *tables[TABLE_COUNT];
    float rate; /* 1/s */
    bool has_mesh;
    uint64_t fingerprint; /* of that mesh */
};

/* For a kernel over the faces. Each reads their stencils and bending. */
#define LAUNCH_FACES(energy, name, ...)                                                            \
    LAUNCH((energy)->rows.device, name, (energy)->faces.tiling.count,                              \
           .stencils = (energy)->faces.device.stencils,                                            \
           .bendings = (energy)->faces.device.bendings, __VA_ARGS__)

Status energy_create(Device *device, Pool *pool, Energy **energy)
{
    Energy *made = calloc(1, sizeof *made);
    if (!made) {
        return STATUS_NO_MEMORY;
    }
    made->rows = (Rows){.device = device, .pool = pool};
    made->solids.device = device;
    Status status = system_create(device, &made->rows.system);
    if (status != STATUS_OK) {
        free(made);
        return status;
    }
    *energy = made;
    return STATUS_OK;
}

void energy_free(Energy *energy)
{
    if (!energy) {
        return;
    }
    for (int table = 0; table < TABLE_COUNT; table++) {
        buffer_free(&energy->tables[table]);
    }
    system_free(energy->rows.system);
    face_tables_free(&energy->faces);
    solid_energy_free(&energy->solids);
    free(energy);
}

System *energy_system(const Energy *energy)
{
    return energy->rows.system;
}

Status energy_clear_angles(Energy *energy)
{
    size_t bytes = (size_t)energy->faces.tiling.count * SIDE_FIELDS * sizeof(float);
    return buffer_zero(energy->rows.device, &energy->tables[FREE_ANGLES], bytes);
}

static Status make_room(Energy *energy)
{
    Device *device = energy->rows.device;
    Buffer **tables = energy->tables;
    size_t field_bytes = (size_t)energy->faces.tiling.count * sizeof(float);
    size_t row_bytes = (size_t)system_row_count(energy->rows.system) * sizeof(float);
    TRY(energy_clear_angles(energy));
    for (int table = NUDGES; table <= NEW_MOMENTS; table++) {
        TRY(buffer_reserve(device, &tables[table], SIDE_FIELDS * field_bytes));
    }
    TRY(buffer_reserve(device, &tables[STARTS], START_FIELDS * field_bytes));
    TRY(buffer_reserve(device, &tables[FACE_FORCES], field_bytes * 4 * FACE_CORNERS));
    return buffer_reserve(device, &tables[PARTIALS], field_bytes + row_bytes);
}

typedef struct NewMesh {
    Energy *energy;
    const Model *model;
    const Packed *packed;
    Error *error;
} NewMesh;

static Status measure_faces(void *context)
{
    const NewMesh *mesh = context;
    TRY(face_tables_measure(&mesh->energy->faces, mesh->model, mesh->packed, mesh->energy->rows));
    return make_room(mesh->energy);
}

static Status set_pattern(void *context)
{
    const NewMesh *mesh = context;
    const CouplingArray *couplings = &mesh->energy->faces.couplings;
    return system_set_pattern(mesh->energy->rows.system, couplings->items, couplings->count,
                              mesh->error);
}

Status energy_set_mesh(Energy *energy, const Model *model, const Packed *packed, Error *error)
{
    uint64_t fingerprint = elements_fingerprint(packed, model);
    if (energy->has_mesh && fingerprint == energy->fingerprint) {
        TRY(system_restart(energy->rows.system, error));
        return energy_clear_angles(energy);
    }
    energy->has_mesh = false;
    TRY(face_tables_connect(&energy->faces, packed, energy->rows));
    TRY(solid_energy_set_mesh(&energy->solids, packed, energy->rows.system,
                              &energy->faces.couplings));
    NewMesh mesh = {energy, model, packed, error};
    TRY(device_overlap(energy->rows.device, measure_faces, set_pattern, &mesh));
    array_retire(&energy->faces.couplings);
    energy->has_mesh = true;
    energy->fingerprint = fingerprint;
    return STATUS_OK;
}

void energy_rest(Energy *energy)
{
    buffer_discard(system_buffers(energy->rows.system)->blocks);
}

Status energy_flow(Energy *energy, Packed *packed)
{
    bool may_have_flowed = false;
    Status status = solid_energy_flow(&energy->solids, packed, energy->rows.pool, &may_have_flowed);
    energy->has_mesh &= !may_have_flowed;
    return status;
}

Status energy_start_step(Energy *energy, const Vec3 *positions, double length)
{
    Buffer **tables = energy->tables;
    energy->rate = (float)(1 / length);
    TRY(rows_write_positions(energy->rows, &tables[COARSE_POSITIONS], &tables[FINE_POSITIONS],
                             positions));
    LAUNCH_FACES(energy, cloth_start, .membranes = energy->faces.device.membranes,
                 .coarse_positions = tables[COARSE_POSITIONS],
                 .fine_positions = tables[FINE_POSITIONS], .starts = tables[STARTS]);
    solid_energy_start_step(&energy->solids, tables[COARSE_POSITIONS], tables[FINE_POSITIONS]);
    return STATUS_OK;
}

Status energy_set_loads(Energy *energy, const Vec3 *positions, const NodeLoad *loads)
{
    return rows_write_loads(energy->rows, &energy->tables[ROWS], loads, positions);
}

/* Chebyshev's iteration (Saad 2003, algorithm 12.1). It needs no sums over the mesh. */
static void relax_free_angles(Energy *energy, int sweeps)
{
    Buffer **tables = energy->tables;
    double middle = (1 + SLOWEST_RELAXATION) / 2;
    double radius = (1 - SLOWEST_RELAXATION) / 2;
    double ratio = radius / middle;
    double carry = 0;
    double gain = 1 / middle;
    for (int sweep = 0; sweep < sweeps; sweep++) {
        LAUNCH_FACES(energy, cloth_relax, .angles = tables[ANGLES], .moments = tables[MOMENTS],
                     .free_angles = tables[FREE_ANGLES], .nudges = tables[NUDGES],
                     .new_moments = tables[NEW_MOMENTS], .carry = (float)carry,
                     .gain = (float)gain);
        Buffer *latest = tables[NEW_MOMENTS];
        tables[NEW_MOMENTS] = tables[MOMENTS];
        tables[MOMENTS] = latest;
        double next_ratio = 1 / (2 * middle / radius - ratio);
        carry = next_ratio * ratio;
        gain = 2 * next_ratio / radius;
        ratio = next_ratio;
    }
}

Status energy_move(Energy *energy, const Vec3 *from, const Vec3 *to, int sweeps)
{
    Buffer **tables = energy->tables;
    TRY(rows_write_quads(energy->rows, &tables[SHIFTS], to, from));
    LAUNCH_FACES(energy, cloth_angles, .membranes = energy->faces.device.membranes,
                 .starts = tables[STARTS], .shifts = tables[SHIFTS],
                 .free_angles = tables[FREE_ANGLES], .turns = tables[TURNS],
                 .angles = tables[ANGLES], .moments = tables[MOMENTS], .rate = energy->rate);
    relax_free_angles(energy, sweeps);
    return STATUS_OK;
}

Status energy_linearise(Energy *energy, const Vec3 *outside_forces)
{
    Buffer **tables = energy->tables;
    const SystemBuffers *system = system_buffers(energy->rows.system);
    int row_count = system_row_count(energy->rows.system);
    if (outside_forces) {
        TRY(rows_write_quads(energy->rows, &tables[OUTSIDE_FORCES], outside_forces, NULL));
    } else {
        TRY(buffer_zero(energy->rows.device, &tables[OUTSIDE_FORCES],
                        (size_t)row_count * QUAD_BYTES));
    }
    LAUNCH_FACES(energy, cloth_faces, .membranes = energy->faces.device.membranes,
                 .starts = tables[STARTS], .shifts = tables[SHIFTS], .moments = tables[MOMENTS],
                 .turns = tables[TURNS], .face_forces = tables[FACE_FORCES],
                 .blocks = system->blocks, .rate = energy->rate);
    solid_energy_linearise(&energy->solids, energy->rows.system, tables[SHIFTS], energy->rate,
                           tables[OUTSIDE_FORCES]);
    LAUNCH(energy->rows.device, cloth_rows, row_count, .rows = tables[ROWS],
           .shifts = tables[SHIFTS], .outside_forces = tables[OUTSIDE_FORCES],
           .source_starts = energy->faces.device.source_starts,
           .sources = energy->faces.device.sources, .face_forces = tables[FACE_FORCES],
           .right = system->right, .mass = system->mass, .places = system->places);
    return STATUS_OK;
}

Status energy_read_direction(Energy *energy, Vec3 *direction, int node_count, Error *error)
{
    return rows_read_quads(energy->rows, system_buffers(energy->rows.system)->solution, direction,
                           node_count, error);
}

Status energy_change(Energy *energy, double reach, double *change, Error *error)
{
    Buffer **tables = energy->tables;
    const Buffer *direction = system_buffers(energy->rows.system)->solution;
    int faces = energy->faces.tiling.count;
    int rows = system_row_count(energy->rows.system);
    double of_solids = 0;
    LAUNCH_FACES(energy, cloth_face_change, .membranes = energy->faces.device.membranes,
                 .starts = tables[STARTS], .shifts = tables[SHIFTS], .direction = direction,
                 .turns = tables[TURNS], .moments = tables[MOMENTS], .partials = tables[PARTIALS],
                 .rate = energy->rate, .reach = (float)reach);
    LAUNCH(energy->rows.device, cloth_row_change, rows, .rows = tables[ROWS],
           .shifts = tables[SHIFTS], .direction = direction, .partials = tables[PARTIALS],
           .face_count = faces, .reach = (float)reach);
    TRY(buffer_sum(energy->rows.device, tables[PARTIALS], faces + rows, change, error));
    TRY(solid_energy_change(&energy->solids, energy->rows.system, tables[SHIFTS], energy->rate,
                            reach, &of_solids, error));
    *change += of_solids;
    return STATUS_OK;
}
