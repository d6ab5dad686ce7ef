/* compute THREADS: the seconds of a fixed amount of arithmetic that touches no memory. Its chains
 * are independent and fill the core, as kernels do, so two threads of one core do not count twice.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/os/clock.h"
#include "base/os/pool.h"

enum {
    CHUNKS = 512,
    ROUNDS = 1 << 19,
    CHAINS = 12
};

static void iterate(void *context, int first, int end)
{
    double values[CHAINS];
    for (int chain = 0; chain < CHAINS; chain++) {
        values[chain] = 1.0 / (end + chain);
    }
    for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 12
        for (int chain = 0; chain < CHAINS; chain++) {
            values[chain] = values[chain] * 0.5 + 1;
        }
    }
    for (int chain = 0; chain < CHAINS; chain++) {
        ((double *)context)[first] += values[chain];
    }
}

int main(int count, char **words)
{
    static double sums[CHUNKS];
    Pool *pool = NULL;
    if (count != 2 || pool_create((int)strtol(words[1], NULL, 10), &pool) != STATUS_OK) {
        (void)fputs("usage: compute THREADS\n", stderr);
        return 1;
    }
    double start = clock_seconds();
    pool_run(pool, CHUNKS, 1, iterate, sums);
    printf("{\"seconds\": %g}\n", clock_seconds() - start);
    pool_free(pool);
    return 0;
}
