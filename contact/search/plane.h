/* Nodes against a plane, which needs no candidates. */
#pragma once

#include "contact/search/narrow.h"

/* Appends the contacts of a link to a plane, and sets how long it is clear. */
Status plane_test_link(Narrower *narrower, int patch, Link *link);
