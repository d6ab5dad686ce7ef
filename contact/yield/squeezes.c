#include "contact/yield/squeezes.h"

#include <string.h>

#include "contact/yield/walls.h"

/* A share of the gap. Cloth that lies under its own weight stays farther off. */
static const double PRESSED_SEPARATION = 0.9;

/* Two pushes oppose each other when their cosine is under this. Cloth slips out of a blunter wedge.
 */
static const double OPPOSED_COSINE = -0.5;

/* A node with less weight in a contact does not pass its push on. */
static const double LEAST_WEIGHT = 0.1;

/* A share of the gap. A pair that a step has left this near bears some fifty times what skin gives.
 */
static const double CRUSHED_SEPARATION = 0.17;

enum {
    CONTACTS_PER_CHUNK = 128,
    NODES_PER_CHUNK = 256,
    LEAST_SUSPECTS_PER_CHUNK = 8,
};

/* A contact's flags. Each of the last two is shifted by the side of the pin or the collider. */
enum {
    IS_PRESSED = 1,
    IS_DRIVEN = 2, /* it is pressed, and has a point that the scene moves */
    MAY_SQUEEZE = 4,
    IS_CRUSHED = 16,
};

typedef struct Search {
    Squeezes *squeezes;
    const Surfaces *surfaces;
    const Vec3 *targets;
    const ContactArray *contacts;
    const Move *move;
    const uint8_t *movers;
    int chunk_size; /* of suspects */
} Search;

/* A push, as it is followed from one suspect. */
typedef struct Push {
    const Search *search;
    Follower *follower;
    Vec3 way;
    bool is_of_collider;
    Wall wall; /* then */
    bool meets_pin;
    bool meets_collider;
    Vec3 far_shift; /* over the move, of the last pin or collider that it met */
} Push;

void squeezes_free(Squeezes *squeezes)
{
    array_free(&squeezes->nodes, &squeezes->pinches, &squeezes->contacts, &squeezes->firsts,
               &squeezes->nexts, &squeezes->flags, &squeezes->two_sided, &squeezes->tried,
               &squeezes->suspects);
    for (int chunk = 0; chunk < FOLLOWERS; chunk++) {
        array_free(&squeezes->followers[chunk].nodes, &squeezes->followers[chunk].reached);
    }
}

/* A rigid body bears any load with next to no sinking. */
static bool is_pressed(const Contact *contact, const Move *move)
{
    return contact->distance <
           (contact_is_rigid(contact, move) ? 1 : PRESSED_SEPARATION) * contact->gap;
}

static bool bears(const Contact *contact, const Move *move, int corner)
{
    return contact->points[corner] < move->node_count &&
           fabs(contact->weights[corner]) > LEAST_WEIGHT;
}

/* The node that takes a corner's push. One of a rigid body's stands for all that are free, since a
 * push goes right through it. */
static int bearer(const Contact *contact, const Move *move, int corner)
{
    int point = contact->points[corner];
    const RigidMove *body = point_rigid(move, point);
    return body && point_is_free(move, point) ? body->end - 1 : point;
}

static bool has_mover(const Contact *contact, const uint8_t *movers)
{
    const int *points = contact->points;
    return (movers[points[0]] | movers[points[1]] | movers[points[2]] | movers[points[3]]) != 0;
}

static bool has_held_body(const Contact *contact, const Move *move)
{
    return point_is_held(move, contact->points[0]) || point_is_held(move, contact->points[3]);
}

/* Leaves in `nexts` the node that each entry presses on, or -1. */
static void flag_pressed(void *context, int first, int end, void *driven)
{
    const Search *search = context;
    Squeezes *squeezes = search->squeezes;
    for (int index = first; index < end; index++) {
        const Contact *contact = &search->contacts->items[index];
        squeezes->flags.items[index] = 0;
        if (is_pressed(contact, search->move)) {
            bool is_driven =
                has_mover(contact, search->movers) || has_held_body(contact, search->move);
            *(double *)driven += is_driven;
            squeezes->flags.items[index] = IS_PRESSED | is_driven * IS_DRIVEN;
            for (int corner = 0; corner < 4; corner++) {
                squeezes->nexts.items[4 * index + corner] =
                    bears(contact, search->move, corner) ? bearer(contact, search->move, corner)
                                                         : -1;
            }
        }
    }
}

static Status list_pressed(Squeezes *squeezes, int node_count)
{
    TRY(array_resize(&squeezes->firsts, node_count));
    memset(squeezes->firsts.items, -1, (size_t)node_count * sizeof(int));
    for (int index = squeezes->flags.count - 1; index >= 0; index--) {
        for (int entry = 4 * index; squeezes->flags.items[index] && entry < 4 * index + 4;
             entry++) {
            int node = squeezes->nexts.items[entry];
            if (node >= 0) {
                squeezes->nexts.items[entry] = squeezes->firsts.items[node];
                squeezes->firsts.items[node] = entry;
            }
        }
    }
    return STATUS_OK;
}

