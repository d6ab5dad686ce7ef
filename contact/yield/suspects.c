/* Follows each suspect's push through the cloth, on all threads, and then marks in order. */
#include "contact/yield/suspects.h"

#include "contact/yield/walls.h"

enum {
    LEAST_SUSPECTS_PER_CHUNK = 8
};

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
    const Squeezes *squeezes = push->search->squeezes;
    const IntArray *nodes = &push->follower->nodes;
    for (int next = first; next < nodes->count && !push->meets_collider; next++) {
        FOR_EACH_PRESS (squeezes, nodes->items[next], index) {
            if (vec3_dot(way_of_press(squeezes, index), push->way) < OPPOSED_COSINE) {
                int side = squeezes->presses.items[index].side;
                TRY(enter_side(push, &push->search->contacts->items[side / 2], !(side % 2)));
            }
        }
    }
    return STATUS_OK;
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

Status search_suspects(Search *search)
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
