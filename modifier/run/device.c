/* A run's device, and what happens when that fails. */
#include <stdio.h>
#include <string.h>

#include "gpu/buffer.h"
#include "gpu/open.h"
#include "modifier/run/run.h"

static Status open_named(Run *run, const char *name)
{
    Device *device = NULL;
    TRY(device_open(name, run->pool, &device, run->error));
    device_close(run->device);
    run->device = device;
    (void)snprintf(run->report.device, DEVICE_NAME_BYTES, "%s", device_info(device)->name);
    return STATUS_OK;
}

/* The warning is the report's alone: a frame is stored as the CPU made it. */
static Status fall_back(Run *run)
{
    Error cause = *run->error;
    TRY(open_named(run, "cpu"));
    run->may_fall_back = false;
    return warn(&run->report.warnings, "device_failed", run->report.rows.count, vec3(0, 0, 0),
                "%.400s; going on with the CPU", cause.message);
}

Status run_open_device(Run *run, const char *name)
{
    run->may_fall_back = strcmp(name, "auto") == 0;
    Status status = open_named(run, name);
    return status == STATUS_DEVICE && run->may_fall_back ? fall_back(run) : status;
}

Status run_recover_device(Run *run, Status status)
{
    /* A device's failure may first show as another, such as a buffer that cannot be had. */
    if (device_check(run->device, run->error) == STATUS_OK && status != STATUS_DEVICE) {
        return status;
    }
    /* What the simulation keeps on the device may never have arrived. */
    simulation_free(run->simulation);
    run->simulation = NULL;
    Error repeated;
    (void)device_check(run->device, &repeated);
    if (run->report.rows.count == 0) {
        state_free(&run->state);
    }
    if (run->may_fall_back) {
        return fall_back(run);
    }
    Error cause = *run->error;
    return FAIL(run->error, STATUS_DEVICE, "%.900s; to go on without it, choose the device \"cpu\"",
                cause.message);
}
