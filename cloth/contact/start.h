/* Makes input that starts touching fit to simulate. */
#pragma once

#include "base/warning.h"
#include "cloth/contact/sweep.h"

/* For the first frame, after its remesh. Pushes surfaces that touch a tenth of their thickness
 * apart: off colliders, and higher layers or later cloths above the others. Pinned Nodes stay, and
 * if nothing touches, all do. Then records what crosses in the State, and leaves the sweeper set to
 * it. */
Status start_apart(Sweeper *sweeper, State *state);

/* Warns `starts_crossed` of each two objects that reach well through each other. */
Status start_warn_of_crossings(Sweeper *sweeper, const State *state, WarningArray *warnings);
