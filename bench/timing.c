#include "bench/timing.h"

#include <stdlib.h>

#include "base/os/clock.h"

enum {
    MOST_RUNS = 1000
};

static const double TIMING_SECONDS = 0.33;

static int compare_times(const void *a, const void *b)
{
    double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

Status time_median(TimedWork *work, void *context, int least_runs, double *seconds)
{
    double times[MOST_RUNS];
    int count = 0;
    double end = clock_seconds() + TIMING_SECONDS;
    while (count < least_runs || (count < MOST_RUNS && clock_seconds() < end)) {
        double start = clock_seconds();
        TRY(work(context));
        times[count++] = clock_seconds() - start;
    }
    qsort(times, (size_t)count, sizeof *times, compare_times);
    *seconds = times[count / 2];
    return STATUS_OK;
}
