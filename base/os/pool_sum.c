#include <assert.h>
#include <string.h>

#include "base/math/vec.h"
#include "base/os/pool.h"

enum {
    MOST_CHUNKS = 64
};

typedef struct Summing {
    PoolSum *task;
    void *context;
    int chunk_size;
    size_t bytes;
    double (*sums)[MOST_SUM_DOUBLES];
} Summing;

static void sum_chunk(void *context, int first, int end)
{
    const Summing *summing = context;
    double *sum = summing->sums[first / summing->chunk_size];
    memset(sum, 0, summing->bytes);
    summing->task(summing->context, first, end, sum);
}

void pool_sum_raw(Pool *pool, int count, int least_chunk, PoolSum *task, void *context, void *sum,
                  size_t bytes)
{
    double sums[MOST_CHUNKS][MOST_SUM_DOUBLES];
    double total[MOST_SUM_DOUBLES];
    assert(bytes <= sizeof total);
    int chunk_size = least_chunk * (count / MOST_CHUNKS / least_chunk + 1);
    pool_run(pool, count, chunk_size, sum_chunk,
             &(Summing){task, context, chunk_size, bytes, sums});
    memcpy(total, sum, bytes);
    for (int chunk = 0; chunk < (count + (chunk_size - 1LL)) / chunk_size; chunk++) {
        for (size_t part = 0; part < bytes / sizeof(double); part++) {
            total[part] += sums[chunk][part];
        }
    }
    memcpy(sum, total, bytes);
}
