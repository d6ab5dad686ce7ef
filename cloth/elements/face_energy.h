/* Stretch, bending and their damping, by the kernels of gpu/kernels/cloth/. */
#pragma once

#include "model/elements.h"

/* Its kernels number their couplings from zero, so cloth is the first kind. */
extern const Elements FACE_ELEMENTS;