#define FOR_EACH_ENTRY(squeezes, node, entry)                                                      \
    for (int(entry) = (squeezes)->firsts.items[node]; (entry) >= 0;                                \
         (entry) = (squeezes)->nexts.items[entry])

static Vec3 push_of_entry(const Search *search, int entry)
{
    const Contact *contact = &search->contacts->items[entry / 4];
    return contact_push_on(contact, contact_side_of(contact, entry % 4));
}

/* Whether some contact pushes on the node against `push`, by a cosine under this. */
static bool is_opposed(const Search *search, int node, Vec3 push, double cosine)
{
    FOR_EACH_ENTRY (search->squeezes, node, entry) {
        if (vec3_dot(push_of_entry(search, entry), push) < cosine) {
            return true;
        }
    }
    return false;
}

/* Whether a collider's side of this contact holds the cloth against the push that is followed. */
static bool closes_in(const Push *push, const Contact *contact, int side)
{
    const Search *search = push->search;
    Wall far = wall_of(search->surfaces, search->targets, search->move, contact, side);
    return push->is_of_collider ? walls_face(push->wall, far) : far.pushes;
}

static Vec3 side_shift(const Contact *contact, const Move *move, int side)
{
    return vec3_sub(contact_place(contact, side, move->to),
                    contact_place(contact, side, move->from));
}

static Status enter_side(Push *push, const Contact *contact, int side)
{
    const Move *move = push->search->move;
    Follower *follower = push->follower;
    Support support = contact_support(contact, move, side);
    if (!push->meets_collider && (support == SUPPORT_PIN || (support == SUPPORT_COLLIDER &&
                                                             closes_in(push, contact, side)))) {
        push->meets_pin |= support == SUPPORT_PIN;
        push->meets_collider = support == SUPPORT_COLLIDER;
        push->far_shift = side_shift(contact, move, side);
    }
    for (int corner = 0; corner < 4; corner++) {
        int node = bearer(contact, move, corner);
        if (contact_side_of(contact, corner) == side && bears(contact, move, corner) &&
            !follower->reached.items[node]) {
            TRY(array_push(&follower->nodes, node));
            follower->reached.items[node] = true;
        }
    }
    return STATUS_OK;
}

/* Goes from layer to layer, through the contacts that push back, from the follower's nodes after
 * `first`. Adds those that it reaches. */
static Status follow_push(Push *push, int first)
{
    const IntArray *nodes = &push->follower->nodes;
    for (int next = first; next < nodes->count && !push->meets_collider; next++) {
        FOR_EACH_ENTRY (push->search->squeezes, nodes->items[next], entry) {
            const Contact *contact = &push->search->contacts->items[entry / 4];
            int side = contact_side_of(contact, entry % 4);
            if (vec3_dot(contact_push_on(contact, side), push->way) < OPPOSED_COSINE) {
                TRY(enter_side(push, contact, !side));
            }
        }
    }
    return STATUS_OK;
}

static void mark(Squeezes *squeezes, int node, Squeeze squeeze, Pinch pinch)
{
    if (squeezes->nodes.items[node] == SQUEEZE_NONE ||
        pinch.closing > squeezes->pinches.items[node].closing) {
        squeezes->pinches.items[node] = pinch;
    }
    squeezes->nodes.items[node] = (uint8_t)int_max(squeezes->nodes.items[node], (int)squeeze);
    squeezes->any = true;
}

/* Whether a search from this side of the contact could find anything new; if so, it has been made.
 */
static bool claim_search(Squeezes *squeezes, const Contact *contact, const Move *move, int side)
{
    bool is_new = contact_support(contact, move, !side) == SUPPORT_PIN;
    for (int corner = 0; corner < 4; corner++) {
        int node = bearer(contact, move, corner);
        if (contact_side_of(contact, corner) != side && bears(contact, move, corner)) {
            is_new |= !squeezes->tried.items[node];
            squeezes->tried.items[node] = true;
        }
    }
    return is_new;
}

