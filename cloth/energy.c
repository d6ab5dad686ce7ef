#include "cloth/energy.h"

#include <stdlib.h>

#include "cloth/face_tables.h"
#include "cloth/solid/solid_energy.h"
#include "gpu/launch.h"

/* The free angles' system has eigenvalues up to 1 once scaled by its bound, and down to about this
 * on faces four times as long as they are wide. */
static const double SLOWEST_RELAXATION = 0.03;

typedef enum Table {
    STENCILS,
    MEMBRANES,
    BENDINGS,
    SOURCE_STARTS,
    SOURCES,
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
    Device *device;
    Pool *pool;
    System *system;
    FaceTables faces;
    SolidEnergy solids;
    Buffer *tables[TABLE_COUNT];
    FloatArray staging;
    float rate; /* 1/s */
};

Status energy_create(Device *device, Pool *pool, Energy **energy)
{
    Energy *made = calloc(1, sizeof *made);
    if (!made) {
        return STATUS_NO_MEMORY;
    }
    made->device = device;
    made->pool = pool;
    made->solids.device = device;
    Status status = system_create(device, &made->system);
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
    system_free(energy->system);
    face_tables_free(&energy->faces);
    solid_energy_free(&energy->solids);
    array_free(&energy->staging);
    free(energy);
}

System *energy_system(const Energy *energy)
{
    return energy->system;
}

Status energy_clear_angles(Energy *energy)
{
    size_t bytes = (size_t)energy->faces.tiling.count * SIDE_FIELDS * sizeof(float);
    return buffer_zero(energy->device, &energy->tables[FREE_ANGLES], bytes);
}

static Status make_room(Energy *energy)
{
    Device *device = energy->device;
    Buffer **tables = energy->tables;
    size_t field_bytes = (size_t)energy->faces.tiling.count * sizeof(float);
    size_t row_bytes = (size_t)system_row_count(energy->system) * sizeof(float);
    TRY(energy_clear_angles(energy));
    for (int table = NUDGES; table <= NEW_MOMENTS; table++) {
        TRY(buffer_reserve(device, &tables[table], SIDE_FIELDS * field_bytes));
    }
    TRY(buffer_reserve(device, &tables[STARTS], START_FIELDS * field_bytes));
    TRY(buffer_reserve(device, &tables[FACE_FORCES], field_bytes * 4 * STENCIL_NODES));
    return buffer_reserve(device, &tables[PARTIALS], field_bytes + row_bytes);
}

Status energy_set_mesh(Energy *energy, const Model *model, const Packed *packed, Error *error)
{
    FaceTables *faces = &energy->faces;
    Device *device = energy->device;
    TRY(face_tables_build(faces, model, packed, energy->system, energy->pool));
    TRY(solid_energy_set_mesh(&energy->solids, packed, energy->system, &faces->couplings));
    TRY(system_set_pattern(energy->system, faces->couplings.items, faces->couplings.count, error));
    TRY(buffer_write_array(device, &energy->tables[STENCILS], &faces->stencils));
    TRY(buffer_write_array(device, &energy->tables[MEMBRANES], &faces->membranes));
    TRY(buffer_write_array(device, &energy->tables[BENDINGS], &faces->bendings));
    TRY(buffer_write_array(device, &energy->tables[SOURCE_STARTS], &faces->tiling.source_starts));
    TRY(buffer_write_array(device, &energy->tables[SOURCES], &faces->tiling.sources));
    return make_room(energy);
}

Status energy_flow(Energy *energy, Packed *packed)
{
    return solid_energy_flow(&energy->solids, packed, energy->pool);
}

static void put_vec3(float *fields, ptrdiff_t stride, Vec3 value)
{
    fields[0] = (float)value.x;
    fields[stride] = (float)value.y;
    fields[2 * stride] = (float)value.z;
}

/* The leading 24 bits of each coordinate, which a float holds exactly (Dekker 1971). A cast to
 * float and back would do, but gcc 12's vectoriser drops it. */
