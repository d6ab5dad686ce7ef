/* What a State keeps of contact. */
#pragma once

#include "base/array.h"

/* Two objects that pass through each other, because the input did or a collider let go. Which pairs
 * that exempts and pulls is worked out from the positions, so it needs no name that outlives
 * remeshing. */
typedef struct Crossing {
    int objects[2]; /* the first is no greater */
    Vec3 position;  /* one of the places where they cross now */
} Crossing;

typedef ARRAY(Crossing) CrossingArray;
