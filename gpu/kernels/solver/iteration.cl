#include "gpu/kernels/solver/cholesky.h"

/* What the preconditioner needs of a bin's residual. */
typedef struct Restriction {
    Lanes3 force;
    Lanes3 torque;
    Lanes error; /* r . z of block Jacobi */
} Restriction;

INLINE Restriction restriction_zero(void)
{
    Restriction made = {lanes3_zero(), lanes3_zero(), lanes_splat(0.0f)};
    return made;
}

INLINE Quads load_row_levers(GLOBAL const float *row_levers, int row)
{
    int first = INTERLEAVED(row, 4);
    return quads(lanes3_load(row_levers, first, BIN_ROWS),
                 lanes_load(row_levers, first + 3 * BIN_ROWS));
}

INLINE void keep_residual(Restriction *sum, GLOBAL float *residual, GLOBAL const float *row_levers,
                          GLOBAL const float *jacobi, int row, Lanes3 force)
{
    Quads lever = load_row_levers(row_levers, row);
    force = lanes3_select(lanes_greater(lever.w, lanes_splat(0.0f)), force, lanes3_zero());
    Lanes3 root =
        lower_apply(row_symmetric_load(jacobi, INTERLEAVED(row, SYMMETRIC_VALUES)), force);
    lanes3_store(residual, INTERLEAVED(row, 3), BIN_ROWS, force);
    sum->force = lanes3_add(sum->force, force);
    sum->torque = lanes3_add(sum->torque, lanes3_cross(lever.v, force));
    sum->error += lanes3_dot(root, root);
}

INLINE void store_restriction(Team team, Restriction sum, int bin, GLOBAL float *wrenches,
                              GLOBAL float *partials)
{
    Quad low = team_sum(team, quads_sum(quads(sum.force, sum.torque.x)));
    Quad high =
        team_sum(team, quads_sum(quads(lanes3(sum.torque.y, sum.torque.z, sum.error), sum.error)));
    if (team.member == 0) {
        quad_store(wrenches, 2 * bin, low);
        quad_store(wrenches, 2 * bin + 1,
                   make_quad(QUAD_PART(high, x), QUAD_PART(high, y), 0.0f, 0.0f));
        partials[bin] = QUAD_PART(high, z);
    }
}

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
    Restriction sum = restriction_zero();
    FOR_EACH_PART (lane, team) {
        int row = item * BIN_ROWS + lane;
        UNROLLED
        for (int part = 0; part < 4; part++) {
            lanes_store(solution, 4 * row + part * LANE_COUNT, lanes_splat(0.0f));
            lanes_store(direction, 4 * row + part * LANE_COUNT, lanes_splat(0.0f));
        }
        keep_residual(&sum, residual, row_levers, jacobi, row, load_quads(right, row, 1).v);
    }
    store_restriction(team, sum, item, wrenches, partials);
}

/* Solves the top level. That completes r . z without z itself, since each level's part of it is
 * a sum of squares. The limits on the error are squared. */
KERNEL(judge_error)
{
    float error = sum_partials(team, partials, body_count);
    if (team.member > 0 || progress[PROGRESS_DONE] > 0.0f) {
        return;
    }
    TopFactor top = {column_count, column_starts, slot_bodies, factor, inverses};
    error += solve_top(top, wrenches, motions);
    if (progress[PROGRESS_ITERATIONS] > 0.0f) {
        progress[PROGRESS_MOMENTUM] = error / progress[PROGRESS_ERROR];
    } else {
        progress[PROGRESS_FIRST_ERROR] = error;
    }
    progress[PROGRESS_ERROR] = error;
    float first = progress[PROGRESS_FIRST_ERROR];
    float share = first > large && rough > relative ? rough : relative;
    bool goes_on = error > 0.0f && error > share * first &&
                   progress[PROGRESS_ITERATIONS] < (float)most_iterations;
    progress[PROGRESS_DONE] = goes_on ? 0.0f : 1.0f;
}

/* It also takes the last step down the levels, to spare a launch. */
KERNEL(turn_direction)
{
    if (progress[PROGRESS_DONE] > 0.0f) {
        return;
    }
    int row = item * LANE_COUNT;
    int bin = row / BIN_ROWS;
    Six whole = SIX_IN(motions, bin);
    if (has_parents) {
        whole += move_motion(SIX_IN(motions, parents[bin]), quad_load(offsets, bin));
    }
    SixParts split = six_parts(whole);
    const float *motion = split.parts;
    Quads lever = load_row_levers(row_levers, row);
    RowSymmetric root = row_symmetric_load(jacobi, INTERLEAVED(row, SYMMETRIC_VALUES));
    Lanes3 sum = lower_apply_transposed(
        root, lower_apply(root, lanes3_load(residual, INTERLEAVED(row, 3), BIN_ROWS)));
    sum = lanes3_add_scaled(sum, lanes3_splat(motion[0], motion[1], motion[2]), lever.w);
    sum = lanes3_add(sum, lanes3_cross(lanes3_splat(motion[3], motion[4], motion[5]), lever.v));
    sum = lanes3_add_scaled(sum, load_quads(direction, row, 1).v,
                            lanes_splat(progress[PROGRESS_MOMENTUM]));
    store_quads(direction, row, 1, quads(sum, lanes_splat(0.0f)));
}

KERNEL(choose_step)
{
    float curvature = sum_partials(team, partials, bin_count);
    if (team.member > 0 || progress[PROGRESS_DONE] > 0.0f) {
        return;
    }
    if (!(curvature > 0.0f)) {
        /* Rounding has outweighed what was left to solve; or else this passes on a NaN. */
        progress[PROGRESS_FIRST_ERROR] += 0.0f * curvature;
        progress[PROGRESS_DONE] = 1.0f;
        return;
    }
    float step = progress[PROGRESS_ERROR] / curvature;
    progress[PROGRESS_STEP] = step;
    progress[PROGRESS_WORK] += step * progress[PROGRESS_ERROR];
    progress[PROGRESS_ITERATIONS] += 1.0f;
}

KERNEL(take_step)
{
    if (progress[PROGRESS_DONE] > 0.0f) {
        return;
    }
    float step = progress[PROGRESS_STEP];
    Restriction sum = restriction_zero();
    FOR_EACH_PART (lane, team) {
        int row = item * BIN_ROWS + lane;
        UNROLLED
        for (int part = 0; part < 4; part++) {
            int first = 4 * row + part * LANE_COUNT;
            lanes_store(solution, first,
                        lanes_load(solution, first) + lanes_load(direction, first) * step);
        }
        Lanes3 force = lanes3_add_scaled(lanes3_load(residual, INTERLEAVED(row, 3), BIN_ROWS),
                                         lanes3_load(product, INTERLEAVED(row, 3), BIN_ROWS),
                                         lanes_splat(-step));
        keep_residual(&sum, residual, row_levers, jacobi, row, force);
    }
    store_restriction(team, sum, item, wrenches, partials);
}
