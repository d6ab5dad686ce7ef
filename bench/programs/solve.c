/* solve SCENE FRAME NODES [FILE]: the seconds and iterations to set up a real system and solve it
 * until its residual has fallen to a thousandth; and how fast
 * its product streams memory. FILE gets the system and its solution. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/memory.h"
#include "bench/sample_system.h"
#include "bench/timing.h"
#include "gpu/kernels/solver/layout.h"
#include "gpu/solver/parts.h"
#include "gpu/system.h"

enum {
    MOST_ITERATIONS = 1 << 14,
    LEAST_RUNS = 3,
    STREAM_CHUNKS = 512,
    STREAM_CHUNK_BYTES = 1 << 20,
};

/* A little under 1e-3, since the residual that iterations carry drifts from the true one. */
static const double RESIDUAL_SHARE = 0.95e-3;

typedef struct Solving {
    SampleSystem *sample;
    SolveLimits limits;
    double seconds;
} Solving;

static Status residual_norm(SampleSystem *sample, double *norm)
{
    size_t count = (size_t)3 * system_row_count(sample->system);
    BufferView view = {.buffer = sample->system->residual, .bytes = count * sizeof(float)};
    TRY(buffers_view(sample->device, &view, 1, &sample->error));
    double sum = 0;
    for (size_t index = 0; index < count; index++) {
        sum += square(((const float *)view.data)[index]);
    }
    *norm = sqrt(sum);
    return STATUS_OK;
}

/* The solver's own test is in the energy norm, and the peers' is the plain residual. */
static Status count_iterations(SampleSystem *sample, int *count)
{
    SolveLimits limits = {.iterations = MOST_ITERATIONS};
    system_begin_solve(sample->system, limits);
    double first = 0;
    TRY(residual_norm(sample, &first));
    double norm = first;
    for (*count = 0; !(norm <= RESIDUAL_SHARE * first); (*count)++) {
        if (*count == MOST_ITERATIONS) {
            return FAIL(&sample->error, STATUS_FAILED, "the solve does not converge");
        }
        system_iterate(sample->system, limits);
        TRY(residual_norm(sample, &norm));
    }
    return STATUS_OK;
}

static Status set_up(void *sample)
{
    return sample_system_set_up(sample);
}

static Status set_up_and_solve(void *context)
{
    const Solving *solving = context;
    SolveResult result;
    TRY(sample_system_set_up(solving->sample));
    return system_solve(solving->sample->system, solving->limits, &result, &solving->sample->error);
}

static Status time_solve(Solving *solving)
{
    TRY(sample_system_set_up(solving->sample));
    TRY(count_iterations(solving->sample, &solving->limits.iterations));
    return time_median(set_up_and_solve, solving, LEAST_RUNS, &solving->seconds);
}

static Status multiply(void *system)
{
    system_multiply(system);
    return STATUS_OK;
}

/* Only the bytes that a product must touch count: no padding or index, and each vector once. */
static Status product_rate(SampleSystem *sample, double *bytes_per_second)
{
    System *system = sample->system;
    const BinMatrix *matrix = &system->matrix;
    double floats = (SYMMETRIC_VALUES + 3.0 + 3.0) * system->node_rows.count;
    for (int bin = 0; bin < matrix->bin_count; bin++) {
        const Bin *own = &matrix->bins.items[bin];
        int end = own[1].first_slots[0] * BIN_ROWS;
        for (int entry = own->first_slots[0] * BIN_ROWS; entry < end; entry++) {
            bool is_padding = matrix->columns.items[entry] == bin * BIN_ROWS + entry % BIN_ROWS;
            bool is_dyad = entry >= own->first_slots[SLOT_OF_DYADS] * BIN_ROWS;
            floats += is_padding ? 0 : is_dyad ? DYAD_VALUES : BLOCK_VALUES;
        }
    }
    double seconds = 0;
    TRY(buffer_zero(sample->device, &system->progress, PROGRESS_FLOATS * sizeof(float)));
    TRY(time_median(multiply, system, LEAST_RUNS, &seconds));
    *bytes_per_second = floats * sizeof(float) / seconds;
    return STATUS_OK;
}

typedef struct Stream {
    Pool *pool;
    char *bytes;
    const void *found[STREAM_CHUNKS];
} Stream;

/* The C library's search reads with the widest vectors that the machine has. */
static void search_chunks(void *context, int first, int end)
{
    Stream *stream = context;
    stream->found[first] = memchr(stream->bytes + (size_t)first * STREAM_CHUNK_BYTES, 0,
                                  (size_t)(end - first) * STREAM_CHUNK_BYTES);
}

static Status read_stream(void *stream)
{
    pool_run(((Stream *)stream)->pool, STREAM_CHUNKS, 1, search_chunks, stream);
    return STATUS_OK;
}

static Status memory_rate(Pool *pool, double *bytes_per_second)
{
    size_t size = (size_t)STREAM_CHUNKS * STREAM_CHUNK_BYTES;
    Stream stream = {.pool = pool, .bytes = bulk_allocate(size)};
    if (!stream.bytes) {
        return STATUS_NO_MEMORY;
    }
    memset(stream.bytes, 1, size);
    double seconds = 0;
    Status status = time_median(read_stream, &stream, LEAST_RUNS, &seconds);
    bulk_free(stream.bytes);
    *bytes_per_second = (double)size / seconds;
    return status;
}

static Status measure(SampleSystem *sample, char **words)
{
    TRY(sample_system_open(sample, words[1], (int)strtol(words[2], NULL, 10),
                           (int)strtol(words[3], NULL, 10)));
    Solving solving = {.sample = sample};
    double set_up_seconds = 0;
    double product = 0;
    double memory = 0;
    TRY(time_solve(&solving));
    TRY(words[4] ? sample_system_write(sample, words[4]) : STATUS_OK);
    TRY(time_median(set_up, sample, LEAST_RUNS, &set_up_seconds));
    TRY(product_rate(sample, &product));
    TRY(memory_rate(sample->pool, &memory));
    printf("{\"nodes\": %d, \"contacts\": %d, \"seconds\": %g, \"iterations\": %d, "
           "\"set_up_seconds\": %g, "
           "\"product_rate\": %g, \"memory_rate\": %g}\n",
           sample->system->node_rows.count, sample->system->terms.count, solving.seconds,
           solving.limits.iterations, set_up_seconds, product / 1e9, memory / 1e9);
    return STATUS_OK;
}

int main(int count, char **words)
{
    static SampleSystem sample;
    sample.error = (Error){"usage: solve SCENE FRAME NODES [FILE]"};
    Status status = count == 4 || count == 5 ? measure(&sample, words) : STATUS_BAD_INPUT;
    if (status != STATUS_OK) {
        (void)fprintf(stderr, "%s\n",
                      status == STATUS_NO_MEMORY ? "out of memory" : sample.error.message);
    }
    return status != STATUS_OK;
}
