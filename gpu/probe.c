#include "gpu/probe.h"

#include <math.h>

#include "gpu/launch.h"

enum {
    COUNT = 5 * BIN_ROWS,
    SCALE = 2,
    /* Primes that scatter the inputs, so that a lane in the wrong place shows. */
    STRIDE = 37,
    VALUES = 257
};

/* Of numbers near 1: far above the rounding that OpenCL allows, and below the inputs' spacing. */
static const double TOLERANCE = 1e-3;

typedef struct Probe {
    float source[COUNT][4];
    int indices[COUNT];
    float gathered[COUNT][2][4];
    float mixed[COUNT];
    double total;
} Probe;

typedef struct ProbeBuffers {
    Buffer *source, *indices, *gathered, *mixed, *partials;
} ProbeBuffers;

/* Multiples of 1/128 from -1 to 1, whose sums are exact in any order. */
static void fill_inputs(Probe *probe)
{
    for (int element = 0; element < COUNT; element++) {
        probe->indices[element] = element * STRIDE % COUNT;
        for (int part = 0; part < 4; part++) {
            int number = 4 * element + part;
            probe->source[element][part] = (float)(number * (number + STRIDE) % VALUES) / 128 - 1;
        }
    }
}

static Status run_kernel(Device *device, ProbeBuffers *buffers, Probe *probe, Error *error)
{
    TRY(buffer_write(device, &buffers->source, probe->source, sizeof probe->source));
    TRY(buffer_write(device, &buffers->indices, probe->indices, sizeof probe->indices));
    TRY(buffer_zero(device, &buffers->gathered, sizeof probe->gathered));
    TRY(buffer_zero(device, &buffers->mixed, sizeof probe->mixed));
    TRY(buffer_zero(device, &buffers->partials, COUNT * sizeof(float)));
    LAUNCH(device, probe_lanes, COUNT, .source = buffers->source, .indices = buffers->indices,
           .gathered = buffers->gathered, .mixed = buffers->mixed, .partials = buffers->partials,
           .scale = SCALE);
    TRY(buffer_read(device, buffers->gathered, probe->gathered, sizeof probe->gathered, error));
    TRY(buffer_read(device, buffers->mixed, probe->mixed, sizeof probe->mixed, error));
    return buffer_sum(device, buffers->partials, COUNT, &probe->total, error);
}

/* False for a NaN. */
static bool is_near(double found, double wanted)
{
    return fabs(found - wanted) <= TOLERANCE;
}

static bool is_right(const Probe *probe)
{
    bool right = true;
    double total = 0;
    for (int element = 0; element < COUNT; element++) {
        int index = probe->indices[element];
        const float *own = probe->source[element];
        const float *far = probe->source[index];
        for (int part = 0; part < 4; part++) {
            right = right && probe->gathered[element][0][part] == far[part] &&
                    probe->gathered[element][1][part] == own[part];
        }
        double root = SCALE * sqrt(fabs((double)probe->source[index / 4][index % 4]));
        bool both = own[0] < own[1] && own[2] >= own[3];
        double mixed = both ? fmin(root, far[3]) : fmax(root, 0.5);
        right = right && is_near(probe->mixed[element], mixed);
        total += own[0] + 2.0 * own[1] + 3.0 * own[3];
    }
    return right && is_near(probe->total, total);
}

Status device_probe(Device *device, Error *error)
{
    Probe probe = {0};
    ProbeBuffers buffers = {0};
    fill_inputs(&probe);
    Status status = run_kernel(device, &buffers, &probe, error);
    buffers_free(&buffers.source, &buffers.indices, &buffers.gathered, &buffers.mixed,
                 &buffers.partials);
    /* A device's failure may first show as a buffer that cannot be had. */
    TRY(device_check(device, error));
    TRY(status);
    return is_right(&probe)
               ? STATUS_OK
               : FAIL(error, STATUS_DEVICE, "%s: gives wrong numbers in a test of its arithmetic",
                      device_info(device)->name);
}