static Status search_from(const Search *search, Follower *follower, Suspect *suspect)
{
    const Contact *contact = &search->contacts->items[suspect->contact];
    int side = suspect->side;
    Push push = {.search = search,
                 .follower = follower,
                 .way = contact_push_on(contact, !side),
                 .is_of_collider =
                     contact_support(contact, search->move, side) == SUPPORT_COLLIDER};
    if (push.is_of_collider) {
        push.wall = wall_of(search->surfaces, search->targets, search->move, contact, side);
    }
    int first = follower->nodes.count;
    TRY(enter_side(&push, contact, !side));
    TRY(follow_push(&push, first));
    if (!push.meets_collider && !push.meets_pin) {
        return STATUS_OK;
    }
    suspect->squeeze =
        push.meets_collider && push.is_of_collider ? SQUEEZE_BY_COLLIDERS : SQUEEZE_BY_PIN;
    Pinch *pinch = &suspect->pinch;
    *pinch = (Pinch){{side_shift(contact, search->move, side), push.far_shift}, 0};
    pinch->closing = vec3_dot(push.way, vec3_sub(pinch->shifts[0], pinch->shifts[1]));
    return enter_side(&push, contact, side);
}

/* Whether anything may hold the node against a push. A lone sheet that is only carried has nothing,
 * though a heavy one can end a step as near as if it were crushed. */
static bool has_far_side(const Search *search, int node, Vec3 push)
{
    return !search->surfaces->objects.items[search->move->node_objects[node]].is_sheet ||
           is_opposed(search, node, push, 0);
}

static bool is_crushed(const Contact *contact, const Move *move)
{
    double crushed = CRUSHED_SEPARATION * contact->gap;
    if (contact->distance > crushed) {
        return false;
    }
    double start = vec3_length(contact_offset(contact, move->from));
    return start <= crushed && contact->distance <= start;
}

/* A collider gives way to what it crushes, whatever holds that: the far side may be too crumpled to
 * tell, or be that of a solid. */
static Status list_crushed(const Search *search, Follower *follower, Suspect *suspect)
{
    const Move *move = search->move;
    const Contact *contact = &search->contacts->items[suspect->contact];
    Vec3 shift = side_shift(contact, move, suspect->side);
    suspect->squeeze = SQUEEZE_BY_COLLIDERS;
    suspect->pinch = (Pinch){{shift, shift}, 0};
    for (int corner = 0; corner < 4; corner++) {
        if (bears(contact, move, corner) && point_is_free(move, contact->points[corner]) &&
            has_far_side(search, contact->points[corner],
                         contact_push_on(contact, !suspect->side))) {
            TRY(array_push(&follower->nodes, bearer(contact, move, corner)));
        }
    }
    return STATUS_OK;
}

/* Pushes that are all within half of the opposing angle of one cannot oppose each other. */
static void flag_two_sided(void *context, int first, int end)
{
    const Search *search = context;
    double cosine = sqrt((1 + OPPOSED_COSINE) / 2);
    for (int node = first; node < end; node++) {
        int entry = search->squeezes->firsts.items[node];
        search->squeezes->two_sided.items[node] =
            entry >= 0 && is_opposed(search, node, push_of_entry(search, entry), cosine);
    }
}

/* Most cloth on a body has nothing behind it, and needs no search. */
static bool may_squeeze(const Search *search, const Contact *contact, int side)
{
    bool may = contact_support(contact, search->move, !side) != SUPPORT_NONE;
    for (int corner = 0; corner < 4 && !may; corner++) {
        int node = bearer(contact, search->move, corner);
        may = contact_side_of(contact, corner) != side && bears(contact, search->move, corner) &&
              search->squeezes->two_sided.items[node] &&
              is_opposed(search, node, contact_push_on(contact, !side), OPPOSED_COSINE);
    }
    return may;
}

static void flag_suspects(void *context, int first, int end)
{
    const Search *search = context;
    for (int index = first; index < end; index++) {
        const Contact *contact = &search->contacts->items[index];
        uint8_t *flags = &search->squeezes->flags.items[index];
        for (int side = 0; side < 2 && (*flags & IS_DRIVEN); side++) {
            Support support = contact_support(contact, search->move, side);
            if (support != SUPPORT_NONE && may_squeeze(search, contact, side)) {
                *flags |= MAY_SQUEEZE << side;
            }
            if (support == SUPPORT_COLLIDER && is_crushed(contact, search->move)) {
                *flags |= IS_CRUSHED << side;
            }
        }
    }
}

static Status list_suspects(const Search *search)
{
    Squeezes *squeezes = search->squeezes;
    squeezes->suspects.count = 0;
    TRY(array_resize_zeroed(&squeezes->tried, search->move->node_count));
    for (int index = 0; index < squeezes->flags.count; index++) {
        int flags = squeezes->flags.items[index];
        for (int side = 0; side < 2 && flags >= MAY_SQUEEZE; side++) {
            if ((flags & MAY_SQUEEZE << side) &&
                claim_search(squeezes, &search->contacts->items[index], search->move, side)) {
                TRY(array_push(&squeezes->suspects, (Suspect){.contact = index, .side = side}));
            }
            if (flags & IS_CRUSHED << side) {
                TRY(array_push(&squeezes->suspects, (Suspect){index, side, .is_crushed = true}));
            }
        }
    }
    return STATUS_OK;
}

