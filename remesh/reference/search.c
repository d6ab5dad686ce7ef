/* A straight walk (Devillers, Pion and Teillaud 2002) settles nearly every query. The rest, at
 * ridges and behind kept edges, take a flood from both starts, nearest face first. */
#include "remesh/reference/search.h"

#include <limits.h>
#include <string.h>

/* A weight this far below zero is rounding. */
static const double WEIGHT_ROUNDING = 1e-12;

/* The walk trusts only faces that look within 60 degrees of the query's direction, and that pass
 * the target within this share of its distance from the start. */
static const double WALK_LEAST_COSINE = 0.5;
static const double WALK_HEIGHT = 0.25;

/* A side belongs to a straight line if it runs within about 25 degrees of it. The margin is for
 * sides so short that rounding turns them. */
static const double LINE_LEAST_COSINE = 0.9;

enum {
    WALK_STEPS = 256 /* a walk can circle on some triangulations */
};

Status search_prepare(Search *search, const Reference *reference)
{
    search->reference = reference;
    if (search->visited.count < reference->faces.count) {
        TRY(array_resize_zeroed(&search->visited, reference->faces.count));
    }
    return array_reserve(&search->frontier, reference->faces.count);
}

void search_free(Search *search)
{
    array_free(&search->visited, &search->frontier);
}

Search search_within(const Reference *reference, SearchRoom *room)
{
    room->overflowed = false;
    return (Search){.reference = reference, .frontier = {.items = room->frontier}, .room = room};
}

static int least_of(const double weights[3])
{
    int least = weights[1] < weights[0];
    return weights[2] < weights[least] ? 2 : least;
}

static int zero_weights(const Address *address)
{
    return (address->weights[0] == 0) + (address->weights[1] == 0) + (address->weights[2] == 0);
}

static void clamp_weights(double weights[3])
{
    for (int corner = 0; corner < 3; corner++) {
        weights[corner] = larger(weights[corner], 0);
    }
}

static bool is_close(const ReferenceFace *face, const Query *query, const Vert *start,
                     const Address *found)
{
    Vec3 miss = vec3_sub(query->target, weighted_point(face->rests, found->weights));
    Vec3 way = vec3_sub(query->target, start->rest);
    return vec3_length_squared(miss) <= square(WALK_HEIGHT) * vec3_length_squared(way);
}

static bool walk(const Reference *reference, const Query *query, const Vert *start, Address *found)
{
    int previous = NO_FACE;
    found->face = start->address.face;
    for (int step = 0; step < WALK_STEPS; step++) {
        const ReferenceFace *face = &reference->faces.items[found->face];
        if (vec3_dot(face->normal, query->direction) < WALK_LEAST_COSINE) {
            return false;
        }
        plane_weights(query->target, face->rests, found->weights);
        int least = least_of(found->weights);
        int side = next_corner(least);
        if (found->weights[least] >= -WEIGHT_ROUNDING) {
            clamp_weights(found->weights);
            return is_close(face, query, start, found);
        }
        if (face->kept & (1 << side)) {
            return false;
        }
        /* Each of two faces points to the other: the target is above the ridge between them. */
        if (face->neighbours[side] == previous) {
            nearest_on_side(query->target, face->rests, side, found->weights);
            return zero_weights(found) == 1 && is_close(face, query, start, found);
        }
        previous = found->face;
        found->face = face->neighbours[side];
    }
    return false;
}

/* False if this flood has been there. */
static bool reach_face(Search *search, int face)
{
    SearchRoom *room = search->room;
    if (!room) {
        bool is_new = search->visited.items[face] != search->floods;
        search->visited.items[face] = search->floods;
        return is_new;
    }
    for (int i = 0; i < room->reached_count; i++) {
        if (room->reached[i] == face) {
            return false;
        }
    }
    if (room->reached_count == SMALL_SEARCH_FACES) {
        room->overflowed = true;
        return false;
    }
    room->reached[room->reached_count++] = face;
    return true;
}

static void visit(Search *search, const Query *query, int face)
{
    if (!reach_face(search, face)) {
        return;
    }
    Visit *added = &search->frontier.items[search->frontier.count++];
    added->nearest.face = face;
    added->distance = nearest_on_triangle(query->target, search->reference->faces.items[face].rests,
                                          added->nearest.weights);
}

/* Whether an input face has the position and the UV of another's corner. */
static bool shares_corner(const Surface *surface, int face, int other, int other_corner)
{
    for (int corner = 0; corner < 3; corner++) {
        if (surface->faces.items[face].corners[corner] ==
            surface->faces.items[other].corners[other_corner]) {
            return surface_uv_index(surface, face, corner) ==
                   surface_uv_index(surface, other, other_corner);
        }
    }
    return false;
}

