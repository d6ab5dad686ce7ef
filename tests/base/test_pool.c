#include <stdatomic.h>

#include "base/array.h"
#include "base/os/clock.h"
#include "base/os/pool.h"
#include "base/os/thread.h"
#include "tests/support/check.h"

enum {
    ITEMS = 1000,
    LOOPS = 3000,
    SLICES = 30,
};

static void count_visits(void *context, int first, int end)
{
    int *visits = context;
    for (int item = first; item < end; item++) {
        visits[item]++;
    }
}

TEST(every_item_is_done_once_at_any_thread_count)
{
    for (int threads = 1; threads <= 5; threads++) {
        Pool *pool = NULL;
        assert_ok(pool_create(threads, &pool));
        int visits[ITEMS + 1] = {0};
        for (int loop = 0; loop < LOOPS; loop++) {
            pool_run(pool, ITEMS, 1 + loop % 700, count_visits, visits);
            assert_int_equal(visits[loop % ITEMS], loop + 1);
        }
        for (int item = 0; item < ITEMS; item++) {
            assert_int_equal(visits[item], LOOPS);
        }
        assert_int_equal(visits[ITEMS], 0);
        pool_free(pool);
    }
}

typedef struct Jobs {
    Pool *pool;
    int visits[2][ITEMS];
    Status outcomes[2];
} Jobs;

static Status visit_first(void *context)
{
    Jobs *jobs = context;
    pool_run(jobs->pool, ITEMS, 7, count_visits, jobs->visits[0]);
    return jobs->outcomes[0];
}

static Status visit_second(void *context)
{
    Jobs *jobs = context;
    pool_run(jobs->pool, ITEMS, 7, count_visits, jobs->visits[1]);
    return jobs->outcomes[1];
}

TEST(overlapped_jobs_both_run_their_loops_and_pass_on_a_failure)
{
    for (int threads = 1; threads <= 4; threads++) {
        Jobs jobs = {0};
        assert_ok(pool_create(threads, &jobs.pool));
        for (int loop = 0; loop < LOOPS; loop++) {
            assert_ok(pool_overlap(jobs.pool, visit_first, visit_second, &jobs));
            assert_int_equal(jobs.visits[0][loop % ITEMS], loop + 1);
            assert_int_equal(jobs.visits[1][loop % ITEMS], loop + 1);
        }
        jobs.outcomes[1] = STATUS_NO_MEMORY;
        assert_int_equal(pool_overlap(jobs.pool, visit_first, visit_second, &jobs),
                         STATUS_NO_MEMORY);
        jobs.outcomes[0] = STATUS_FAILED;
        assert_int_equal(pool_overlap(jobs.pool, visit_first, visit_second, &jobs), STATUS_FAILED);
        pool_free(jobs.pool);
    }
}

static Status stay_idle(void *context)
{
    (void)context;
    return STATUS_OK;
}

static Status visit_first_often(void *context)
{
    for (int loop = 0; loop < SLICES; loop++) {
        TRY(pool_overlap(((Jobs *)context)->pool, visit_first, stay_idle, context));
    }
    return STATUS_OK;
}

static Status visit_second_in_slices(void *context)
{
    for (int slice = 0; slice < SLICES; slice++) {
        pool_give_way(((Jobs *)context)->pool);
        TRY(visit_second(context));
    }
    return STATUS_OK;
}

TEST(a_job_that_fills_gaps_is_done_whole_and_so_are_the_loops_that_it_joins)
{
    for (int threads = 1; threads <= 4; threads++) {
        Jobs jobs = {0};
        assert_ok(pool_create(threads, &jobs.pool));
        for (int round = 1; round <= LOOPS / SLICES; round++) {
            assert_ok(pool_fill_gaps(jobs.pool, visit_first_often, visit_second_in_slices, &jobs));
            for (int item = 0; item < 2 * ITEMS; item++) {
                assert_int_equal(jobs.visits[item / ITEMS][item % ITEMS], round * SLICES);
            }
        }
        jobs.outcomes[1] = STATUS_FAILED;
        assert_int_equal(
            pool_fill_gaps(jobs.pool, visit_first_often, visit_second_in_slices, &jobs),
            STATUS_FAILED);
        pool_free(jobs.pool);
    }
}

static void sum_inverse_squares(void *context, int first, int end, void *sum)
{
    (void)context;
    for (int item = first; item < end; item++) {
        ((Vec2 *)sum)->x += 1 / square(item + 1.0);
        ((Vec2 *)sum)->y++;
    }
}

TEST(a_sum_is_right_and_has_the_same_bits_at_any_thread_count)
{
    const int counts[] = {0, 1, 64, 65, 4096, 100003};
    for (int index = 0; index < ARRAY_LENGTH(counts); index++) {
        int count = counts[index];
        Vec2 alone = {0, 5};
        pool_sum(NULL, count, 1, sum_inverse_squares, NULL, &alone);
        assert_near(alone.y, count + 5, 0);
        assert_near(alone.x, PI * PI / 6 - 1 / (count + 0.5), 0.4 / square(count + 1.0));
        for (int threads = 2; threads <= 5; threads++) {
            Pool *pool = NULL;
            assert_ok(pool_create(threads, &pool));
            Vec2 shared = {0, 5};
            pool_sum(pool, count, 1, sum_inverse_squares, NULL, &shared);
            assert_memory_equal(&shared, &alone, sizeof alone);
            pool_free(pool);
        }
    }
}

/* Each of two chunks waits for the other, so two threads must have had work at once. */
static void meet(void *context, int first, int end)
{
    atomic_int *arrived = context;
    *arrived += end - first;
    while (*arrived < 2) {
        thread_yield();
    }
}

TEST(only_the_time_in_which_two_threads_work_is_shared)
{
    Pool *pool = NULL;
    assert_ok(pool_create(2, &pool));
    int visits[ITEMS] = {0};
    pool_run(pool, ITEMS, ITEMS, count_visits, visits);
    assert_near(pool_shared_seconds(pool), 0, 0);
    atomic_int arrived = 0;
    double began = clock_seconds();
    pool_run(pool, 2, 1, meet, &arrived);
    assert_true(pool_shared_seconds(pool) > 0);
    assert_true(pool_shared_seconds(pool) <= clock_seconds() - began);
    pool_free(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_is_done_once_at_any_thread_count),
        cmocka_unit_test(a_sum_is_right_and_has_the_same_bits_at_any_thread_count),
        cmocka_unit_test(only_the_time_in_which_two_threads_work_is_shared),
        cmocka_unit_test(overlapped_jobs_both_run_their_loops_and_pass_on_a_failure),
        cmocka_unit_test(a_job_that_fills_gaps_is_done_whole_and_so_are_the_loops_that_it_joins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