static Vec3 coarse_part(Vec3 value)
{
    Vec3 scaled = vec3_scale(value, 0x1p29 + 1);
    return vec3_sub(scaled, vec3_sub(scaled, value));
}

/* Writes a quad a row, each `expression` of the row's `node`. */
#define WRITE_QUADS(energy, table, expression)                                                     \
    do {                                                                                           \
        int rows = system_row_count((energy)->system);                                             \
        const int *nodes = system_row_nodes((energy)->system);                                     \
        TRY(array_resize_zeroed(&(energy)->staging, 4LL * rows));                                  \
        for (ptrdiff_t row = 0; row < rows; row++) {                                               \
            int node = nodes[row];                                                                 \
            if (node >= 0) {                                                                       \
                put_vec3(&(energy)->staging.items[4 * row], 1, (expression));                      \
            }                                                                                      \
        }                                                                                          \
        TRY(buffer_write_array((energy)->device, &(energy)->tables[table], &(energy)->staging));   \
    } while (0)

static Status write_rows(Energy *energy, const Vec3 *positions, const NodeLoad *loads)
{
    int rows = system_row_count(energy->system);
    const int *nodes = system_row_nodes(energy->system);
    TRY(array_resize_zeroed(&energy->staging, (int64_t)rows * ROW_FIELDS));
    float *table = energy->staging.items;
    for (int row = 0; row < rows; row++) {
        if (nodes[row] < 0) {
            continue;
        }
        const NodeLoad *load = &loads[nodes[row]];
        put_vec3(&table[TILE_INDEX(row, ROW_TARGET, ROW_FIELDS)], BIN_ROWS, load->target);
        put_vec3(&table[TILE_INDEX(row, ROW_NORMAL, ROW_FIELDS)], BIN_ROWS, load->normal);
        put_vec3(&table[TILE_INDEX(row, ROW_PLACE, ROW_FIELDS)], BIN_ROWS,
                 vec3_sub(positions[nodes[row]], positions[0]));
        table[TILE_INDEX(row, ROW_INERTIA, ROW_FIELDS)] = (float)load->inertia;
        table[TILE_INDEX(row, ROW_AIR, ROW_FIELDS)] = (float)load->air;
        table[TILE_INDEX(row, ROW_DRAG, ROW_FIELDS)] = (float)load->drag;
    }
    return buffer_write_array(energy->device, &energy->tables[ROWS], &energy->staging);
}

