/* Preconditioned conjugate gradients (Hestenes and Stiefel 1952). Its scalars stay on the
 * device. */
#include "gpu/driver.h"
#include "gpu/launch.h"
#include "gpu/solver/parts.h"
#include "gpu/system.h"

/* An iteration that is launched after the end costs far less than a look at the device. So the host
 * launches this many times what the last such solve took, and a few more. */
static const double SPARE_SHARE = 1.1;
enum {
    SPARE_ITERATIONS = 2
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
           .bins = matrix->device.bins, .columns = matrix->device.columns,
           .halo_rows = matrix->halos.device.rows, .halo_places = matrix->halos.device.places,
           .values = matrix->device.values, .inertia = matrix->device.inertia,
           .has_terms = terms->shared_count > 0, .bin_shares = terms->device.bin_shares,
           .share_terms = terms->device.share_terms, .share_weights = terms->device.share_weights,
           .term_forces = terms->device.forces, .direction = system->direction,
           .residual = system->residual, .row_levers = matrix->device.row_levers,
           .jacobi = matrix->device.jacobi, .product = system->product,
           .bin_sums = system->levels.device.bin_sums, .partials = system->levels.device.partials);
}

/* From the bins' sums: takes the step, and finds the error and the next direction. */
static void advance(System *system, SolveLimits limits)
{
    Levels *levels = &system->levels;
    levels_restrict(levels, system->device, system->progress);
    LAUNCH(system->device, judge_error, 1, .relative = (float)square(limits.relative),
           .absolute = (float)square(limits.absolute), .most_iterations = limits.iterations,
           .first_level = levels->first_small, .level_count = levels->list.count,
           .level_starts = levels->device.starts, .child_starts = levels->children.device_starts,
           .children = levels->children.device_values, .parents = levels->device.parents,
           .offsets = levels->device.offsets, .inverses = levels->device.inverses,
           .column_count = levels->top.column_count,
           .column_starts = levels->top.device.column_starts,
           .slot_bodies = levels->top.device.slot_bodies, .factor = levels->top.device.factor,
           .bin_sums = levels->device.bin_sums, .group_wrenches = levels->device.wrenches,
           .partials = levels->device.partials, .motions = levels->device.motions,
           .progress = system->progress);
    levels_prolong(levels, system->device, system->progress);
    LAUNCH(system->device, take_step, system_row_count(system), .progress = system->progress,
           .product = system->product, .row_levers = system->matrix.device.row_levers,
           .jacobi = system->matrix.device.jacobi, .motions = levels->device.motions,
           .has_parents = levels->list.count > 1, .parents = levels->device.parents,
           .offsets = levels->device.offsets, .solution = system->buffers.solution,
           .residual = system->residual, .direction = system->direction);
}

void system_begin_solve(System *system, SolveLimits limits)
{
    LAUNCH(system->device, begin_solve, system->matrix.bin_count, .right = system->buffers.right,
           .row_levers = system->matrix.device.row_levers, .jacobi = system->matrix.device.jacobi,
           .progress = system->progress, .solution = system->buffers.solution,
           .direction = system->direction, .residual = system->residual, .product = system->product,
           .bin_sums = system->levels.device.bin_sums, .partials = system->levels.device.partials);
    advance(system, limits);
}

void system_iterate(System *system, SolveLimits limits)
{
    system_multiply(system);
    advance(system, limits);
}

static int iterations_before_look(const System *system, SolveLimits limits, const float *progress)
{
    double done = progress[PROGRESS_ITERATIONS];
    double likely = larger(system->last_iterations[limits.absolute > 0], done);
    return system->device->is_host ? 1 : (int)(SPARE_SHARE * likely - done) + SPARE_ITERATIONS;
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
        for (int left = iterations_before_look(system, limits, progress); left > 0; left--) {
            system_iterate(system, limits);
        }
        TRY(buffer_read(system->device, system->progress, progress, sizeof progress, error));
    }
    *result = (SolveResult){.iterations = (int)progress[PROGRESS_ITERATIONS],
                            .first_error = sqrt((double)progress[PROGRESS_FIRST_ERROR]),
                            .work = progress[PROGRESS_WORK]};
    system->last_iterations[limits.absolute > 0] = result->iterations;
    return STATUS_OK;
}
