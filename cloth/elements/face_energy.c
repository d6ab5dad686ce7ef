#include "cloth/elements/face_energy.h"

#include "cloth/elements/yielding.h"
#include "gpu/launch.h"
#include "mesh/checksum.h"
#include "model/objects/regions.h"

/* The free angles' system has eigenvalues up to 1 once scaled by its bound, and down to about this
 * on faces four times as long as they are wide. */
static const double SLOWEST_RELAXATION = 0.03;

typedef enum Table {
    STARTS,
    FREE_ANGLES,
    NUDGES,
    TURNS,
    MOMENTS,
    NEW_MOMENTS,
    FACE_FORCES,
    TABLE_COUNT
} Table;

typedef struct FaceEnergy {
    FaceTables faces;
    Yielding yielding;
    Buffer *tables[TABLE_COUNT];
    bool restarts;  /* at the next step */
    bool has_limit; /* on some cloth's strain */
} FaceEnergy;

/* For a kernel over the faces. Each reads their stencils and bending. */
#define LAUNCH_FACES(energy, pass, name, ...)                                                      \
    LAUNCH((pass)->rows.device, name, (energy)->faces.tiling.count,                                \
           .stencils = (energy)->faces.device.stencils,                                            \
           .bendings = (energy)->faces.device.bendings, __VA_ARGS__)

static void free_faces(void *self)
{
    FaceEnergy *energy = self;
    for (int table = 0; table < TABLE_COUNT; table++) {
        buffer_free(&energy->tables[table]);
    }
    yielding_free(&energy->yielding);
    face_tables_free(&energy->faces);
}

static uint64_t hash(const Packed *packed, uint64_t seed)
{
    for (int index = 0; index < packed->objects.count; index++) {
        seed = XXH3_64bits_withSeed(&packed->objects.items[index].materials, sizeof seed, seed);
    }
    return array_checksum(&packed->faces, array_checksum(&packed->creases, seed));
}

static Status connect(void *self, const Packed *packed, Rows rows, Pattern *pattern, int *count)
{
    FaceEnergy *energy = self;
    TRY(face_tables_connect(&energy->faces, packed, rows, pattern));
    *count = energy->faces.tiling.count;
    return STATUS_OK;
}

static void restart(void *self)
{
    ((FaceEnergy *)self)->restarts = true;
}

static Status measure(void *self, const Model *model, const Packed *packed, Rows rows)
{
    FaceEnergy *energy = self;
    Buffer **tables = energy->tables;
    size_t field_bytes = (size_t)energy->faces.tiling.count * sizeof(float);
    TRY(face_tables_measure(&energy->faces, model, packed, rows));
    TRY(yielding_measure(&energy->yielding, model, packed));
    restart(energy);
    energy->has_limit = false;
    for (int cloth = 0; cloth < model->cloths.count; cloth++) {
        const Cloth *own = &model->cloths.items[cloth];
        for (int index = 0; index < cloth_material_count(own); index++) {
            energy->has_limit |= cloth_material(own, index)->strain_limit > 0;
        }
    }
    for (int table = FREE_ANGLES; table <= NEW_MOMENTS; table++) {
        TRY(buffer_reserve(rows.device, &tables[table], SIDE_FIELDS * field_bytes));
    }
    TRY(buffer_reserve(rows.device, &tables[STARTS], START_FIELDS * field_bytes));
    return buffer_reserve(rows.device, &tables[FACE_FORCES], field_bytes * 4 * FACE_CORNERS);
}

static void start_step(void *self, const ElementPass *pass)
{
    FaceEnergy *energy = self;
    LAUNCH_FACES(energy, pass, cloth_start, .membranes = energy->faces.device.membranes,
                 .coarse_positions = pass->coarse_positions, .fine_positions = pass->fine_positions,
                 .starts = energy->tables[STARTS], .free_angles = energy->tables[FREE_ANGLES],
                 .is_first = energy->restarts);
    energy->restarts = false;
}

/* Chebyshev's iteration (Saad 2003, algorithm 12.1). It needs no sums over the mesh. */
static void relax_free_angles(FaceEnergy *energy, const ElementPass *pass, int sweeps)
{
    Buffer **tables = energy->tables;
    double middle = (1 + SLOWEST_RELAXATION) / 2;
    double radius = (1 - SLOWEST_RELAXATION) / 2;
    double ratio = radius / middle;
    double carry = 0;
    double gain = 1 / middle;
    for (int sweep = 0; sweep < sweeps; sweep++) {
        LAUNCH_FACES(energy, pass, cloth_relax, .moments = tables[MOMENTS],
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

static void relax(void *self, const ElementPass *pass, int sweeps)
{
    FaceEnergy *energy = self;
    Buffer **tables = energy->tables;
    LAUNCH_FACES(energy, pass, cloth_angles, .membranes = energy->faces.device.membranes,
                 .starts = tables[STARTS], .shifts = pass->shifts,
                 .free_angles = tables[FREE_ANGLES], .turns = tables[TURNS],
                 .moments = tables[MOMENTS], .rate = pass->rate);
    relax_free_angles(energy, pass, sweeps);
}

static void follow(void *self, const ElementPass *pass)
{
    FaceEnergy *energy = self;
    if (energy->has_limit) {
        LAUNCH(pass->rows.device, cloth_follow, energy->faces.tiling.count,
               .stencils = energy->faces.device.stencils,
               .membranes = energy->faces.device.membranes, .shifts = pass->shifts,
               .starts = energy->tables[STARTS]);
    }
}

static CornerForces linearise(void *self, const ElementPass *pass)
{
    FaceEnergy *energy = self;
    Buffer **tables = energy->tables;
    LAUNCH_FACES(energy, pass, cloth_faces, .membranes = energy->faces.device.membranes,
                 .starts = tables[STARTS], .shifts = pass->shifts, .moments = tables[MOMENTS],
                 .turns = tables[TURNS], .edge_dampings = energy->faces.device.edge_dampings,
                 .has_edge_dampings = energy->faces.has_edge_dampings,
                 .face_forces = tables[FACE_FORCES],
                 .blocks = system_buffers(pass->rows.system)->blocks,
                 .dyads = system_buffers(pass->rows.system)->dyads, .rate = pass->rate);
    return (CornerForces){energy->faces.device.source_starts, energy->faces.device.sources,
                          tables[FACE_FORCES]};
}

static void change(void *self, const ElementPass *pass, float step_size, Buffer *partials)
{
    FaceEnergy *energy = self;
    Buffer **tables = energy->tables;
    LAUNCH_FACES(energy, pass, cloth_face_change, .membranes = energy->faces.device.membranes,
                 .starts = tables[STARTS], .shifts = pass->shifts,
                 .direction = system_buffers(pass->rows.system)->solution, .turns = tables[TURNS],
                 .moments = tables[MOMENTS], .partials = partials, .rate = pass->rate,
                 .step_size = step_size);
}

static Status flow(void *self, Packed *packed, Rows rows, bool *changed)
{
    FaceEnergy *energy = self;
    return yielding_flow(&energy->yielding, &energy->faces, &energy->tables[FREE_ANGLES], packed,
                         rows, changed);
}

const Elements FACE_ELEMENTS = {
    .size = sizeof(FaceEnergy),
    .free = free_faces,
    .hash = hash,
    .link = faces_link,
    .connect = connect,
    .measure = measure,
    .restart = restart,
    .start_step = start_step,
    .relax = relax,
    .follow = follow,
    .linearise = linearise,
    .change = change,
    .flow = flow,
};
