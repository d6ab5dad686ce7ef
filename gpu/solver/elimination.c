#include "gpu/solver/elimination.h"

#include <limits.h>

#include "gpu/kernels/solver/layout.h"

enum {
    WORD_BITS = 64,
    BODY_BITS = 11,
    MOST_BODIES = 1 << BODY_BITS, /* planning is quadratic in them */
    ONE_DEGREE = MOST_BODIES,
};

static int words_in_row(Level level)
{
    return (level.body_count + WORD_BITS - 1) / WORD_BITS;
}

static uint64_t *graph_row(const Elimination *plan, Level level, int body)
{
    return plan->graph.items + body * words_in_row(level);
}

static uint64_t body_bit(int body)
{
    return (uint64_t)1 << (body % WORD_BITS);
}

/* Here each body is its own neighbour, and bodies count from the level's first. */
static Status build_graph(Elimination *plan, const PairSet *pairs, Level level)
{
    TRY(array_resize_zeroed(&plan->graph, level.body_count * words_in_row(level)));
    TRY(array_resize(&plan->remaining, level.body_count));
    TRY(array_resize(&plan->positions, level.body_count));
    for (int body = 0; body < level.body_count; body++) {
        plan->remaining.items[body] = body;
        plan->positions.items[body] = body;
    }
    for (int index = 0; index < level.pair_count; index++) {
        BodyPair pair = pairs->pairs.items[level.first_pair + index];
        int high = pair.high - level.first_body;
        int low = pair.low - level.first_body;
        graph_row(plan, level, high)[low / WORD_BITS] |= body_bit(low);
        graph_row(plan, level, low)[high / WORD_BITS] |= body_bit(high);
        plan->remaining.items[high] += ONE_DEGREE;
        plan->remaining.items[low] += ONE_DEGREE;
    }
    return STATUS_OK;
}

static int take_least_joined(Elimination *plan, int column)
{
    int least = INT_MAX;
    for (int index = 0; index < plan->remaining.count; index++) {
        least = int_min(least, plan->remaining.items[index]);
    }
    int body = least % MOST_BODIES;
    int last = plan->remaining.items[--plan->remaining.count];
    plan->remaining.items[plan->positions.items[body]] = last;
    plan->positions.items[last % MOST_BODIES] = plan->positions.items[body];
    plan->positions.items[body] = column;
    return body;
}

static void join_neighbours(Elimination *plan, Level level, int neighbour, int body)
{
    const uint64_t *added = graph_row(plan, level, body);
    uint64_t *row = graph_row(plan, level, neighbour);
    row[body / WORD_BITS] &= ~body_bit(body);
    int change = -1;
    for (int word = 0; word < words_in_row(level); word++) {
        for (uint64_t fill = added[word] & ~row[word]; fill != 0; fill &= fill - 1) {
            change++;
        }
        row[word] |= added[word];
    }
    plan->remaining.items[plan->positions.items[neighbour]] += change * ONE_DEGREE;
}

/* Appends the body's column, with its slots in no order yet. */
static Status eliminate(Elimination *plan, Level level, int body)
{
    uint64_t *row = graph_row(plan, level, body);
    row[body / WORD_BITS] &= ~body_bit(body);
    TRY(array_push(&plan->slot_bodies, body));
    for (int word = 0; word < words_in_row(level); word++) {
        for (uint64_t bits = row[word]; bits != 0; bits &= bits - 1) {
            int neighbour = word * WORD_BITS + __builtin_ctzll(bits);
            TRY(array_push(&plan->slot_bodies, neighbour));
            join_neighbours(plan, level, neighbour, body);
        }
    }
    return array_push(&plan->column_starts, plan->slot_bodies.count);
}

static Status choose_order(Elimination *plan, Level level, double most_work, bool *fits)
{
    TRY(array_resize_zeroed(&plan->column_starts, 1));
    plan->slot_bodies.count = 0;
    double work = 0;
    for (int column = 0; column < level.body_count && work <= most_work; column++) {
        TRY(eliminate(plan, level, take_least_joined(plan, column)));
        int others = plan->slot_bodies.count - plan->column_starts.items[column] - 1;
        work += others * (others + 1) / 2.0;
    }
    *fits = work <= most_work;
    return STATUS_OK;
}

