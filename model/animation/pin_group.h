/* Nodes that the scene holds. */
#pragma once

#include "model/animation/motion.h"

/* Its Nodes follow `motion` from where the input has them. */
typedef struct PinGroup {
    Motion motion;
    double until;    /* s; infinite if it never lets go */
    bool is_painted; /* then a Node is held only while its pin weight is full */
} PinGroup;

typedef ARRAY(PinGroup) PinGroupArray;

static inline void pin_groups_free(PinGroupArray *pins)
{
    for (int pin = 0; pin < pins->count; pin++) {
        array_free(&pins->items[pin].motion.keys);
    }
    array_free(pins);
}
