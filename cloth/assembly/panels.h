/* What a toile's panels are meant for, judged from where they lie. */
#pragma once

#include "cloth/assembly/toile.h"

/* Fills in the rest of each panel. A label has the last word on which limb it is for. */
Status panels_survey(Toile *toile);

/* Slides each panel in its own plane to where its seams lead, as a skirt up to its bodice or a
 * collar down to the neck. No anchor ends lower. */
Status panels_slide(Toile *toile);

/* Lets each panel pass through the limbs that hang beside it, as arms do beside a skirt. */
void panels_ignore_bystanders(Toile *toile);
