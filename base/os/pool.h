/* Worker threads for loops of a few microseconds and up.
 *
 * OpenMP ends each loop with a barrier that every thread must reach, so a run nearly stops when
 * another program takes one of its cores. Here a loop waits only for chunks already claimed. */
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef struct Pool Pool;

/* Does items `first` to `end` - 1, which are one whole chunk: its number is first / chunk_size. */
typedef void PoolTask(void *context, int first, int end);

/* `threads` counts the caller; 0 means one for each core that the process may use. */
Status pool_create(int threads, Pool **pool);
void pool_free(Pool *pool);
int pool_threads(const Pool *pool);

/* Runs `task` over `count` items in chunks of `chunk_size`, and returns when all are done. Chunks
 * are the same at any thread count, so results kept by chunk are too. A NULL pool runs them in
 * order. One loop at a time: a task must not call this on its own pool. */
void pool_run(Pool *pool, int count, int chunk_size, PoolTask *task, void *context);

/* How long two threads or more have had work at once. Ask between loops and jobs. */
double pool_shared_seconds(const Pool *pool);

/* Idle threads go to sleep now, and not after waiting a while for the next loop: something else
 * needs the cores. */
void pool_rest(Pool *pool);

typedef Status PoolJob(void *context);

/* Runs two jobs that share nothing they change, and gives the first failure. The caller does `own`,
 * whose loops the other threads join. Meanwhile one of them does `aside`, whose loops it runs
 * alone; or, if none is free, the caller does that afterwards. So serial work need not idle a core.
 */
Status pool_overlap(Pool *pool, PoolJob *own, PoolJob *aside, void *context);

/* The same, for an `aside` that is in no hurry. Whenever that calls pool_give_way, its thread joins
 * the loops and jobs of `own`, until those pause for serial work. So it fills the gaps between
 * them, until pool_hurry. Neither of the two does anything at other times. */
Status pool_fill_gaps(Pool *pool, PoolJob *own, PoolJob *aside, void *context);
void pool_give_way(Pool *pool);
void pool_hurry(Pool *pool);

enum {
    MOST_SUM_DOUBLES = 64
};

/* Sums what items `first` to `end` - 1 give into `sum`, which starts at zero. */
typedef void PoolSum(void *context, int first, int end, void *sum);

/* As pool_run, with a sum for each chunk. Those are added to `*sum` in order, so it is the same at
 * any thread count. It holds only doubles. A chunk is a multiple of `least_chunk`. */
#define pool_sum(pool, count, least_chunk, task, context, sum)                                     \
    pool_sum_raw((pool), (count), (least_chunk), (task), (context), (sum), sizeof *(sum))
void pool_sum_raw(Pool *pool, int count, int least_chunk, PoolSum *task, void *context, void *sum,
                  size_t bytes);
