/* Tells the user of seams that have not closed. */
#pragma once

#include "base/warning.h"
#include "model/packed.h"

/* In the one frame by which a cloth's seams should have closed, warns `seam_open` at the widest gap
 * between each two panels of a pattern, or at the widest of all in a mesh. */
Status open_seams_warn(const Model *model, const Packed *packed, int frame, WarningArray *warnings);
