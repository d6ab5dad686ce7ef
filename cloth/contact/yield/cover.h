/* Which of a body's points are open to view, and which lie in a crease or inside the body. A dent
 * at the first would show the skin through the cloth. */
#pragma once

#include "cloth/contact/untangle/surface_query.h"

/* Remembers its answers. A zeroed Cover has none. */
typedef struct Cover {
    ByteArray known;             /* by point: 0, or one more than whether it is in view */
    ARRAY(SurfaceQuery) queries; /* by object; one without points is out of date */
} Cover;

void cover_free(Cover *cover);

/* When the targets have changed. */
void cover_forget(Cover *cover);

/* Only a point of a closed collider that deforms can be in view. */
Status cover_test(Cover *cover, const Surfaces *surfaces, const Vec3 *targets, int point,
                  bool *is_in_view);
