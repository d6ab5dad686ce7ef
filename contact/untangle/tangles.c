#include "contact/untangle/tangles.h"

#include "contact/geometry/time_of_impact.h"
#include "contact/untangle/intersection.h"
#include "contact/untangle/layers.h"

enum {
    ALL_SIDES = (1 << CONTOUR_SIDES) - 1,
    LAYER_SAMPLES = 32,
};

/* A pull whose mean cosine with a closed surface's normal is under this would lead deeper in. */
static const double INWARD_COSINE = -0.3;

/* A sheet whose mean cosine with the way out is under this, as on a fold, has no outside to tell.
 */
static const double CLEAR_COSINE = 0.3;

typedef struct Pulling {
    Tangles *tangles;
    const Surfaces *surfaces;
    const Vec3 *points;
} Pulling;

void tangles_free(Tangles *tangles)
{
    exemptions_free(&tangles->exemptions);
    buried_free(&tangles->buried);
    array_free(&tangles->pulls, &tangles->partings);
    contours_free(&tangles->contours);
    side_flood_free(&tangles->flood);
}

void tangles_clear(Tangles *tangles)
{
    tangles->exemptions.pairs.count = 0;
    tangles->buried.nodes.count = 0;
    tangles->pulls.count = 0;
    tangles->partings.count = 0;
    tangles->extent = 0;
}

/* The way that sheet 0 goes at a point, if this side is the wrong one. */
static Vec3 parting_way(const ContourPoint *point, int side)
{
    int sheet = side_sheet(side);
    return vec3_scale(point->normals[!sheet], sheet == 0 ? -side_sign(side) : side_sign(side));
}

/* The sides that do not take the other sheet deeper into this one's object. */
static unsigned sides_leading_out(const Pulling *pulling, const Contour *contour, int closed)
{
    double outward = pulling->surfaces->objects.items[contour->objects[closed]].outward;
    unsigned allowed = 0;
    for (int side = 0; side < CONTOUR_SIDES; side++) {
        double sum = 0;
        for (const ContourPoint *at = contour->points; at < contour->points + contour->count;
             at++) {
            sum += vec3_dot(parting_way(at, side), at->normals[closed]);
        }
        double cosine = (closed == 1 ? outward : -outward) * sum / contour->count;
        allowed |= (unsigned)(cosine > INWARD_COSINE) << side;
    }
    return allowed;
}

/* The side of the outer cloth that is under the inner one, and that of the inner that is over. */
static Status sides_out_of_order(const Pulling *pulling, const Contour *contour, int outer,
                                 unsigned *sides)
{
    int count = int_min(contour->count, LAYER_SAMPLES);
    Vec3 places[LAYER_SAMPLES];
    Vec3 ways[LAYER_SAMPLES];
    for (int sample = 0; sample < count; sample++) {
        places[sample] = contour->points[sample * contour->count / count].intersection->place;
    }
    TRY(layer_ways_out(&pulling->tangles->buried.query, pulling->surfaces, pulling->points,
                       contour->objects[!outer], places, count, ways));
    *sides = 0;
    for (int sheet = 0; sheet < 2; sheet++) {
        double front_is_out = 0; /* of the other sheet */
        for (int sample = 0; sample < count; sample++) {
            const ContourPoint *point = &contour->points[sample * contour->count / count];
            front_is_out += vec3_dot(ways[sample], point->normals[!sheet]) / count;
        }
        bool is_front_wrong = (front_is_out < 0) == (sheet == outer);
        *sides |= (unsigned)(fabs(front_is_out) > CLEAR_COSINE) << (2 * sheet + is_front_wrong);
    }
    *sides = *sides ? *sides : ALL_SIDES;
    return STATUS_OK;
}

static Status allow_sides(const Pulling *pulling, const Contour *contour, unsigned *allowed)
{
    const int *objects = contour->objects;
    int order = layer_order(pulling->surfaces, objects[0], objects[1]);
    if (order != 0) {
        return sides_out_of_order(pulling, contour, order < 0, allowed);
    }
    *allowed = ALL_SIDES;
    for (int closed = 0; closed < 2; closed++) {
        if (buried_is_possible(&pulling->tangles->buried, pulling->surfaces, objects[!closed],
                               objects[closed])) {
            unsigned left = *allowed & sides_leading_out(pulling, contour, closed);
            *allowed = left ? left : *allowed;
        }
    }
    return STATUS_OK;
}

/* How far the edge must go along `way` for all of it to pass all of the face. Contact holds the
 * sheets beyond those, so a longer pull would only raise a ridge. */
static double depth_along(const Intersection *intersection, const Vec3 *points, Vec3 way)
{
    double depth = 0;
    for (int point = 0; point < 5; point++) {
        double height =
            vec3_dot(way, vec3_sub(points[intersection->points[point]], intersection->place));
        depth = larger(depth, point < 2 ? -height : height);
    }
    return depth;
}

