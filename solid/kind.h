/* A soft solid: tetrahedra that stretch, flow and crack. */
#pragma once

#include "model/kind.h"

extern const Kind SOLID_KIND;
