#include "arena/arena.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

enum {
    EVENTS = 20000
};

static Handle insert(Arena *arena, int value)
{
    Handle handle;
    assert_ok(arena_insert(arena, &handle));
    assert_int_equal(*(int *)arena_get(arena, handle), 0);
    *(int *)arena_get(arena, handle) = value;
    return handle;
}

static int sum_of_items(const Arena *arena)
{
    int sum = 0;
    for (Handle item = arena_first_from(arena, 0); item.generation != 0;
         item = arena_first_from(arena, item.index + 1)) {
        sum += *(int *)arena_get(arena, item);
    }
    return sum;
}

TEST(a_handle_stays_stale_when_its_slot_is_reused)
{
    Arena arena = arena_make(sizeof(int));
    Handle old = insert(&arena, 1);
    assert_true(arena_remove(&arena, old));
    assert_false(arena_remove(&arena, old));
    Handle reused = insert(&arena, 2);
    assert_int_equal(reused.index, old.index);
    assert_null(arena_get(&arena, old));
    assert_false(arena_remove(&arena, old));
    assert_int_equal(*(int *)arena_get(&arena, reused), 2);
    arena_free(&arena);
}

TEST(handles_that_were_never_given_name_nothing)
{
    Arena arena = arena_make(sizeof(int));
    assert_null(arena_get(&arena, (Handle){0, 0}));
    Handle only = insert(&arena, 1);
    assert_null(arena_get(&arena, (Handle){0, 0}));
    assert_null(arena_get(&arena, (Handle){1, 1}));
    assert_null(arena_get(&arena, (Handle){UINT32_MAX, 1}));
    arena_remove(&arena, only);
    assert_null(arena_get(&arena, (Handle){0, only.generation + 1}));
    arena_free(&arena);
}

TEST(iteration_skips_holes_at_the_start_middle_and_end)
{
    Arena arena = arena_make(sizeof(int));
    assert_int_equal(sum_of_items(&arena), 0);
    Handle handles[5];
    for (int i = 0; i < 5; i++) {
        handles[i] = insert(&arena, 1 << i);
    }
    for (int i = 0; i < 5; i += 2) {
        arena_remove(&arena, handles[i]);
    }
    assert_int_equal(sum_of_items(&arena), 2 + 8);
    arena_free(&arena);
}

TEST(a_slot_is_retired_when_its_generations_run_out)
{
    Arena arena = arena_make(sizeof(int));
    Handle first = insert(&arena, 1);
    arena.generations[0] = UINT32_MAX;
    assert_true(arena_remove(&arena, (Handle){0, UINT32_MAX}));
    assert_int_equal(insert(&arena, 2).index, 1);
    assert_null(arena_get(&arena, first));
    arena_free(&arena);
}

TEST(a_copy_gives_the_same_handles_from_then_on)
{
    Arena arena = arena_make(sizeof(int));
    Handle handles[40];
    for (int i = 0; i < 40; i++) {
        handles[i] = insert(&arena, i);
    }
    for (int i = 0; i < 40; i += 3) {
        arena_remove(&arena, handles[i * 7 % 40]);
    }
    Arena copy = {0};
    assert_ok(arena_copy(&copy, &arena, NULL));
    for (int i = 0; i < 40; i++) {
        Handle pair[2] = {insert(&arena, i), insert(&copy, i)};
        assert_memory_equal(&pair[0], &pair[1], sizeof(Handle));
    }
    assert_int_equal(sum_of_items(&copy), sum_of_items(&arena));
    arena_free(&arena);
    arena_free(&copy);
}

TEST(reserved_room_does_not_move_the_items)
{
    Arena arena = arena_make(sizeof(int));
    assert_ok(arena_reserve(&arena, 1000));
    const char *items = arena.items;
    for (int i = 0; i < 1000; i++) {
        insert(&arena, i);
    }
    assert_ptr_equal(arena.items, items);
    assert_int_equal(arena_reserve(&arena, INT32_MAX), STATUS_NO_MEMORY);
    assert_int_equal(arena.count, 1000);
    arena_free(&arena);
}

