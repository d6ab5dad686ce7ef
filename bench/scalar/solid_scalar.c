#include "bench/scalar/solid_scalar.h"

#define LANES_HEADER "bench/scalar/lanes_scalar.h"
#include "gpu/kernels/lanes/lanes.h"
#include "gpu/kernels/solid/solid.h"

#include "gpu/kernels/solid/solid.cl"

void scalar_solid_elements(const ScalarSolid *solid)
{
    for (int item = 0; item < solid->count; item++) {
        solid_elements_item(item, solid->corners, solid->tetrahedra, solid->traits,
                            solid->outsets.items, solid->shifts.items, solid->corner_forces.items,
                            solid->blocks.items, 0, solid->rate);
    }
}
