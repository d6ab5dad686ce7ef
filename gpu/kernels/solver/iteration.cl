#include "gpu/kernels/solver/restriction.h"

INLINE float sum_partials(Team team, GLOBAL const float *partials, int count)
{
    int whole = count - count % LANE_COUNT;
    Lanes lanes = lanes_splat(0.0f);
    for (int first = team.member * LANE_COUNT; first < whole; first += team.size * LANE_COUNT) {
        lanes += lanes_load(partials, first);
    }
    float sum = lanes_sum(lanes);
    for (int index = whole + team.member; index < count; index += team.size) {
        sum += partials[index];
    }
    Quad total = team_sum(team, make_quad(sum, 0.0f, 0.0f, 0.0f));
    return QUAD_PART(total, x);
}

KERNEL(sum_floats)
{
    float sum = sum_partials(team, values, count);
    if (team.member == 0) {
        total[0] = sum;
    }
}

KERNEL(begin_solve)
{
    if (item == 0 && team.member == 0) {
        for (int index = 0; index < PROGRESS_FLOATS; index++) {
            progress[index] = 0.0f;
        }
    }
    if (team.member == 0) {
        partials[item] = 0.0f;
    }
    Restriction sum = restriction_zero();
    FOR_EACH_PART (lane, team) {
        int row = item * BIN_ROWS + lane;
        UNROLLED
        for (int part = 0; part < 4; part++) {
            lanes_store(solution, 4 * row + part * LANE_COUNT, lanes_splat(0.0f));
            lanes_store(direction, 4 * row + part * LANE_COUNT, lanes_splat(0.0f));
        }
        Quads lever = load_row_levers(row_levers, row);
        Lanes3 force = on_free_rows(lever, load_quads(right, row, 1).v);
        lanes3_store(residual, INTERLEAVED(row, 3), BIN_ROWS, force);
        lanes3_store(product, INTERLEAVED(row, 3), BIN_ROWS, lanes3_zero());
        restrict_rows(&sum, lever.v, row_symmetric_load(jacobi, INTERLEAVED(row, SYMMETRIC_VALUES)),
                      force, lanes3_zero());
    }
    store_restriction(team, sum, item, bin_sums);
}

/* Finds how far to go along the direction, and block Jacobi's part of the error that is left. */
INLINE void find_step(Team team, GLOBAL const float *bin_sums, GLOBAL const float *slopes,
                      int bin_count, GLOBAL float *progress)
{
    Quad sums = sum_bins(team, bin_sums, bin_count);
    float slope = sum_partials(team, slopes, bin_count);
    if (team.member == 0) {
        float curvature = QUAD_PART(sums, y);
        bool is_due = progress[PROGRESS_DONE] == 0.0f && progress[PROGRESS_ERROR] > 0.0f;
        float step = 0.0f;
        if (is_due && curvature > 0.0f) {
            step = slope / curvature;
            progress[PROGRESS_WORK] += step * slope;
            progress[PROGRESS_ITERATIONS] += 1.0f;
        } else if (is_due) {
            /* Rounding has outweighed what was left to solve; or else this passes on a NaN. */
            progress[PROGRESS_FIRST_ERROR] += 0.0f * curvature;
            progress[PROGRESS_DONE] = 1.0f;
        }
        float left =
            QUAD_PART(sums, x) + step * (step * QUAD_PART(sums, w) - 2.0f * QUAD_PART(sums, z));
        progress[PROGRESS_STEP] = step;
        progress[PROGRESS_ROW_ERROR] = left < 0.0f ? 0.0f : left;
    }
}

KERNEL(choose_step)
{
    find_step(team, bin_sums, partials, bin_count, progress);
}

/* The limits on the error are squared. */
INLINE void note_error(float error, float relative, float absolute, int most_iterations,
                       GLOBAL float *progress)
{
    if (progress[PROGRESS_ITERATIONS] > 0.0f) {
        progress[PROGRESS_MOMENTUM] = error / progress[PROGRESS_ERROR];
    } else {
        progress[PROGRESS_FIRST_ERROR] = error;
    }
    progress[PROGRESS_ERROR] = error;
    bool goes_on = error > (progress[PROGRESS_ITERATIONS] > 0.0f ? absolute : 0.0f) &&
                   error > relative * progress[PROGRESS_FIRST_ERROR] &&
                   progress[PROGRESS_ITERATIONS] < (float)most_iterations;
    progress[PROGRESS_DONE] = goes_on ? 0.0f : 1.0f;
}

