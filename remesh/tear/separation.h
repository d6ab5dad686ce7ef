/* Separates a Node's Faces into two sides that stand a little apart. */
#pragma once

#include "mesh/wedge.h"
#include "remesh/job.h"

/* Moves either side off the other, as far as the guard allows. The two are all of one fan, or else
 * each is a fan. The Node's threads are ripped first. */
Status try_separation(Remesher *remesher, const Wedge sides[2], bool *done);

/* Whether parting these sides would cut off a piece that is tiny, and that no pin holds. */
Status separation_leaves_fragment(Remesher *remesher, const Wedge sides[2], bool *leaves);

/* Removes a thread, if cloth holds both of its ends. */
Status cut_thread(Remesher *remesher, EdgeHandle thread, bool *done);
