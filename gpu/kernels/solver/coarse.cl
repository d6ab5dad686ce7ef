#include "gpu/kernels/solver/restriction.h"

/* 1 or 0. A compiler would make a comparison into a branch, which cannot be predicted. */
INLINE float share_in_bin(int row, int bin)
{
    return (float)(int)((((unsigned)row / BIN_ROWS ^ (unsigned)bin) - 1u) >> 31);
}

/* Weights are summed before any product, so that those of one bin cancel exactly. */
INLINE void add_term(BodyBlock *sum, GLOBAL const int *rows, GLOBAL const float *values,
                     GLOBAL const float *levers, int left_bin, int right_bin)
{
    Quad left = make_quad(0.0f, 0.0f, 0.0f, 0.0f);
    Quad right = left;
    UNROLLED
    for (int first = 0; first < TERM_ROWS * BIN_ROWS; first += BIN_ROWS) {
        Quad lever = quad_load(levers, rows[first]) * values[first];
        left += lever * share_in_bin(rows[first], left_bin);
        right += lever * share_in_bin(rows[first], right_bin);
    }
    float stiffness[SYMMETRIC_VALUES];
    UNROLLED
    for (int value = 0; value < SYMMETRIC_VALUES; value++) {
        stiffness[value] = values[(TERM_ROWS + value) * BIN_ROWS];
    }
    add_rows_at_lever(sum, left, force_at_lever(right, stiffness[0], stiffness[3], stiffness[4]),
                      force_at_lever(right, stiffness[3], stiffness[1], stiffness[5]),
                      force_at_lever(right, stiffness[4], stiffness[5], stiffness[2]));
}

/* Adds the shared terms to the lowest level's blocks, of which the matrix made the first ones. */
KERNEL(couple_terms)
{
    int first = has_terms ? term_starts[item] : 0;
    int end = has_terms ? term_starts[item + 1] : 0;
    if (first == end && item < pattern_blocks) {
        return;
    }
    BodyBlock sum = item < pattern_blocks ? body_block_load(body_blocks, item) : body_block_zero();
    for (int index = first; index < end; index++) {
        int term = terms[index];
        add_term(&sum, term_rows + INTERLEAVED(term, TERM_ROWS),
                 term_values + INTERLEAVED(term, TERM_VALUES), levers, block_bodies[2 * item],
                 block_bodies[2 * item + 1]);
    }
    body_block_store(body_blocks, item, sum);
}

/* How far down their lists the loops over groups ask for blocks, which lie all over. */
#define CHILDREN_AHEAD 12

INLINE int entry_ahead(GLOBAL const int *list, int index, int last)
{
    return list[index + CHILDREN_AHEAD < last ? index + CHILDREN_AHEAD : last];
}

INLINE void prefetch_body_blocks(GLOBAL const float *blocks, int first, int count)
{
    prefetch_fields(blocks, first * (BODY_BLOCK_FLOATS / BIN_ROWS),
                    count * (BODY_BLOCK_FLOATS / BIN_ROWS));
}

/* Finds a group's centre and its children's offsets from it, and inverts their own blocks. The
 * children of groups that `are_rigid` have no motion of their own. */
KERNEL(center_groups)
{
    int body = first_body + item;
    Quad spatial = make_quad(1.0f, 1.0f, 1.0f, 0.0f);
    Quad sum = make_quad(0.0f, 0.0f, 0.0f, 0.0f);
    float count = 0.0f;
    for (int index = child_starts[body]; index < child_starts[body + 1]; index++) {
        Quad center = quad_load(centers, children[index]);
        sum += center * QUAD_PART(center, w);
        count += QUAD_PART(center, w);
    }
    Quad mean = sum * spatial / (count > 0.0f ? count : 1.0f);
    quad_store(centers, body, mean + make_quad(0.0f, 0.0f, 0.0f, count));
    for (int index = child_starts[body]; index < child_starts[body + 1]; index++) {
        int child = children[index];
        int block = child + child_to_block;
        int ahead = entry_ahead(children, index, last_child);
        prefetch_body_blocks(body_blocks, ahead + child_to_block, 1);
        prefetch_body_blocks(inverses, 2 * ahead, 2);
        quad_store(offsets, child, (quad_load(centers, child) - mean) * spatial);
        if (are_rigid) {
            body_block_store(inverses, 2 * child, body_block_zero());
            body_block_store(inverses, 2 * child + 1, body_block_zero());
        } else {
            invert_body(inverses, child, body_block_load(body_blocks, block),
                        body_blocks + block * BODY_BLOCK_FLOATS);
        }
    }
}

/* Sums the blocks between children into the block between their groups. */
KERNEL(couple_groups)
{
    int block = first_block + item;
    BodyBlock sum = body_block_zero();
    for (int index = source_starts[block]; index < source_starts[block + 1]; index++) {
        int source = sources[index];
        prefetch_body_blocks(body_blocks, entry_ahead(sources, index, last_source) / 2, 1);
        Quad left = quad_load(offsets, block_bodies[source]);
        Quad right = quad_load(offsets, block_bodies[source ^ 1]);
        BodyBlock part = body_block_load_source(body_blocks, source);
        UNROLLED
        for (int row = 0; row < 6; row++) {
            part.rows[row] = move_wrench(part.rows[row], right);
            sum.rows[row] += part.rows[row];
        }
        add_rows_at_lever(&sum, left, part.rows[0], part.rows[1], part.rows[2]);
    }
    body_block_store(body_blocks, block, sum);
}

KERNEL(factor_top)
{
    for (int column = 0; column < column_count; column++) {
        int first = column_starts[column];
        int end = column_starts[column + 1];
        for (int slot = first; slot < end; slot++) {
            int source = slot_sources[slot];
            body_slots[slot_bodies[slot]] = slot;
            body_block_store(factor, slot,
                             source < 0 ? body_block_zero()
                                        : body_block_load_source(body_blocks, source));
        }
        for (int index = update_starts[column]; index < update_starts[column + 1]; index += 2) {
            subtract_earlier_row(factor, slot_bodies, body_slots, updates[index],
                                 updates[index + 1]);
        }
        int body = slot_bodies[first];
        invert_body(inverses, body, body_block_load(factor, first),
                    body_blocks + slot_sources[first] / 2 * BODY_BLOCK_FLOATS);
        scale_row(factor, inverses + 2 * body * BODY_BLOCK_FLOATS, first + 1, end);
    }
}

KERNEL(restrict_groups) /* NOLINT(readability-non-const-parameter): written through `wrenches` */
{
    if (progress[PROGRESS_DONE] == 0.0f) {
        int end = child_starts[first_body + item + 1];
        for (int index = child_starts[first_body + item]; index < end; index++) {
            prefetch_body_blocks(inverses, 2 * entry_ahead(children, index, last_child), 2);
        }
        Wrenches wrenches = {bin_count, progress[PROGRESS_STEP], bin_sums, group_wrenches};
        Groups groups = {child_starts, children, offsets, inverses};
        partials[first_body + item] = restrict_group(groups, first_body + item, wrenches, motions);
    }
}

KERNEL(prolong_groups)
{
    if (progress[PROGRESS_DONE] == 0.0f) {
        SIX_AT(motions, first_body + item) =
            whole_motion(motions, parents, offsets, first_body + item);
    }
}
