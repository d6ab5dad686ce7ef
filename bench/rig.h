/* A made-up sheet, loaded into a system on one thread of a device. */
#pragma once

#include "tests/gpu/sheet.h"

typedef struct Rig {
    Sheet sheet;
    Device *device;
    System *system;
    Error error;
} Rig;

/* `side` is the sheet's nodes along an edge, as text. */
Status rig_open(Rig *rig, const char *device, const char *side);

/* Prints any failure, and gives the program's exit status. */
int rig_close(Rig *rig, Status status);
