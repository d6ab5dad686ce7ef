#include "base/os/pool.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/math/vec.h"
#include "base/os/clock.h"
#include "base/os/memory.h"
#include "base/os/thread.h"

enum {
    MOST_THREADS = 256,
    TICKS_PER_SECOND = 1000000000,
    /* Polls before offering the core to others: a few microseconds. */
    POLLS_PER_YIELD = 256,
    /* Offers before an idle worker sleeps: about a millisecond, which spans the serial gaps of a
     * step. */
    YIELDS_BEFORE_SLEEP = 200,
    /* A claim takes one part in so many of what is left of a share. */
    PARTS_OF_THE_REST = 5,
};

/* s: the gaps between the loops of a linear solve are shorter, and not worth filling. */
static const double LEAST_GAP = 15e-6;

/* A thread's own run of chunks, so that it meets the same data in each loop. The next chunk and
 * the end share one word, so a claim is one exchange and a late thread finds nothing to claim. */
typedef struct Share {
    alignas(CACHE_LINE_BYTES) atomic_uint_fast64_t next_and_end;
    Pool *pool;
    Thread thread;
} Share;

/* The second job of pool_overlap, on its caller's stack. */
typedef struct Aside {
    PoolJob *job;
    void *context;
    Status status;
    atomic_bool is_done;
} Aside;

struct Pool {
    alignas(CACHE_LINE_BYTES) atomic_uint loops_started;
    PoolTask *task;
    void *context;
    int count;
    int chunk_size;
    int threads;
    atomic_bool stopping;
    atomic_bool resting;
    atomic_bool fills_gaps;
    _Atomic(Aside *) offered;
    alignas(CACHE_LINE_BYTES) atomic_int chunks_left;
    atomic_int busy;               /* threads that have work, with the caller */
    _Atomic(int64_t) shared_ticks; /* the ends of the spans in which two had, less their starts */
    alignas(CACHE_LINE_BYTES) atomic_int sleepers;
    Monitor sleep;
    Share shares[];
};

