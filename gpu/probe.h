/* A driver may accept every call and still compute wrongly. */
#pragma once

#include "gpu/device.h"

/* Runs one small kernel, and gives STATUS_DEVICE unless its numbers are the host's. */
Status device_probe(Device *device, Error *error);
