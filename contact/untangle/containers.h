/* Tells a closed collider that holds cloth, such as a room or a drum, from one that cloth has
 * started in by mistake. */
#pragma once

#include "contact/geometry/surface_query.h"

/* Replaces `contains` with a flag for each object and soft object, object after object. It depends
 * on the model alone. A collider contains what starts wholly inside it if its faces look inwards,
 * or if that lies far from its walls or on its floor. */
Status containers_find(const Surfaces *surfaces, SurfaceQuery *query, ByteArray *contains);
