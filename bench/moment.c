#include "bench/moment.h"

#include "base/os/file.h"
#include "gpu/open.h"

enum {
    THREADS = 2
};

static const double STEPS_PER_SECOND = 96;
/* What the remesher leaves, when it refines to one length. */
static const double NODES_PER_SQUARE_EDGE = 2.7;
/* m/s: so loose that a step's first iteration is its last. */
static const double ANY_ERROR = 100;

/* One step to a frame, so that a large mesh costs as few as can be. */
static Status refine(Moment *moment, Simulation *simulation, int nodes, FrameOutput *output)
{
    Model *model = &moment->scene.model;
    Cloth *cloth = model->cloths.items;
    moment->state.frame = (int)(moment->state.frame * STEPS_PER_SECOND / model->fps);
    model->fps = STEPS_PER_SECOND;
    double edge = sqrt(NODES_PER_SQUARE_EDGE * reference_rest_area(cloth->reference) / nodes);
    cloth->remesh.min_edge = edge;
    cloth->remesh.max_edge = edge;
    return simulation_advance(simulation, &moment->state, output);
}

static Status simulate(Moment *moment, Simulation *simulation, int frame, int nodes,
                       FrameOutput *output)
{
    TRY(simulation_start(simulation, &moment->state, output));
    while (moment->state.frame < frame) {
        TRY(simulation_advance(simulation, &moment->state, output));
    }
    return refine(moment, simulation, nodes, output);
}

static Status start_step(Moment *moment, FrameOutput *output)
{
    Model *model = &moment->scene.model;
    Sweeper *sweeper = NULL;
    TRY(sweeper_create(model, moment->device, moment->pool, &sweeper));
    TRY(step_init(&moment->step, model, moment->device, moment->pool, sweeper));
    TRY(step_take_state(&moment->step, &moment->state, &moment->error));
    model->solver.tolerance = ANY_ERROR;
    Scheme scheme = scheme_for(1 / model->fps, moment->state.last_step);
    StepResult result;
    return step_try(&moment->step, &scheme, (moment->state.frame + 1) / model->fps, false, &result,
                    output);
}

Status moment_open(Moment *moment, const char *scene, int frame, int nodes)
{
    Error *error = &moment->error;
    TRY(scene_read(scene, &moment->scene, error));
    TRY(pool_create(THREADS, &moment->pool));
    TRY(device_open("cpu", moment->pool, &moment->device, error));
    Simulation *simulation = NULL;
    TRY(simulation_create(&moment->scene.model, moment->device, moment->pool, &simulation, error));
    FrameOutput output = {.warnings = &moment->warnings, .error = error};
    Status status = simulate(moment, simulation, frame, nodes, &output);
    simulation_free(simulation);
    TRY(status);
    TRY(start_step(moment, &output));
    moment->system = energy_system(moment->step.energy);
    Rows rows = {moment->device, moment->pool, moment->system};
    return face_tables_connect(&moment->tables, &moment->step.packed, rows);
}

/* The order comes out the same each time, so the blocks and forces on the device still fit it. */
Status moment_set_up(Moment *moment)
{
    const Vec3Array *rest = &moment->step.packed.rest_positions;
    const FaceTables *tables = &moment->tables;
    const HostTerms *host = &moment->step.host;
    System *system = moment->system;
    TRY(system_order(system, rest->items, rest->count, tables->links.items, tables->links.count));
    TRY(system_set_pattern(system, tables->couplings.items, tables->couplings.count,
                           &moment->error));
    TRY(system_set_terms(system, host->terms.items, host->terms.count, &moment->error));
    return system_assemble(system, &moment->error);
}

#define APPEND_BYTES(bytes, array)                                                                 \
    array_append(bytes, (const char *)(array).items, (int64_t)(array).count * sizeof *(array).items)

/* Appends the `row_bytes` that a buffer has for each of the matrix's rows. */
static Status append_rows(Moment *moment, const MatrixCopy *matrix, const Buffer *buffer,
                          size_t row_bytes, CharArray *bytes)
{
    const void *view = NULL;
    TRY(buffer_view(moment->device, buffer, system_row_count(moment->system) * row_bytes, &view,
                    &moment->error));
    for (int index = 0; index < matrix->row_nodes.count; index++) {
        int row = system_node_rows(moment->system)[matrix->row_nodes.items[index]];
        TRY(array_append(bytes, (const char *)view + row * row_bytes, row_bytes));
    }
    return STATUS_OK;
}

static Status append_system(Moment *moment, MatrixCopy *matrix, CharArray *bytes)
{
    const SystemBuffers *buffers = system_buffers(moment->system);
    TRY(system_copy_matrix(moment->system, matrix, &moment->error));
    TRY(array_append(bytes, (const char *)&matrix->row_nodes.count, sizeof(int)));
    TRY(APPEND_BYTES(bytes, matrix->row_starts));
    TRY(APPEND_BYTES(bytes, matrix->columns));
    TRY(APPEND_BYTES(bytes, matrix->values));
    TRY(append_rows(moment, matrix, buffers->mass, (size_t)2 * QUAD_BYTES, bytes));
    TRY(append_rows(moment, matrix, buffers->places, QUAD_BYTES, bytes));
    TRY(append_rows(moment, matrix, buffers->right, QUAD_BYTES, bytes));
    return append_rows(moment, matrix, buffers->solution, QUAD_BYTES, bytes);
}

Status moment_write(Moment *moment, const char *path)
{
    MatrixCopy matrix = {0};
    CharArray bytes = {0};
    Status status = append_system(moment, &matrix, &bytes);
    if (status == STATUS_OK) {
        status = file_write(path, bytes.items, (size_t)bytes.count, &moment->error);
    }
    matrix_copy_free(&matrix);
    array_free(&bytes);
    return status;
}
