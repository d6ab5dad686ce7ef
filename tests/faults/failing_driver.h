/* Makes the first OpenCL device pose as a GPU, whose calls fail on demand. It replaces entries of
 * the table through which the ICD loader calls the real driver, which still does the work. */
#pragma once

#include <stdbool.h>

typedef enum DriverCall {
    CALL_CREATE_CONTEXT,
    CALL_BUILD_PROGRAM,
    CALL_CREATE_KERNEL,
    CALL_CREATE_BUFFER,
    CALL_WRITE,
    CALL_FILL,
    CALL_SET_ARGUMENT,
    CALL_LAUNCH,
    CALL_READ,
    DRIVER_CALLS
} DriverCall;

typedef struct DriverFault {
    DriverCall call;
    int number;   /* of that kind of call, from 0; -1 for no fault */
    bool is_lost; /* then every later call fails too */
} DriverFault;

/* There must be a device. */
void driver_take_over(void);
/* Also starts the counts again. */
void driver_plan(DriverFault fault);
int driver_count(DriverCall call);
