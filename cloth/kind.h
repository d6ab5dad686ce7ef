/* Cloth: a thin shell on a mesh that adapts, and that can be sewn and torn. */
#pragma once

#include "model/kind.h"

extern const Kind CLOTH_KIND;
