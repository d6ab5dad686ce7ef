/* Air gets out through a tear. Else the scraps of a balloon would be blown about for ever. */
#pragma once

#include "model/model.h"

/* Pa: the cloth's pressure, less what its tears and ripped seams have let out. */
double pressure_left(const Cloth *cloth, const Mesh *mesh);