TEST(random_inserts_and_removals_agree_with_a_plain_list)
{
    static Handle handles[EVENTS];
    static bool alive[EVENTS];
    Random random = {1};
    Arena arena = arena_make(sizeof(int));
    int count = 0;
    int most = 0;
    for (int event = 0; event < EVENTS; event++) {
        handles[event] = insert(&arena, event);
        alive[event] = true;
        most = int_max(most, ++count);
        int victim = random_index(&random, event + 1);
        assert_int_equal(arena_remove(&arena, handles[victim]), alive[victim]);
        count -= alive[victim];
        alive[victim] = false;
    }
    for (int event = 0; event < EVENTS; event++) {
        const int *item = arena_get(&arena, handles[event]);
        assert_int_equal(item ? *item : -1, alive[event] ? event : -1);
    }
    assert_int_equal(arena.count, count);
    assert_int_equal(arena.slots, most);
    arena_free(&arena);
}

/* Replaces an item, and then adds `growth` more, or removes the new one again. */
static void replace_item(Arena *arena, Handle item, int growth)
{
    arena_remove(arena, item);
    Handle added = insert(arena, 100 + (int)item.index);
    for (int more = 0; more < growth; more++) {
        insert(arena, 1000 * (int)item.index + more);
    }
    if (growth < 0) {
        arena_remove(arena, added);
    }
}

TEST(branches_in_any_order_end_as_the_same_edits_in_turn)
{
    enum {
        BRANCHES = 5
    };
    for (int growth = -1; growth <= 3; growth++) {
        Arena plain = arena_make(sizeof(int));
        Arena branched = arena_make(sizeof(int));
        Handle items[2 * BRANCHES];
        for (int item = 0; item < ARRAY_LENGTH(items); item++) {
            items[item] = insert(&plain, item);
        }
        for (int item = BRANCHES; item < ARRAY_LENGTH(items); item += 2) {
            arena_remove(&plain, items[item]);
        }
        assert_ok(arena_copy(&branched, &plain, NULL));
        ArenaBranch branches[BRANCHES];
        for (int branch = 0; branch < BRANCHES; branch++) {
            replace_item(&plain, items[branch], growth);
            assert_ok(arena_reserve(&branched, 2 * BRANCH_HOLES));
            arena_branch_off(&branched, growth > 0 ? growth : 0, &branches[branch]);
        }
        for (int branch = BRANCHES - 1; branch >= 0; branch--) {
            Arena view = arena_branch_view(&branched, &branches[branch]);
            replace_item(&view, items[branch], growth);
            arena_branch_close(&view, &branches[branch]);
        }
        for (int branch = 0; branch < BRANCHES; branch++) {
            arena_merge(&branched, &branches[branch]);
        }
        assert_int_equal(branched.count, plain.count);
        assert_int_equal(branched.slots, plain.slots);
        assert_memory_equal(branched.generations, plain.generations,
                            plain.slots * sizeof(uint32_t));
        assert_int_equal(sum_of_items(&branched), sum_of_items(&plain));
        assert_int_equal(insert(&branched, 0).index, insert(&plain, 0).index);
        arena_free(&plain);
        arena_free(&branched);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_handle_stays_stale_when_its_slot_is_reused),
        cmocka_unit_test(handles_that_were_never_given_name_nothing),
        cmocka_unit_test(iteration_skips_holes_at_the_start_middle_and_end),
        cmocka_unit_test(a_slot_is_retired_when_its_generations_run_out),
        cmocka_unit_test(a_copy_gives_the_same_handles_from_then_on),
        cmocka_unit_test(reserved_room_does_not_move_the_items),
        cmocka_unit_test(branches_in_any_order_end_as_the_same_edits_in_turn),
        cmocka_unit_test(random_inserts_and_removals_agree_with_a_plain_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
