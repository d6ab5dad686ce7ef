/* Air gets out through a tear. Else the scraps of a balloon would be blown about for ever. */
#pragma once

#include "model/model.h"

/* m: the outline that tears and ripped seams have added, less what remeshing has cut off curves. */
double opened_length(const Cloth *cloth, const Mesh *mesh);

/* Pa: the cloth's pressure, less what its tears and ripped seams have let out. */
double pressure_left(const Cloth *cloth, const Mesh *mesh);
