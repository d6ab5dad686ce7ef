/* The order in which a toile is put on. */
#pragma once

#include "cloth/assembly/toile.h"

/* Places the panels of one that is newly cut, draws its seams without weight, joins them, and lets
 * it hang. */
Status toile_sew(Toile *toile);

/* Then brings it clear of itself and of the forms, as far as it can. */
Status toile_clear(Toile *toile);
