/* The force law against its closed forms, for each instruction set. */
#include <string.h>

#include "contact/vector/kernels.h"
#include "gpu/kernels/contact/layout.h"
#include "tests/support/check.h"

static const float GAP = 0.002F;
static const float UNIT_FORCE = 0.01F;
static const float FRICTION = 0.4F;
static const float GIVE = 2e-6F;

typedef struct Tile {
    float pairs[PAIR_FIELDS][BIN_ROWS];
    float constraints[CONSTRAINT_FIELDS][BIN_ROWS];
} Tile;

/* Lane n has used (n + 1) / 20 of the barrier's travel, and slides along x. */
static Tile pressed_tile(float slide)
{
    Tile tile = {0};
    for (int lane = 0; lane < BIN_ROWS; lane++) {
        tile.pairs[PAIR_NORMAL + 2][lane] = 1;
        tile.pairs[PAIR_SLIDE][lane] = slide;
        tile.pairs[PAIR_GAP][lane] = GAP;
        tile.pairs[PAIR_START][lane] = GAP;
        tile.pairs[PAIR_DISTANCE][lane] = GAP * (1 - 0.7F * (float)(lane + 1) / 20);
        tile.pairs[PAIR_MOBILITY][lane] = 5;
        tile.pairs[PAIR_UNIT_FORCE][lane] = UNIT_FORCE;
        tile.pairs[PAIR_STIFFEST][lane] = 1000;
        tile.pairs[PAIR_FRICTION][lane] = FRICTION;
        tile.pairs[PAIR_MULTIPLIER][lane] = -1;
    }
    return tile;
}

/* Iterates with the pairs held where they are. */
static void settle(const PairKernels *kernels, Tile *tile)
{
    const float moves[3 * BIN_ROWS] = {0};
    for (int iteration = 0; iteration < 200; iteration++) {
        kernels->set_constraints(tile->pairs[0], false, GIVE, tile->constraints[0]);
        kernels->update_multipliers(moves, 1, tile->constraints[0]);
        memcpy(tile->pairs[PAIR_MULTIPLIER], tile->constraints[CONSTRAINT_MULTIPLIER],
               4 * sizeof tile->pairs[0]);
    }
}

TEST(a_held_pair_comes_to_the_barriers_push_and_coulombs_friction)
{
    for (int instructions = 0; instructions <= (int)cpu_widest_instructions(); instructions++) {
        Tile tile = pressed_tile(0.001F);
        settle(pair_kernels((Instructions)instructions), &tile);
        for (int lane = 0; lane < BIN_ROWS; lane++) {
            double used = (lane + 1) / 20.0;
            double push = UNIT_FORCE * square(used / (1 - used));
            assert_near(tile.constraints[CONSTRAINT_PUSH][lane], push, 1e-4 * push);
            assert_near(tile.constraints[CONSTRAINT_DRAG][lane], FRICTION * push, 1e-4 * push);
            assert_near(tile.constraints[CONSTRAINT_SLIDES][lane], 1, 0);
        }
    }
}

TEST(a_pair_that_is_apart_or_cannot_move_has_no_force)
{
    for (int instructions = 0; instructions <= (int)cpu_widest_instructions(); instructions++) {
        Tile tile = pressed_tile(0);
        for (int lane = 0; lane < BIN_ROWS; lane += 2) {
            tile.pairs[PAIR_DISTANCE][lane] = GAP * (float)(1 + lane);
            tile.pairs[PAIR_MOBILITY][lane + 1] = 0;
            tile.pairs[PAIR_UNIT_FORCE][lane + 1] = 0;
            tile.pairs[PAIR_STIFFEST][lane + 1] = INFINITY;
        }
        settle(pair_kernels((Instructions)instructions), &tile);
        for (int field = 0; field < CONSTRAINT_UNIT_FORCE; field++) {
            for (int lane = 0; lane < BIN_ROWS; lane++) {
                assert_true(tile.constraints[field][lane] == (field == CONSTRAINT_NORMAL + 2));
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_pair_comes_to_the_barriers_push_and_coulombs_friction),
        cmocka_unit_test(a_pair_that_is_apart_or_cannot_move_has_no_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
