/* Continuous collision detection: finds the contacts as points move in straight lines, and leaves
 * out those of surfaces that are crossed already. Geometry only: no forces. */
#pragma once

#include "contact/untangle/tangles.h"

/* A zeroed Detector is empty. It points into itself, so it must not move. */
typedef struct Detector {
    Surfaces surfaces;
    PairSearch search;
    Tangles tangles;
    /* By point: 0, ALL_OBJECTS, or one more than the object that it lets go. Empty while none does.
     */
    IntArray released;
    bool is_set;       /* the patches and the search are those of the surfaces */
    uint64_t checksum; /* of those */
} Detector;

/* Once `surfaces` has its objects. With a device, the grids run there as kernels, and its failures
 * stay there for device_check; with NULL, on the host. */
Status detector_init(Detector *detector, Device *device, Pool *pool);
void detector_free(Detector *detector);

/* After the soft objects' meshes are replaced. Forgets the crossings. */
Status detector_take_meshes(Detector *detector);

/* Finds anew what crosses at `points`, whose pairs later sweeps exempt. The arguments are as for
 * exemptions_find. */
Status detector_find_crossings(Detector *detector, const Vec3 *points, FindMode mode,
                               CrossingArray *crossings);

/* Whether a sweep may leave some pairs out, as crossed or let go. */
bool detector_exempts(const Detector *detector);

/* Of all that a sweep depends on which stands still at these points and exempts nothing. */
uint64_t detector_checksum_at(const Detector *detector, const Vec3 *points);

/* Replaces `contacts` with every pair that ends within `reach` times its gap, or whose time of
 * impact is under 1. If there is none of the second kind, nothing passes through anything on the
 * way. The result depends on the arguments and the state alone, not on earlier calls or the thread
 * count. Within one cloth, reach ends at three quarters of the rest distance. A move cut to its
 * earliest time of impact passes through nothing, and a pair whose points stay still is free.
 * Fails, with no message, on a soft object's points that are not finite. A collider's must be.
 * `reach` is at most 1. */
Status detector_sweep(Detector *detector, const Vec3 *from, const Vec3 *to, double reach,
                      ContactArray *contacts);

/* A sweep with a reach of 1, for a move that will not be taken as it is. Where a patch had no
 * contact in the last sweep, it passes over that patch's pairs with itself and with those that
 * share a point: they are the dearest to clear, and seldom meet. */
Status detector_glance(Detector *detector, const Vec3 *from, const Vec3 *to,
                       ContactArray *contacts);

enum {
    ALL_OBJECTS = -1
};

/* Exempts the pairs of a collider's point with one soft object or all, until the move is accepted
 * or they are forgotten. */
Status detector_release(Detector *detector, int point, int object);
bool detector_has_released(const Detector *detector, int point, int object);
void detector_forget_released(Detector *detector);

/* After a move is accepted: lets each known crossing follow its surfaces as they slide, adds those
 * of released points, and drops those that have parted. Later sweeps exempt the pairs around them.
 */
Status detector_follow_crossings(Detector *detector, const Vec3 *points, CrossingArray *crossings);
