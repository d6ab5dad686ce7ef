/* A made-up sheet, loaded into a system on one thread of a device. */
#pragma once

#include "tests/gpu/sheet.h"

enum {
    LEAST_RUNS = 5,
    PRODUCTS_PER_RUN = 10 /* before waiting for the device, as in a solve */
};

typedef struct Rig {
    Sheet sheet;
    Device *device;
    System *system;
    Error error;
} Rig;

/* `side` is the sheet's nodes along an edge, as text. */
Status rig_open(Rig *rig, const char *device, const char *side);
/* For a sheet that the caller has filled in. */
Status rig_load(Rig *rig, const char *device);

/* Of one product with the system's `direction`. */
Status rig_time_product(Rig *rig, double *seconds);

/* Prints any failure, and gives the program's exit status. */
int rig_close(Rig *rig, Status status);