/* Every face that the address lies on, on its own side of any seam. */
static void visit_faces_at(Search *search, const Query *query, Address address)
{
    const Reference *reference = search->reference;
    const Surface *surface = &reference->surface;
    const double *weights = address.weights;
    visit(search, query, address.face);
    for (int corner = 0; corner < 3; corner++) {
        int next = next_corner(corner);
        if (weights[corner] == 0 || weights[previous_corner(corner)] != 0) {
            continue;
        }
        int across = reference->faces.items[address.face].neighbours[corner];
        if (weights[next] != 0) {
            if (across != NO_FACE && shares_corner(surface, across, address.face, corner) &&
                shares_corner(surface, across, address.face, next)) {
                visit(search, query, across);
            }
            continue;
        }
        const int *group =
            &reference->first_corners.items[surface->faces.items[address.face].corners[corner]];
        for (int i = group[0]; i < group[1]; i++) {
            int face = reference->corners.items[i] / 3;
            if (shares_corner(surface, face, address.face, corner)) {
                visit(search, query, face);
            }
        }
    }
}

/* Returns the squared distance beyond which the flood need not look. */
static double begin_flood(Search *search, const Query *query)
{
    if (search->room) {
        search->room->reached_count = 0;
    } else if (search->floods == INT_MAX) {
        memset(search->visited.items, 0, (size_t)search->visited.count * sizeof(int));
        search->floods = 0;
    }
    search->floods++;
    search->frontier.count = 0;
    double reach = 0;
    for (int i = 0; i < 2; i++) {
        visit_faces_at(search, query, query->near[i]->address);
        reach = larger(reach, vec3_length_squared(vec3_sub(query->target, query->near[i]->rest)));
    }
    return reach;
}

static bool take_nearest(Search *search, double within, Visit *taken)
{
    Visit *visits = search->frontier.items;
    int nearest = 0;
    for (int i = 1; i < search->frontier.count; i++) {
        if (visits[i].distance < visits[nearest].distance) {
            nearest = i;
        }
    }
    if (search->frontier.count == 0 || !(visits[nearest].distance <= within)) {
        return false;
    }
    *taken = visits[nearest];
    visits[nearest] = visits[--search->frontier.count];
    return true;
}

static void visit_neighbours(Search *search, const Query *query, const ReferenceFace *face)
{
    for (int side = 0; side < 3; side++) {
        if (!(face->kept & (1 << side))) {
            visit(search, query, face->neighbours[side]);
        }
    }
}

/* Whether a nearest point is held back by a kept side or a corner, so a way round may do better. */
static bool may_be_blocked(const ReferenceFace *face, const Address *address)
{
    int side = next_corner(least_of(address->weights));
    return zero_weights(address) == 2 || (zero_weights(address) == 1 && (face->kept & (1 << side)));
}

static bool flood_surface(Search *search, const Query *query, Address *found)
{
    const Reference *reference = search->reference;
    double reach = begin_flood(search, query);
    double within = reach;
    double least = INFINITY;
    Visit taken;
    while (take_nearest(search, within, &taken)) {
        const ReferenceFace *face = &reference->faces.items[taken.nearest.face];
        if (vec3_dot(face->normal, query->direction) <= 0) {
            continue;
        }
        if (taken.distance < least) {
            least = taken.distance;
            *found = taken.nearest;
            if (zero_weights(found) == 0 && least <= square(WALK_HEIGHT) * reach) {
                break;
            }
            bool far = least > square(WALK_HEIGHT) * reach;
            bool arrived = least <= square(WEIGHT_ROUNDING) * reach;
            within = !arrived && (far || may_be_blocked(face, found)) ? reach : least;
        }
        visit_neighbours(search, query, face);
    }
    return least < INFINITY;
}

bool search_surface(Search *search, const Query *query, Address *found)
{
    return walk(search->reference, query, query->near[0], found) ||
           walk(search->reference, query, query->near[1], found) ||
           flood_surface(search, query, found);
}

static bool runs_along(const ReferenceFace *face, int side, Vec3 direction)
{
    Vec3 along = vec3_sub(face->rests[next_corner(side)], face->rests[side]);
    return vec3_dot(along, direction) > LINE_LEAST_COSINE * vec3_length(along);
}

bool search_line(Search *search, const Query *query, Address *found, int *side)
{
    const Reference *reference = search->reference;
    double reach = begin_flood(search, query);
    double least = INFINITY;
    Visit taken;
    while (take_nearest(search, reach, &taken)) {
        const ReferenceFace *face = &reference->faces.items[taken.nearest.face];
        for (int k = 0; k < 3; k++) {
            if (!(face->kept & (1 << k)) || !runs_along(face, k, query->direction)) {
                continue;
            }
            double distance = nearest_on_side(query->target, face->rests, k, taken.nearest.weights);
            if (distance < least) {
                least = distance;
                *found = taken.nearest;
                *side = k;
            }
        }
        /* The line is straight to within rounding, and so is the mesh's edge along it. */
        if (least <= square(2 * reference->rounding)) {
            return true;
        }
        visit_neighbours(search, query, face);
    }
    return least < INFINITY;
}