static void wait_briefly(unsigned polls)
{
    if (polls % POLLS_PER_YIELD == 0) {
        thread_yield();
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

static int64_t ticks_now(void)
{
    return (int64_t)(clock_seconds() * TICKS_PER_SECOND);
}

static void begin_work(Pool *pool)
{
    if (atomic_fetch_add(&pool->busy, 1) == 1) {
        atomic_fetch_sub(&pool->shared_ticks, ticks_now());
    }
}

static void end_work(Pool *pool)
{
    if (atomic_fetch_sub(&pool->busy, 1) == 2) {
        atomic_fetch_add(&pool->shared_ticks, ticks_now());
    }
}

/* Gives how many chunks it has taken from `first` on. Helpers take from the far end, so that each
 * thread's data stays in one piece. An exchange stalls the work around it, so claims start large,
 * and shrink so that all threads end together (Polychronopoulos and Kuck 1987). */
static int claim(Share *share, bool is_own, int *first)
{
    uint_fast64_t seen = atomic_load(&share->next_and_end);
    while ((uint32_t)seen < (uint32_t)(seen >> 32)) {
        uint_fast64_t count = 1 + ((uint32_t)(seen >> 32) - (uint32_t)seen) / PARTS_OF_THE_REST;
        uint_fast64_t left = is_own ? seen + count : seen - (count << 32);
        if (atomic_compare_exchange_weak(&share->next_and_end, &seen, left)) {
            *first = (int)(uint32_t)(is_own ? seen : left >> 32);
            return (int)count;
        }
    }
    return 0;
}

static void run_chunk(PoolTask *task, void *context, int chunk, int chunk_size, int count)
{
    int first = chunk * chunk_size;
    task(context, first, first + int_min(chunk_size, count - first));
}

/* Does the thread's own share, then helps with the others'. */
static void work(Pool *pool, int thread)
{
    int done = 0;
    for (int offset = 0; offset < pool->threads; offset++) {
        Share *share = &pool->shares[(thread + offset) % pool->threads];
        int chunk = 0;
        for (int count; (count = claim(share, offset == 0, &chunk)) > 0; done += count) {
            if (done == 0 && thread > 0) {
                begin_work(pool);
            }
            for (int end = chunk + count; chunk < end; chunk++) {
                run_chunk(pool->task, pool->context, chunk, pool->chunk_size, pool->count);
            }
        }
    }
    if (done > 0 || thread == 0) {
        end_work(pool);
    }
    if (done > 0) {
        atomic_fetch_sub(&pool->chunks_left, done);
    }
}

static void await_loop(Pool *pool, unsigned last_seen)
{
    for (unsigned polls = 1; polls < POLLS_PER_YIELD * YIELDS_BEFORE_SLEEP; polls++) {
        if (atomic_load(&pool->loops_started) != last_seen) {
            return;
        }
        if (atomic_load(&pool->resting)) {
            break;
        }
        wait_briefly(polls);
    }
    monitor_enter(&pool->sleep);
    atomic_fetch_add(&pool->sleepers, 1);
    while (atomic_load(&pool->loops_started) == last_seen) {
        monitor_wait(&pool->sleep);
    }
    atomic_fetch_sub(&pool->sleepers, 1);
    monitor_leave(&pool->sleep);
}

static void announce_loop(Pool *pool)
{
    atomic_store_explicit(&pool->resting, false, memory_order_relaxed);
    atomic_fetch_add(&pool->loops_started, 1);
    if (atomic_load(&pool->sleepers) > 0) {
        monitor_enter(&pool->sleep);
        monitor_wake_all(&pool->sleep);
        monitor_leave(&pool->sleep);
    }
}

static void take_offer(Pool *pool)
{
    Aside *aside = atomic_load(&pool->offered) ? atomic_exchange(&pool->offered, NULL) : NULL;
    if (aside) {
        begin_work(pool);
        aside->status = aside->job(aside->context);
        end_work(pool);
        atomic_store(&aside->is_done, true);
    }
}

static void worker_main(void *argument)
{
    Share *share = argument;
    Pool *pool = share->pool;
    unsigned last_seen = 0;
    for (;;) {
        await_loop(pool, last_seen);
        last_seen = atomic_load(&pool->loops_started);
        if (atomic_load(&pool->stopping)) {
            return;
        }
        take_offer(pool);
        work(pool, (int)(share - pool->shares));
    }
}

Status pool_create(int threads, Pool **pool)
{
    int wanted = int_min(threads > 0 ? threads : thread_usable_cores(), MOST_THREADS);
    size_t bytes = sizeof(Pool) + (size_t)wanted * sizeof(Share);
    Pool *made = bulk_allocate(bytes);
    if (!made) {
        return STATUS_NO_MEMORY;
    }
    memset(made, 0, bytes);
    atomic_init(&made->busy, 1);
    monitor_init(&made->sleep);
    /* Results do not depend on the thread count, so one that cannot start is only left out. */
    for (made->threads = 1; made->threads < wanted; made->threads++) {
        Share *share = &made->shares[made->threads];
        share->pool = made;
        if (!thread_start(&share->thread, worker_main, share)) {
            break;
        }
    }
    *pool = made;
    return STATUS_OK;
}

void pool_free(Pool *pool)
{
    if (!pool) {
        return;
    }
    atomic_store(&pool->stopping, true);
    announce_loop(pool);
    for (int thread = 1; thread < pool->threads; thread++) {
        thread_join(&pool->shares[thread].thread);
    }
    monitor_free(&pool->sleep);
    bulk_free(pool);
}

int pool_threads(const Pool *pool)
{
    return pool ? pool->threads : 1;
}

double pool_shared_seconds(const Pool *pool)
{
    return pool ? (double)atomic_load(&pool->shared_ticks) / TICKS_PER_SECOND : 0;
}

void pool_rest(Pool *pool)
{
    if (pool) {
        atomic_store_explicit(&pool->resting, true, memory_order_relaxed);
    }
}

/* 0 for any thread that is not one of its workers. */
static int current_worker(const Pool *pool)
{
    int found = 0;
    for (int thread = 1; thread < pool->threads; thread++) {
        found = thread_is_current(&pool->shares[thread].thread) ? thread : found;
    }
    return found;
}

void pool_run(Pool *pool, int count, int chunk_size, PoolTask *task, void *context)
{
    int chunks = count / chunk_size + (count % chunk_size > 0);
    if (pool_threads(pool) == 1 || chunks < 2 || current_worker(pool) > 0) {
        for (int chunk = 0; chunk < chunks; chunk++) {
            run_chunk(task, context, chunk, chunk_size, count);
        }
        return;
    }
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->chunk_size = chunk_size;
    atomic_store(&pool->chunks_left, chunks);
    for (int thread = 0; thread < pool->threads; thread++) {
        uint64_t first = (uint64_t)chunks * (uint64_t)thread / (uint64_t)pool->threads;
        uint64_t end = (uint64_t)chunks * (uint64_t)(thread + 1) / (uint64_t)pool->threads;
        atomic_store(&pool->shares[thread].next_and_end, end << 32 | first);
    }
    announce_loop(pool);
    work(pool, 0);
    for (unsigned polls = 1; atomic_load(&pool->chunks_left) > 0; polls++) {
        wait_briefly(polls);
    }
    begin_work(pool);
}

Status pool_overlap(Pool *pool, PoolJob *own, PoolJob *aside, void *context)
{
    Aside offer = {.job = aside, .context = context};
    Aside *expected = NULL;
    bool is_offered = pool_threads(pool) > 1 && current_worker(pool) == 0 &&
                      atomic_compare_exchange_strong(&pool->offered, &expected, &offer);
    if (is_offered) {
        announce_loop(pool);
    }
    Status status = own(context);
    expected = &offer;
    if (!is_offered || atomic_compare_exchange_strong(&pool->offered, &expected, NULL)) {
        return status != STATUS_OK ? status : aside(context);
    }
    end_work(pool);
    for (unsigned polls = 1; !atomic_load(&offer.is_done); polls++) {
        wait_briefly(polls);
    }
    begin_work(pool);
    return status != STATUS_OK ? status : offer.status;
}

typedef struct Filling {
    Pool *pool;
    PoolJob *own;
    PoolJob *aside;
    void *context;
} Filling;

static Status run_own(void *context)
{
    const Filling *filling = context;
    Status status = filling->own(filling->context);
    pool_hurry(filling->pool);
    return status;
}

static Status run_in_gaps(void *context)
{
    const Filling *filling = context;
    pool_give_way(filling->pool);
    return filling->aside(filling->context);
}

Status pool_fill_gaps(Pool *pool, PoolJob *own, PoolJob *aside, void *context)
{
    if (pool) {
        atomic_store(&pool->fills_gaps, true);
    }
    return pool_overlap(pool, run_own, run_in_gaps, &(Filling){pool, own, aside, context});
}

void pool_hurry(Pool *pool)
{
    if (pool) {
        atomic_store(&pool->fills_gaps, false);
    }
}

static bool loop_comes_soon(Pool *pool, unsigned last_seen)
{
    double until = clock_seconds() + LEAST_GAP;
    for (unsigned polls = 1; atomic_load(&pool->loops_started) == last_seen; polls++) {
        if (clock_seconds() > until) {
            return false;
        }
        wait_briefly(polls);
    }
    return true;
}

void pool_give_way(Pool *pool)
{
    int thread = pool && atomic_load(&pool->fills_gaps) ? current_worker(pool) : 0;
    if (thread == 0) {
        return;
    }
    end_work(pool);
    unsigned last_seen = 0;
    do {
        last_seen = atomic_load(&pool->loops_started);
        take_offer(pool);
        work(pool, thread);
    } while (atomic_load(&pool->fills_gaps) && loop_comes_soon(pool, last_seen));
    begin_work(pool);
}