static Status list_by_row(Elimination *plan)
{
    plan->by_row.added.count = 0;
    for (int column = 0; column < plan->column_count; column++) {
        int first = plan->column_starts.items[column];
        for (int slot = first + 1; slot < plan->column_starts.items[column + 1]; slot++) {
            TRY(lists_add(&plan->by_row, plan->positions.items[plan->slot_bodies.items[slot]],
                          column));
        }
    }
    return lists_sort(&plan->by_row, plan->column_count);
}

/* Deals the slots out again row by row, which sorts each column and meets the updates in order. */
static Status sort_slots(Elimination *plan, Level level)
{
    TRY(array_copy(&plan->cursors, &plan->column_starts));
    TRY(array_resize(&plan->updates.starts, plan->column_count + 1));
    TRY(array_resize(&plan->updates.values, 2LL * plan->by_row.values.count));
    const int *starts = plan->by_row.starts.items;
    int *update = plan->updates.values.items;
    plan->updates.starts.items[0] = 0;
    for (int row = 0; row < plan->column_count; row++) {
        int *body = &plan->slot_bodies.items[plan->column_starts.items[row]];
        *body += level.first_body;
        for (int index = starts[row]; index < starts[row + 1]; index++) {
            int column = plan->by_row.values.items[index];
            int slot = ++plan->cursors.items[column];
            plan->slot_bodies.items[slot] = *body;
            *update++ = slot;
            *update++ = plan->column_starts.items[column + 1];
        }
        plan->updates.starts.items[row + 1] = 2 * starts[row + 1];
    }
    return STATUS_OK;
}

static Status find_sources(Elimination *plan, const PairSet *pairs, Level level)
{
    TRY(array_resize(&plan->slot_sources, plan->slot_bodies.count));
    for (int slot = 0; slot < plan->slot_sources.count; slot++) {
        plan->slot_sources.items[slot] = -1;
    }
    for (int number = level.first_pair; number < level.first_pair + level.pair_count; number++) {
        BodyPair pair = pairs->pairs.items[number];
        int high = plan->positions.items[pair.high - level.first_body];
        int low = plan->positions.items[pair.low - level.first_body];
        bool is_transposed = low < high;
        int slot = plan->column_starts.items[int_min(high, low)];
        while (plan->slot_bodies.items[slot] != (is_transposed ? pair.high : pair.low)) {
            slot++;
        }
        plan->slot_sources.items[slot] = 2 * number + is_transposed;
    }
    return STATUS_OK;
}

static Status upload(Elimination *plan, Device *device, Level level)
{
    size_t bodies = (size_t)level.first_body + (size_t)level.body_count;
    size_t factor_floats = (size_t)plan->slot_bodies.count * BODY_BLOCK_FLOATS;
    TRY(buffer_write_array(device, &plan->device.column_starts, &plan->column_starts));
    TRY(buffer_write_array(device, &plan->device.slot_bodies, &plan->slot_bodies));
    TRY(buffer_write_array(device, &plan->device.slot_sources, &plan->slot_sources));
    TRY(lists_upload(&plan->updates, device));
    TRY(buffer_reserve(device, &plan->device.body_slots, bodies * sizeof(int)));
    return buffer_reserve(device, &plan->device.factor, factor_floats * sizeof(float));
}

Status elimination_plan(Elimination *plan, Device *device, const PairSet *pairs, Level level,
                        double most_work, bool *fits)
{
    *fits = false;
    if (level.body_count > MOST_BODIES || level.pair_count - level.body_count > most_work) {
        return STATUS_OK;
    }
    TRY(build_graph(plan, pairs, level));
    TRY(choose_order(plan, level, most_work, fits));
    if (!*fits) {
        return STATUS_OK;
    }
    plan->column_count = level.body_count;
    TRY(list_by_row(plan));
    TRY(sort_slots(plan, level));
    TRY(find_sources(plan, pairs, level));
    return upload(plan, device, level);
}

void elimination_free(Elimination *plan)
{
    buffers_free(&plan->device.column_starts, &plan->device.slot_bodies, &plan->device.slot_sources,
                 &plan->device.body_slots, &plan->device.factor);
    lists_free(&plan->updates);
    lists_free(&plan->by_row);
    array_free(&plan->column_starts, &plan->slot_bodies, &plan->slot_sources, &plan->graph,
               &plan->remaining, &plan->positions, &plan->cursors);
}
