/* Tells the user of a garment that its body is too large for. */
#pragma once

#include "base/warning.h"
#include "cloth/assembly/toile.h"
#include "model/model.h"

/* For a toile that is sewn: warns `too_small` of each cloth's tightest panel, if it is far so. */
Status warn_too_small(const Toile *toile, const Model *model, const Packed *packed, int frame,
                      WarningArray *warnings);
