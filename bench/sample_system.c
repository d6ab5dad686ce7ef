#include "bench/sample_system.h"

#include "base/os/file.h"
#include "gpu/open.h"
#include "simulation/simulation.h"

enum {
    THREADS = 2
};

static const double STEPS_PER_SECOND = 96;
/* What the remesher leaves, when it refines to one length. */
static const double NODES_PER_SQUARE_EDGE = 2.7;
/* m/s: so loose that a step's first iteration is its last. */
static const double ANY_ERROR = 100;

/* One step to a frame, so that a large mesh costs as few as can be. */
static Status refine(SampleSystem *sample, Simulation *simulation, int nodes, FrameOutput *output)
{
    Model *model = &sample->scene.model;
    Cloth *cloth = model->cloths.items;
    /* However seldom cloth is remeshed, it is after such a frame. */
    const int before_a_remesh = 15;
    sample->state.frame =
        (int)(sample->state.frame * STEPS_PER_SECOND / model->fps) | before_a_remesh;
    model->fps = STEPS_PER_SECOND;
    double edge = sqrt(NODES_PER_SQUARE_EDGE * reference_rest_area(cloth->reference) / nodes);
    cloth->remesh.min_edge = edge;
    cloth->remesh.max_edge = edge;
    return simulation_advance(simulation, &sample->state, output);
}

static Status simulate(SampleSystem *sample, Simulation *simulation, int frame, int nodes,
                       FrameOutput *output)
{
    TRY(simulation_start(simulation, &sample->state, output));
    while (sample->state.frame < frame) {
        TRY(simulation_advance(simulation, &sample->state, output));
    }
    return refine(sample, simulation, nodes, output);
}

static Status start_step(SampleSystem *sample, FrameOutput *output)
{
    Model *model = &sample->scene.model;
    TRY(world_init(&sample->world, model, KINDS, NULL, sample->pool));
    TRY(kinds_open(&sample->kinds, &sample->world));
    TRY(step_init(&sample->step, &sample->world, &sample->kinds, sample->device));
    TRY(step_load_state(&sample->step, &sample->state, &sample->error));
    model->solver.tolerance = ANY_ERROR;
    Scheme scheme = scheme_for(1 / model->fps, sample->state.last_step);
    StepResult result;
    return step_try(&sample->step, &scheme, (sample->state.frame + 1) / model->fps, EFFORT_USUAL,
                    &result, output);
}

Status sample_system_open(SampleSystem *sample, const char *scene, int frame, int nodes)
{
    Error *error = &sample->error;
    TRY(scene_read(scene, &sample->scene, error));
    TRY(pool_create(THREADS, &sample->pool));
    TRY(device_open("cpu", sample->pool, &sample->device, error));
    Simulation *simulation = NULL;
    TRY(simulation_create(&sample->scene.model, sample->device, sample->pool, &simulation, error));
    FrameOutput output = {.warnings = &sample->warnings, .error = error};
    Status status = simulate(sample, simulation, frame, nodes, &output);
    simulation_free(simulation);
    TRY(status);
    TRY(start_step(sample, &output));
    sample->system = energy_system(sample->step.energy);
    Rows rows = {sample->device, sample->pool, sample->system};
    TRY(faces_link(&sample->world.packed, &sample->links));
    return face_tables_connect(&sample->tables, &sample->world.packed, rows, &sample->pattern);
}

/* The order comes out the same each time, so the blocks and forces on the device still fit it. */
Status sample_system_set_up(SampleSystem *sample)
{
    const Vec3Array *rest = &sample->world.packed.rest_positions;
    const HostTerms *host = &sample->step.host;
    System *system = sample->system;
    TRY(system_order(system, rest->items, rest->count, sample->links.items, sample->links.count));
    TRY(system_set_pattern(system, &sample->pattern, &sample->error));
    TRY(system_set_terms(system, host->pool,
                         (TermList){.items = host->terms.items, .count = host->terms.count},
                         &sample->error));
    return system_assemble(system, &sample->error);
}

#define APPEND_BYTES(bytes, array)                                                                 \
    array_append(bytes, (const char *)(array).items, (int64_t)(array).count * sizeof *(array).items)

/* Appends the `row_bytes` that a buffer has for each of the matrix's rows. */
static Status append_rows(SampleSystem *sample, const MatrixCopy *matrix, const Buffer *buffer,
                          size_t row_bytes, CharArray *bytes)
{
    BufferView view = {.buffer = buffer, .bytes = system_row_count(sample->system) * row_bytes};
    TRY(buffers_view(sample->device, &view, 1, &sample->error));
    for (int index = 0; index < matrix->row_nodes.count; index++) {
        int row = system_node_rows(sample->system)[matrix->row_nodes.items[index]];
        TRY(array_append(bytes, (const char *)view.data + row * row_bytes, row_bytes));
    }
    return STATUS_OK;
}

static Status append_system(SampleSystem *sample, MatrixCopy *matrix, CharArray *bytes)
{
    const SystemBuffers *buffers = system_buffers(sample->system);
    TRY(system_copy_matrix(sample->system, matrix, &sample->error));
    TRY(array_append(bytes, (const char *)&matrix->row_nodes.count, sizeof(int)));
    TRY(APPEND_BYTES(bytes, matrix->row_starts));
    TRY(APPEND_BYTES(bytes, matrix->columns));
    TRY(APPEND_BYTES(bytes, matrix->values));
    TRY(append_rows(sample, matrix, buffers->mass, (size_t)2 * QUAD_BYTES, bytes));
    TRY(append_rows(sample, matrix, buffers->places, QUAD_BYTES, bytes));
    TRY(append_rows(sample, matrix, buffers->right, QUAD_BYTES, bytes));
    return append_rows(sample, matrix, buffers->solution, QUAD_BYTES, bytes);
}

Status sample_system_write(SampleSystem *sample, const char *path)
{
    MatrixCopy matrix = {0};
    CharArray bytes = {0};
    Status status = append_system(sample, &matrix, &bytes);
    if (status == STATUS_OK) {
        status = file_write(path, bytes.items, (size_t)bytes.count, &sample->error);
    }
    matrix_copy_free(&matrix);
    array_free(&bytes);
    return status;
}
