#include "rod/elements/rod_energy.h"

#include <string.h>

#include "gpu/kernels/solver/layout.h"
#include "gpu/launch.h"
#include "mesh/checksum.h"
#include "rod/elements/twist.h"

enum {
    MOST_TWIST_STEPS = 4
};

typedef struct RodEnergy {
    const Packed *packed;
    Chain chain;
    TwistSolver twists;
    double rate; /* of the step */
    int first_coupling;
    ARRAY(Mat3) blocks;
    Vec3Array by_node; /* forces, or a direction */
    Buffer *own_blocks, *source_starts, *sources, *forces;
    Status failure; /* of a stage that cannot return one; the step's end does */
} RodEnergy;

static void free_rods(void *self)
{
    RodEnergy *energy = self;
    chain_free(&energy->chain);
    twist_solver_free(&energy->twists);
    array_free(&energy->blocks, &energy->by_node);
    buffers_free(&energy->own_blocks, &energy->source_starts, &energy->sources, &energy->forces);
}

static uint64_t hash(const Packed *packed, uint64_t seed)
{
    return array_checksum(&packed->rod_edges, seed);
}

static Status link(const Packed *packed, NodeLinkArray *links)
{
    for (int index = 0; index < packed->rod_edges.count; index++) {
        const int *nodes = packed->rod_edges.items[index].nodes;
        TRY(array_push(links, (NodeLink){{nodes[0], nodes[1]}, 1}));
    }
    return STATUS_OK;
}

static Status connect(void *self, const Packed *packed, Rows rows, Pattern *pattern, int *count)
{
    RodEnergy *energy = self;
    const Chain *chain = &energy->chain;
    const int *node_rows = system_node_rows(rows.system);
    energy->packed = packed;
    CouplingArray *couplings = &pattern->blocks;
    energy->first_coupling = couplings->count;
    TRY(chain_connect(&energy->chain, packed));
    for (int edge = 0; edge < chain->edges.count; edge++) {
        const int *nodes = chain->edges.items[edge].nodes;
        TRY(array_push(couplings, (Coupling){{node_rows[nodes[0]], node_rows[nodes[1]]}}));
    }
    for (int index = 0; index < chain->joints.count; index++) {
        const Joint *joint = &chain->joints.items[index];
        TRY(array_push(couplings, (Coupling){{node_rows[joint_tip(chain, joint, 0)],
                                              node_rows[joint_tip(chain, joint, 1)]}}));
    }
    /* The change of energy goes over as one sum, in one tile. */
    *count = chain->edges.count > 0 ? BIN_ROWS : 0;
    return STATUS_OK;
}

/* Forces are summed on the host, so each row has one source: its own. */
static Status list_sources(RodEnergy *energy, Rows rows)
{
    int count = system_row_count(rows.system);
    SCRATCH IntArray starts = {0};
    SCRATCH IntArray sources = {0};
    for (int row = 0; row <= count; row++) {
        TRY(row % BIN_ROWS == 0 ? array_push(&starts, row) : STATUS_OK);
        TRY(row < count ? array_push(&sources, row) : STATUS_OK);
    }
    TRY(buffer_write_array(rows.device, &energy->source_starts, &starts));
    TRY(buffer_write_array(rows.device, &energy->sources, &sources));
    return buffer_reserve(rows.device, &energy->forces, (size_t)count * QUAD_BYTES);
}

static size_t block_floats(const RodEnergy *energy)
{
    return (size_t)energy->blocks.count * BLOCK_VALUES;
}

static Status measure(void *self, const Model *model, const Packed *packed, Rows rows)
{
    (void)model;
    RodEnergy *energy = self;
    const Chain *chain = &energy->chain;
    TRY(twist_solver_fit(&energy->twists, chain));
    TRY(array_resize(&energy->blocks, (int64_t)chain->edges.count + chain->joints.count));
    TRY(array_resize(&energy->by_node, packed->positions.count));
    TRY(buffer_reserve(rows.device, &energy->own_blocks, block_floats(energy) * sizeof(float)));
    return list_sources(energy, rows);
}

