/* Keeps the cloths of a toile in order. Wherever two are over the same place of a form, the outer
 * is the farther from it. That holds as well where they do not cross, as when a loose shirt is to
 * go inside a waistband. */
#pragma once

#include "cloth/assembly/toile.h"

/* After the panels are surveyed. Unless `layer` decides, the cloth placed farther out is outer. */
Status layers_rank(Toile *toile);

bool layer_is_outside(const Toile *toile, int cloth, int other);

/* Replaces the overlays, for the toile as it lies. */
Status layers_pair(Toile *toile);
