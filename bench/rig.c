#include "bench/rig.h"

#include <stdio.h>
#include <stdlib.h>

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
    TRY(device_open(device, NULL, &rig->device, &rig->error));
    TRY(system_create(rig->device, &rig->system));
    return sheet_load(&rig->sheet, rig->device, rig->system, &rig->error);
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
