/* Lets what is tight slide to where it fits, as a skirt does from the hips up to the waist. */
#pragma once

#include "cloth/assembly/toile.h"

/* For a toile whose stitches are drawn. Where sliding does not help, it stays. It ends at rest. */
Status toile_ease(Toile *toile);
