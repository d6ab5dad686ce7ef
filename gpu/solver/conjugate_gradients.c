/* Preconditioned conjugate gradients (Hestenes and Stiefel 1952). Its scalars stay on the
 * device. */
#include "gpu/driver.h"
#include "gpu/launch.h"
#include "gpu/solver/parts.h"
#include "gpu/system.h"

/* An iteration that is launched after the end costs far less than a look at the device. So the host
 * launches this many times what the last such solve took, and a few more. */
static const double SPARE_SHARE = 1.2;
enum {
    SPARE_ITERATIONS = 3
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
    levels_restrict(levels, system->device, system->progress);
    LAUNCH(system->device, judge_error, 1, .relative = (float)square(limits.relative),
           .large = (float)square(limits.large), .rough = (float)square(limits.rough),
           .most_iterations = limits.iterations, .body_count = levels_body_count(levels),
           .partials = levels->device.partials, .column_count = levels->top.column_count,
           .column_starts = levels->top.device.column_starts,
           .slot_bodies = levels->top.device.slot_bodies, .factor = levels->top.device.factor,
           .inverses = levels->device.inverses, .wrenches = levels->device.wrenches,
           .motions = levels->device.motions, .progress = system->progress);
}

static void turn(System *system)
{
    Levels *levels = &system->levels;
    bool has_parents = levels->list.count > 1;
    if (has_parents) {
        levels_prolong(levels, system->device, system->progress);
    }
    LAUNCH(system->device, turn_direction, system_row_count(system), .progress = system->progress,
           .residual = system->residual, .row_levers = system->matrix.device.row_levers,
           .jacobi = system->matrix.device.jacobi, .motions = levels->device.motions,
           .has_parents = has_parents, .parents = levels->device.parents,
           .offsets = levels->device.offsets, .direction = system->direction);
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

static bool started_small(SolveLimits limits, const float *progress)
{
    return progress[PROGRESS_ITERATIONS] > 0
               ? !(progress[PROGRESS_FIRST_ERROR] > square(limits.large))
               : limits.is_likely_small;
}

static int iterations_before_look(const System *system, SolveLimits limits, const float *progress)
{
    double done = progress[PROGRESS_ITERATIONS];
    double likely = larger(system->last_iterations[started_small(limits, progress)], done);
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
    system->last_iterations[started_small(limits, progress)] = result->iterations;
    return STATUS_OK;
}