/* Goes up the levels from `first_level`, solves the top, and comes down as far. Each level's part
 * of r . z is a sum of squares, so that completes it without z itself. */
KERNEL(judge_error) /* NOLINT(readability-non-const-parameter): written through `wrenches` */
{
    int bin_count = level_starts[1];
    if (first_level == 1) {
        find_step(team, bin_sums, partials, bin_count, progress);
    }
    team_meet(team);
    bool goes_on = progress[PROGRESS_DONE] == 0.0f;
    Wrenches wrenches = {bin_count, progress[PROGRESS_STEP], bin_sums, group_wrenches};
    Groups groups = {child_starts, children, offsets, inverses};
    for (int level = first_level; level < level_count; level++) {
        int end = goes_on ? level_starts[level + 1] : 0;
        for (int body = level_starts[level] + team.member; body < end; body += team.size) {
            partials[body] = restrict_group(groups, body, wrenches, motions);
        }
        team_meet(team);
    }
    int body_count = level_starts[level_count];
    float error = sum_partials(team, partials + bin_count, body_count - bin_count);
    team_meet(team);
    if (team.member == 0 && goes_on) {
        for (int body = level_starts[level_count - 1]; body < body_count; body++) {
            SIX_AT(motions, body) = wrench_on(wrenches, body);
        }
        TopFactor top = {column_count, column_starts, slot_bodies, factor, inverses};
        error += solve_forward(top, motions) + progress[PROGRESS_ROW_ERROR];
        note_error(error, relative, absolute, most_iterations, progress);
        if (progress[PROGRESS_DONE] == 0.0f) {
            solve_backward(top, motions);
        }
    }
    for (int level = level_count - 2; level > 0 && level + 1 >= first_level; level--) {
        team_meet(team);
        int end = progress[PROGRESS_DONE] == 0.0f ? level_starts[level + 1] : 0;
        for (int body = level_starts[level] + team.member; body < end; body += team.size) {
            SIX_AT(motions, body) = whole_motion(motions, parents, offsets, body);
        }
    }
}

/* Takes the step, and turns the direction. It also comes down the last level, to spare a launch. */
KERNEL(take_step)
{
    int row = item * LANE_COUNT;
    float step = progress[PROGRESS_STEP];
    if (step != 0.0f) {
        UNROLLED
        for (int part = 0; part < 4; part++) {
            int first = 4 * row + part * LANE_COUNT;
            lanes_store(solution, first,
                        lanes_load(solution, first) + lanes_load(direction, first) * step);
        }
    }
    if (progress[PROGRESS_DONE] > 0.0f) {
        return;
    }
    Lanes3 force =
        lanes3_add_scaled(lanes3_load(residual, INTERLEAVED(row, 3), BIN_ROWS),
                          lanes3_load(product, INTERLEAVED(row, 3), BIN_ROWS), lanes_splat(-step));
    lanes3_store(residual, INTERLEAVED(row, 3), BIN_ROWS, force);
    int bin = row / BIN_ROWS;
    SixParts split = six_parts(has_parents ? whole_motion(motions, parents, offsets, bin)
                                           : SIX_IN(motions, bin));
    const float *motion = split.parts;
    Quads lever = load_row_levers(row_levers, row);
    RowSymmetric root = row_symmetric_load(jacobi, INTERLEAVED(row, SYMMETRIC_VALUES));
    Lanes3 sum = lower_apply_transposed(root, lower_apply(root, force));
    sum = lanes3_add_scaled(sum, lanes3_splat(motion[0], motion[1], motion[2]), lever.w);
    sum = lanes3_add(sum, lanes3_cross(lanes3_splat(motion[3], motion[4], motion[5]), lever.v));
    sum = lanes3_add_scaled(sum, load_quads(direction, row, 1).v,
                            lanes_splat(progress[PROGRESS_MOMENTUM]));
    store_quads(direction, row, 1, quads(sum, lanes_splat(0.0f)));
}
