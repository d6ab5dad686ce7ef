/* The loops of hem that a garment will have once it is sewn: its neck, cuffs and waist. */
#pragma once

#include "cloth/assembly/toile.h"

/* Turns and bends the panels of each tube that lies by a limb, as a sleeve does, to lie round it.
 * They no longer ignore that limb. Before the toile is strung. */
Status openings_follow_limbs(Toile *toile);

/* Keeps each opening that faces up from sinking by more than `sink` metres. */
Status openings_hold(Toile *toile, double sink);
