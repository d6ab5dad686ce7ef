/* Which of a body's points are open to view, and which lie in a crease or inside the body. A dent
 * at the first would show the skin through the cloth. */
#pragma once

#include "contact/geometry/surface_query.h"

/* Remembers its answers. A zeroed Visibility has none. */
typedef struct Visibility {
    ByteArray known;             /* by point: 0, or one more than whether it is in view */
    ARRAY(SurfaceQuery) queries; /* by object; one without points is out of date */
} Visibility;

void visibility_free(Visibility *visibility);

/* When the targets have changed. */
void visibility_forget(Visibility *visibility);

/* Only a point of a closed collider that deforms can be in view. */
Status visibility_test(Visibility *visibility, const Surfaces *surfaces, const Vec3 *targets,
                       int point, bool *is_in_view);