Status energy_start_step(Energy *energy, const Vec3 *positions, const NodeLoad *loads,
                         double length)
{
    Buffer **tables = energy->tables;
    energy->rate = (float)(1 / length);
    TRY(write_rows(energy, positions, loads));
    WRITE_QUADS(energy, COARSE_POSITIONS, coarse_part(positions[node]));
    WRITE_QUADS(energy, FINE_POSITIONS, vec3_sub(positions[node], coarse_part(positions[node])));
    LAUNCH(energy->device, cloth_start, energy->faces.tiling.count, .stencils = tables[STENCILS],
           .membranes = tables[MEMBRANES], .bendings = tables[BENDINGS],
           .coarse_positions = tables[COARSE_POSITIONS], .fine_positions = tables[FINE_POSITIONS],
           .starts = tables[STARTS]);
    solid_energy_start_step(&energy->solids, tables[COARSE_POSITIONS], tables[FINE_POSITIONS]);
    return STATUS_OK;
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
        LAUNCH(energy->device, cloth_relax, energy->faces.tiling.count,
               .stencils = tables[STENCILS], .bendings = tables[BENDINGS], .angles = tables[ANGLES],
               .moments = tables[MOMENTS], .free_angles = tables[FREE_ANGLES],
               .nudges = tables[NUDGES], .new_moments = tables[NEW_MOMENTS], .carry = (float)carry,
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
    WRITE_QUADS(energy, SHIFTS, vec3_sub(to[node], from[node]));
    LAUNCH(energy->device, cloth_angles, energy->faces.tiling.count, .stencils = tables[STENCILS],
           .membranes = tables[MEMBRANES], .bendings = tables[BENDINGS], .starts = tables[STARTS],
           .shifts = tables[SHIFTS], .free_angles = tables[FREE_ANGLES], .turns = tables[TURNS],
           .angles = tables[ANGLES], .moments = tables[MOMENTS], .rate = energy->rate);
    relax_free_angles(energy, sweeps);
    return STATUS_OK;
}

Status energy_linearise(Energy *energy, const Vec3 *outside_forces)
{
    Buffer **tables = energy->tables;
    const SystemBuffers *system = system_buffers(energy->system);
    int row_count = system_row_count(energy->system);
    if (outside_forces) {
        WRITE_QUADS(energy, OUTSIDE_FORCES, outside_forces[node]);
    } else {
        TRY(buffer_zero(energy->device, &tables[OUTSIDE_FORCES], (size_t)row_count * QUAD_BYTES));
    }
    LAUNCH(energy->device, cloth_faces, energy->faces.tiling.count, .stencils = tables[STENCILS],
           .membranes = tables[MEMBRANES], .bendings = tables[BENDINGS], .starts = tables[STARTS],
           .shifts = tables[SHIFTS], .moments = tables[MOMENTS], .turns = tables[TURNS],
           .face_forces = tables[FACE_FORCES], .blocks = system->blocks, .rate = energy->rate);
    solid_energy_linearise(&energy->solids, energy->system, tables[SHIFTS], energy->rate,
                           tables[OUTSIDE_FORCES]);
    LAUNCH(energy->device, cloth_rows, row_count, .rows = tables[ROWS], .shifts = tables[SHIFTS],
           .outside_forces = tables[OUTSIDE_FORCES], .source_starts = tables[SOURCE_STARTS],
           .sources = tables[SOURCES], .face_forces = tables[FACE_FORCES], .right = system->right,
           .mass = system->mass, .places = system->places);
    return STATUS_OK;
}

Status energy_read_direction(Energy *energy, Vec3 *direction, Error *error)
{
    int rows = system_row_count(energy->system);
    const int *nodes = system_row_nodes(energy->system);
    const void *view = NULL;
    TRY(buffer_view(energy->device, system_buffers(energy->system)->solution,
                    (size_t)rows * QUAD_BYTES, &view, error));
    const float *quad = view;
    for (int row = 0; row < rows; row++, quad += 4) {
        if (nodes[row] >= 0) {
            direction[nodes[row]] = vec3(quad[0], quad[1], quad[2]);
        }
    }
    return STATUS_OK;
}

Status energy_change(Energy *energy, double reach, double *change, Error *error)
{
    Buffer **tables = energy->tables;
    const Buffer *direction = system_buffers(energy->system)->solution;
    int faces = energy->faces.tiling.count;
    int rows = system_row_count(energy->system);
    double of_faces = 0;
    double of_rows = 0;
    double of_solids = 0;
    LAUNCH(energy->device, cloth_face_change, faces, .stencils = tables[STENCILS],
           .membranes = tables[MEMBRANES], .bendings = tables[BENDINGS], .starts = tables[STARTS],
           .shifts = tables[SHIFTS], .direction = direction, .turns = tables[TURNS],
           .moments = tables[MOMENTS], .partials = tables[PARTIALS], .rate = energy->rate,
           .reach = (float)reach);
    TRY(buffer_sum(energy->device, tables[PARTIALS], faces, &of_faces, error));
    LAUNCH(energy->device, cloth_row_change, rows, .rows = tables[ROWS], .shifts = tables[SHIFTS],
           .direction = direction, .partials = tables[PARTIALS], .reach = (float)reach);
    TRY(buffer_sum(energy->device, tables[PARTIALS], rows, &of_rows, error));
    TRY(solid_energy_change(&energy->solids, energy->system, tables[SHIFTS], energy->rate, reach,
                            &of_solids, error));
    *change = of_faces + of_rows + of_solids;
    return STATUS_OK;
}
