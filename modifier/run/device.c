/* A run's device, and what happens when that fails. */
#include <stdio.h>

#include "gpu/buffer.h"
#include "gpu/open.h"
#include "modifier/run/run.h"

Status run_open_device(Run *run, const char *name)
{
    TRY(device_open(name, run->pool, &run->device, run->error));
    (void)snprintf(run->report.device, DEVICE_NAME_BYTES, "%s", device_info(run->device)->name);
    return STATUS_OK;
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
    Error cause = *run->error;
    return FAIL(run->error, STATUS_DEVICE, "%.900s; to go on without it, choose the device \"cpu\"",
                cause.message);
}