static void follow_suspects(void *context, int first, int end)
{
    const Search *search = context;
    /* A copy, or threads would write to one cache line. */
    Follower follower = search->squeezes->followers[first / search->chunk_size];
    follower.nodes.count = 0;
    follower.status = array_grow_zeroed(&follower.reached, search->move->node_count);
    for (int index = first; index < end && follower.status == STATUS_OK; index++) {
        Suspect *suspect = &search->squeezes->suspects.items[index];
        int start = follower.nodes.count;
        follower.status =
            (suspect->is_crushed ? list_crushed : search_from)(search, &follower, suspect);
        for (int entry = start; entry < follower.nodes.count; entry++) {
            follower.reached.items[follower.nodes.items[entry]] = false;
        }
        suspect->end = follower.nodes.count =
            suspect->squeeze == SQUEEZE_NONE ? start : follower.nodes.count;
    }
    search->squeezes->followers[first / search->chunk_size] = follower;
}

static Status search_suspects(Search *search)
{
    Squeezes *squeezes = search->squeezes;
    TRY(list_suspects(search));
    TRY(array_resize(&squeezes->pinches, search->move->node_count));
    int count = squeezes->suspects.count;
    search->chunk_size = int_max(count / FOLLOWERS + 1, LEAST_SUSPECTS_PER_CHUNK);
    pool_run(search->move->pool, count, search->chunk_size, follow_suspects, search);
    for (int index = 0, entry = 0; index < count; index++) {
        const Follower *follower = &squeezes->followers[index / search->chunk_size];
        const Suspect *suspect = &squeezes->suspects.items[index];
        TRY(follower->status);
        for (entry = index % search->chunk_size > 0 ? entry : 0; entry < suspect->end; entry++) {
            mark(squeezes, follower->nodes.items[entry], suspect->squeeze, suspect->pinch);
        }
    }
    return STATUS_OK;
}

static void flag_squeezed(void *context, int first, int end)
{
    const Search *search = context;
    for (int index = first; index < end; index++) {
        search->squeezes->flags.items[index] =
            contact_squeeze(search->squeezes, &search->contacts->items[index]) != SQUEEZE_NONE;
    }
}

static void mark_whole_bodies(Squeezes *squeezes, const Move *move)
{
    for (int node = 0; move->rigids && node < move->node_count; node++) {
        const RigidMove *body = point_rigid(move, node);
        if (body && point_is_free(move, node) &&
            squeezes->nodes.items[body->end - 1] != SQUEEZE_NONE) {
            mark(squeezes, node, squeezes->nodes.items[body->end - 1],
                 squeezes->pinches.items[body->end - 1]);
        }
    }
}

static Status list_squeezed(Search *search)
{
    Squeezes *squeezes = search->squeezes;
    mark_whole_bodies(squeezes, search->move);
    pool_run(search->move->pool, squeezes->flags.count, CONTACTS_PER_CHUNK, flag_squeezed, search);
    for (int index = 0; index < squeezes->flags.count; index++) {
        TRY(squeezes->flags.items[index] ? array_push(&squeezes->contacts, index) : STATUS_OK);
    }
    return STATUS_OK;
}

Status squeezes_find(Squeezes *squeezes, const Surfaces *surfaces, const ContactArray *contacts,
                     const Move *move, const uint8_t *movers, const Vec3 *targets)
{
    Search search = {.squeezes = squeezes,
                     .surfaces = surfaces,
                     .targets = targets,
                     .contacts = contacts,
                     .move = move,
                     .movers = movers};
    squeezes->any = false;
    squeezes->contacts.count = 0;
    TRY(array_resize_zeroed(&squeezes->nodes, move->node_count));
    TRY(array_resize(&squeezes->flags, contacts->count));
    TRY(array_resize(&squeezes->nexts, 4LL * contacts->count));
    double driven = 0;
    pool_sum(move->pool, contacts->count, CONTACTS_PER_CHUNK, flag_pressed, &search, &driven);
    if (driven == 0) {
        return STATUS_OK;
    }
    TRY(list_pressed(squeezes, move->node_count));
    TRY(array_resize(&squeezes->two_sided, move->node_count));
    pool_run(move->pool, move->node_count, NODES_PER_CHUNK, flag_two_sided, &search);
    pool_run(move->pool, contacts->count, CONTACTS_PER_CHUNK, flag_suspects, &search);
    TRY(search_suspects(&search));
    return squeezes->any ? list_squeezed(&search) : STATUS_OK;
}