static void start_step(void *self, const ElementPass *pass)
{
    RodEnergy *energy = self;
    energy->rate = pass->rate;
    chain_start_step(&energy->chain, pass->positions, energy->packed->rod_turns.items);
}

static void move_to(RodEnergy *energy, const Vec3 *positions, double rate, int sweeps)
{
    chain_move(&energy->chain, positions, energy->packed->rod_grips.items);
    twist_relax(&energy->twists, &energy->chain, rate, int_min(sweeps, MOST_TWIST_STEPS));
}

static void relax(void *self, const ElementPass *pass, int sweeps)
{
    move_to(self, pass->positions, pass->rate, sweeps);
}

static void keep_failure(RodEnergy *energy, Status status)
{
    energy->failure = status != STATUS_OK ? status : energy->failure;
}

static Status send_blocks(RodEnergy *energy, Rows rows)
{
    float *floats = NULL;
    TRY(buffer_edit(rows.device, &energy->own_blocks, block_floats(energy) * sizeof(float),
                    &floats));
    for (int index = 0; index < 3 * energy->blocks.count; index++) {
        Vec3 row = energy->blocks.items[index / 3].rows[index % 3];
        *floats++ = (float)row.x;
        *floats++ = (float)row.y;
        *floats++ = (float)row.z;
    }
    LAUNCH(rows.device, rod_blocks, (int)block_floats(energy), .own = energy->own_blocks,
           .blocks = system_buffers(rows.system)->blocks,
           .first = energy->first_coupling * BLOCK_VALUES);
    return STATUS_OK;
}

static CornerForces linearise(void *self, const ElementPass *pass)
{
    RodEnergy *energy = self;
    Vec3Array *forces = &energy->by_node;
    memset(forces->items, 0, (size_t)forces->count * sizeof(Vec3));
    chain_linearise(&energy->chain, pass->rate, forces->items, energy->blocks.items);
    keep_failure(energy, send_blocks(energy, pass->rows));
    keep_failure(energy, rows_write_quads(pass->rows, &energy->forces, forces->items, NULL));
    return (CornerForces){energy->source_starts, energy->sources, energy->forces};
}

static Status write_change(RodEnergy *energy, const ElementPass *pass, double step_size,
                           Buffer *partials)
{
    Rows rows = pass->rows;
    BufferView view = {.buffer = system_buffers(rows.system)->solution,
                       .bytes = (size_t)system_row_count(rows.system) * QUAD_BYTES};
    TRY(buffers_view(rows.device, &view, 1, NULL));
    rows_take_quads(rows, view.data, energy->by_node.items, energy->by_node.count);
    float tile[BIN_ROWS] = {
        (float)chain_change(&energy->chain, pass->rate, energy->by_node.items, step_size)};
    return buffer_write(rows.device, &partials, tile, sizeof tile);
}

/* A device keeps its own failures. */
static void change(void *self, const ElementPass *pass, float step_size, Buffer *partials)
{
    Status status = write_change(self, pass, step_size, partials);
    keep_failure(self, status == STATUS_NO_MEMORY ? status : STATUS_OK);
}

static Status keep_turns(void *self, Packed *packed, Rows rows, bool *changed)
{
    (void)rows;
    RodEnergy *energy = self;
    *changed = false;
    move_to(energy, packed->positions.items, energy->rate, MOST_TWIST_STEPS);
    for (int edge = 0; edge < packed->rod_turns.count; edge++) {
        packed->rod_turns.items[edge] = energy->chain.edges.items[edge].turn;
    }
    Status failure = energy->failure;
    energy->failure = STATUS_OK;
    return failure;
}

const Elements ROD_ELEMENTS = {
    .size = sizeof(RodEnergy),
    .free = free_rods,
    .hash = hash,
    .link = link,
    .connect = connect,
    .measure = measure,
    .start_step = start_step,
    .relax = relax,
    .linearise = linearise,
    .change = change,
    .flow = keep_turns,
};
