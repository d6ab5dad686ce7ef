/* Works out once what contact needs of a collider: its patches, its inside, and its twin points. */
#pragma once

#include "contact/geometry/surfaces.h"

/* For the last of the objects, once its owner has given it its traits, its shape and its faces. */
Status surfaces_index_collider(Surfaces *surfaces);
