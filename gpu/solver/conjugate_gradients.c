/* Preconditioned conjugate gradients (Hestenes and Stiefel 1952). Its scalars stay on the
 * device. */
#include "gpu/driver.h"
#include "gpu/solver/parts.h"

enum {
    /* Between looks at a device whose every read costs as much as an iteration or two. */
    ITERATIONS_PER_LOOK = 3
};

void system_multiply(System *system)
{
    const BinMatrix *matrix = &system->matrix;
    const Terms *terms = &system->terms;
    LAUNCH(system->device, apply_terms, padded_count(terms->shared_count),
           .progress = system->progress, .term_rows = terms->device.rows,
           .term_values = terms->device.values, .direction = system->direction,
           .term_forces = terms->device.forces);
    LAUNCH(system->device, multiply, matrix->bin_count, .progress = system->progress,
           .bin_slots = matrix->device.bin_slots, .columns = matrix->device.columns,
           .values = matrix->device.values, .inertia = matrix->device.inertia,
           .has_terms = terms->shared_count > 0, .bin_shares = terms->device.bin_shares,
           .share_terms = terms->device.share_terms, .share_weights = terms->device.share_weights,
           .term_forces = terms->device.forces, .direction = system->direction,
           .product = system->product, .partials = system->levels.device.partials);
}

static void begin(System *system)
{
    LAUNCH(system->device, begin_solve, system->matrix.bin_count, .right = system->buffers.right,
           .row_levers = system->matrix.device.row_levers, .jacobi = system->matrix.device.jacobi,
           .progress = system->progress, .solution = system->buffers.solution,
           .direction = system->direction, .residual = system->residual,
           .wrenches = system->levels.device.wrenches, .partials = system->levels.device.partials);
}

static void judge(System *system, SolveLimits limits)
{
    Levels *levels = &system->levels;
    bool coarse = system_has_levels(system);
    if (coarse) {
        levels_restrict(levels, system->device, system->progress);
    }
    LAUNCH(system->device, judge_error, 1, .relative = (float)square(limits.relative),
           .absolute = (float)square(limits.absolute), .large = (float)square(limits.large),
           .rough = (float)square(limits.rough), .most_iterations = limits.iterations,
           .body_count = coarse ? levels_body_count(levels) : system->matrix.bin_count,
           .partials = levels->device.partials,
           .column_count = coarse ? levels->top.column_count : 0,
           .column_starts = levels->top.device.column_starts,
           .slot_bodies = levels->top.device.slot_bodies, .factor = levels->top.device.factor,
           .inverses = levels->device.inverses, .wrenches = levels->device.wrenches,
           .motions = levels->device.motions, .progress = system->progress);
}

static void turn(System *system)
{
    if (system_has_levels(system)) {
        levels_prolong(&system->levels, system->device, system->progress);
    }
    LAUNCH(system->device, turn_direction, system_row_count(system), .progress = system->progress,
           .residual = system->residual, .row_levers = system->matrix.device.row_levers,
           .jacobi = system->matrix.device.jacobi, .motions = system->levels.device.motions,
           .direction = system->direction);
}

static void step(System *system)
{
    int bin_count = system->matrix.bin_count;
    Buffer *partials = system->levels.device.partials;
    LAUNCH(system->device, choose_step, 1, .bin_count = bin_count, .partials = partials,
           .progress = system->progress);
    LAUNCH(system->device, take_step, bin_count, .progress = system->progress,
           .direction = system->direction, .product = system->product,
           .row_levers = system->matrix.device.row_levers, .jacobi = system->matrix.device.jacobi,
           .solution = system->buffers.solution, .residual = system->residual,
           .wrenches = system->levels.device.wrenches, .partials = partials);
}

void system_begin_solve(System *system, SolveLimits limits)
{
    begin(system);
    judge(system, limits);
}

void system_iterate(System *system, SolveLimits limits)
{
    turn(system);
    system_multiply(system);
    step(system);
    judge(system, limits);
}

static int iterations_before_look(const System *system, int done)
{
    if (system->device->is_host) {
        return 1;
    }
    return int_max(ITERATIONS_PER_LOOK, system->last_iterations / 2 - done);
}

Status system_solve(System *system, SolveLimits limits, SolveResult *result, Error *error)
{
    *result = (SolveResult){0};
    if (system->matrix.bin_count == 0) {
        return STATUS_OK;
    }
    system_begin_solve(system, limits);
    float progress[PROGRESS_FLOATS] = {0};
    while (progress[PROGRESS_DONE] == 0) {
        for (int left = iterations_before_look(system, (int)progress[PROGRESS_ITERATIONS]);
             left > 0; left--) {
            system_iterate(system, limits);
        }
        TRY(buffer_read(system->device, system->progress, progress, sizeof progress, error));
    }
    *result = (SolveResult){.iterations = (int)progress[PROGRESS_ITERATIONS],
                            .first_error = sqrt((double)progress[PROGRESS_FIRST_ERROR]),
                            .last_error = sqrt((double)progress[PROGRESS_ERROR]),
                            .work = progress[PROGRESS_WORK]};
    system->last_iterations = result->iterations;
    return STATUS_OK;
}
