/* One writer for a folder. The lock dies with its process, and leaves no file behind. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

/* A zeroed Lock is not held. */
typedef struct Lock {
    bool held;
    intptr_t descriptor;
} Lock;

/* Fails at once if it is held already, by this process or another. */
Status lock_take(Lock *lock, const char *folder, Error *error);
void lock_release(Lock *lock);
