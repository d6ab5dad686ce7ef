/* Which of a body's points are open to view, and which lie in a crease or inside the body. A dent
 * at the first would show the skin through the cloth. */
#pragma once

#include "base/os/pool.h"
#include "contact/geometry/surface_query.h"

/* Remembers its answers. A zeroed Visibility has none. */
typedef struct Visibility {
    ByteArray known;             /* by point: 0, or one more than whether it is in view */
    IntArray asked;              /* points that are yet to be answered */
    ARRAY(SurfaceQuery) queries; /* by object; one without points is out of date */
} Visibility;

void visibility_free(Visibility *visibility);

/* When the targets have changed. */
void visibility_forget(Visibility *visibility);

/* Points are asked about first, and then answered together. */
Status visibility_ask(Visibility *visibility, const Surfaces *surfaces, int point);
Status visibility_answer(Visibility *visibility, const Surfaces *surfaces, const Vec3 *targets,
                         Pool *pool);

/* Whether a point that has been answered is in view. Only one of a closed collider that deforms can
 * be. */
static inline bool visibility_of(const Visibility *visibility, int point)
{
    return visibility->known.items[point] == 2;
}
