/* A solid as contact sees it: the sides that have no neighbour, over all of its nodes. */
#pragma once

#include "cloth/contact/geometry/surfaces.h"

/* With no points yet. */
Object solid_object(const Solid *solid);

/* Replaces the object's points and faces. */
Status solid_object_read(Object *object, const SolidState *state);
