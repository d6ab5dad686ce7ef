#include "base/os/pool.h"
#include "tests/support/check.h"

enum {
    ITEMS = 1000,
    LOOPS = 3000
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_is_done_once_at_any_thread_count),
        cmocka_unit_test(overlapped_jobs_both_run_their_loops_and_pass_on_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