static Status pull_contour(const Pulling *pulling, const Contour *contour)
{
    Tangles *tangles = pulling->tangles;
    unsigned allowed = 0;
    WrongSide wrong;
    TRY(allow_sides(pulling, contour, &allowed));
    TRY(wrong_side_find(&tangles->flood, pulling->surfaces, contour, pulling->points, allowed,
                        &wrong));
    tangles->extent += wrong.reach;
    Parting parting = {.objects = {contour->objects[0], contour->objects[1]},
                       .bounds = bounds_at(contour->points->intersection->place),
                       .depth = wrong.depth};
    for (const ContourPoint *at = contour->points; at < contour->points + contour->count; at++) {
        Contact pull = intersection_contact(at->intersection, pulling->surfaces, pulling->points);
        pull.normal = vec3_scale(parting_way(at, wrong.side), at->edge_sheet == 0 ? 1 : -1);
        pull.distance =
            -smaller(wrong.depth, depth_along(at->intersection, pulling->points, pull.normal));
        tangles->extent += at->intersection->is_deep ? pull.gap : 0;
        TRY(at->intersection->is_deep ? array_push(&tangles->pulls, pull) : STATUS_OK);
        parting.bounds = bounds_with(parting.bounds, at->intersection->place);
        parting.way =
            vec3_add_scaled(parting.way, parting_way(at, wrong.side), 1.0 / contour->count);
    }
    return array_push(&tangles->partings, parting);
}

static bool only_touches(const Contour *contour)
{
    bool is_deep = false;
    for (int point = 0; point < contour->count; point++) {
        is_deep |= contour->points[point].intersection->is_deep;
    }
    return !is_deep;
}

static Status pull_nodes(Tangles *tangles, const ContactArray *contacts)
{
    for (int index = 0; index < contacts->count; index++) {
        const Contact *contact = &contacts->items[index];
        if (contact->distance < -CROSSED_SHARE * contact->gap) {
            tangles->extent -= contact->distance;
            TRY(array_push(&tangles->pulls, *contact));
        }
    }
    return STATUS_OK;
}

Status tangles_find(Tangles *tangles, PairSearch *search, const Vec3 *points, FindMode mode,
                    CrossingArray *crossings)
{
    Pulling pulling = {tangles, search->surfaces, points};
    Exemptions *exemptions = &tangles->exemptions;
    tangles->pulls.count = 0;
    tangles->partings.count = 0;
    tangles->extent = 0;
    TRY(exemptions_find(exemptions, search, points, mode, crossings));
    TRY(buried_find(&tangles->buried, search->surfaces, exemptions, points, mode, crossings));
    TRY(pull_nodes(tangles, &exemptions->contacts)); /* from under planes */
    TRY(pull_nodes(tangles, &tangles->buried.exits));
    TRY(contours_trace(&tangles->contours, search->surfaces, &exemptions->intersections, points));
    for (int contour = 0; contour < tangles->contours.list.count; contour++) {
        const Contour *own = &tangles->contours.list.items[contour];
        bool is_meant = surfaces_are_sunk(search->surfaces, own->objects[0], own->objects[1]);
        TRY(is_meant || only_touches(own) ? STATUS_OK : pull_contour(&pulling, own));
    }
    return STATUS_OK;
}

/* A node that has come out stays out, while its neighbours follow. Not so a rod's: one that is
 * stiff can only slide out along itself, which takes its far end in. */
static bool is_in_front(const Tangles *tangles, const Surfaces *surfaces, const Vec3 *from,
                        const Contact *contact)
{
    const int *points = contact->points;
    int soft = surfaces_object_of(surfaces, points[0]);
    int object = surfaces_object_of(surfaces, points[3]);
    if (contact_first_side(contact) != 1 || surfaces->objects.items[soft].radius > 0 ||
        !buried_is_possible(&tangles->buried, surfaces, soft, object)) {
        return false;
    }
    Vec3 normal = triangle_normal(from[points[1]], from[points[2]], from[points[3]]);
    return surfaces->objects.items[object].outward *
               vec3_dot(normal, vec3_sub(from[points[0]], from[points[1]])) >
           LEAST_SHARE * contact->gap;
}

bool tangles_exempt(const Tangles *tangles, const Surfaces *surfaces, const Vec3 *from,
                    const Contact *contact)
{
    const uint8_t *marked = tangles->exemptions.marked.items;
    const int *points = contact->points;
    if (!(marked[points[0]] | marked[points[1]] | marked[points[2]] | marked[points[3]])) {
        return false;
    }
    return buried_has_contact(&tangles->buried, surfaces, contact) ||
           (exemptions_have(&tangles->exemptions, contact) &&
            !is_in_front(tangles, surfaces, from, contact));
}

void tangles_insist(Tangles *tangles, double factor)
{
    for (int index = 0; index < tangles->pulls.count; index++) {
        Contact *pull = &tangles->pulls.items[index];
        pull->area *= factor;
        pull->distance -= (factor - 1) * pull->gap;
    }
}
