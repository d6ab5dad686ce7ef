#include "bench/rig.h"

#include <stdio.h>
#include <stdlib.h>

#include "bench/timing.h"
#include "gpu/kernels/solver/layout.h"
#include "gpu/open.h"
#include "gpu/solver/parts.h"
#include "gpu/system.h"

enum {
    LARGEST_SIDE = 2000
};

Status rig_open(Rig *rig, const char *device, const char *side)
{
    long nodes = strtol(side, NULL, 10);
    if (nodes < 2 || nodes > LARGEST_SIDE) {
        return FAIL(&rig->error, STATUS_BAD_INPUT, "the side must be from 2 to %d", LARGEST_SIDE);
    }
    TRY(sheet_add(&rig->sheet, (SheetShape){(int)nodes, 500, true, 1}));
    return rig_load(rig, device);
}

Status rig_load(Rig *rig, const char *device)
{
    TRY(device_open(device, NULL, &rig->device, &rig->error));
    TRY(system_create(rig->device, &rig->system));
    return sheet_load(&rig->sheet, rig->device, rig->system, &rig->error);
}

static Status multiply_bins(void *context)
{
    Rig *rig = context;
    for (int repeat = 0; repeat < PRODUCTS_PER_RUN; repeat++) {
        system_multiply(rig->system);
    }
    float first = 0;
    return buffer_read(rig->device, rig->system->product, &first, sizeof first, &rig->error);
}

Status rig_time_product(Rig *rig, double *seconds)
{
    TRY(buffer_zero(rig->device, &rig->system->progress, PROGRESS_FLOATS * sizeof(float)));
    TRY(time_median(multiply_bins, rig, LEAST_RUNS, seconds));
    *seconds /= PRODUCTS_PER_RUN;
    return STATUS_OK;
}

int rig_close(Rig *rig, Status status)
{
    if (status != STATUS_OK) {
        (void)fprintf(stderr, "%s\n",
                      status == STATUS_NO_MEMORY ? "out of memory" : rig->error.message);
    }
    system_free(rig->system);
    device_close(rig->device);
    sheet_free(&rig->sheet);
    return status != STATUS_OK;
}
