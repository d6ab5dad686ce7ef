#include "contact/yield/squeezes.h"

#include "base/sort.h"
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

typedef struct Search {
    Squeezes *squeezes;
    const Surfaces *surfaces;
    const Vec3 *targets;
    const ContactArray *contacts;
    const Move *move;
    int number;
    const Contact *contact; /* that it starts from */
    int side;               /* of that: the pin's or collider's */
    Support support;        /* of that side */
    Vec3 push;
    bool meets_pin;
    bool meets_collider;
    Vec3 far_shift; /* over the move, of the last pin or collider that it met */
} Search;

void squeezes_free(Squeezes *squeezes)
{
    array_free(&squeezes->nodes, &squeezes->pinches, &squeezes->starts, &squeezes->pressed,
               &squeezes->visits, &squeezes->tried, &squeezes->stack);
}

static bool is_pressed(const Contact *contact)
{
    return contact->distance < PRESSED_SEPARATION * contact->gap;
}

static bool bears(const Contact *contact, const Move *move, int corner)
{
    return contact->points[corner] < move->node_count &&
           fabs(contact->weights[corner]) > LEAST_WEIGHT;
}

static Status list_pressed(Squeezes *squeezes, const ContactArray *contacts, const Move *move)
{
    TRY(array_resize_zeroed(&squeezes->starts, move->node_count + 1LL));
    TRY(array_resize(&squeezes->pressed, 4LL * contacts->count));
    int *cursors = squeezes->starts.items + 1;
    for (int pass = 0; pass < 2; pass++) {
        for (int index = 0; index < contacts->count; index++) {
            const Contact *contact = &contacts->items[index];
            for (int corner = 0; corner < 4 && is_pressed(contact); corner++) {
                if (bears(contact, move, corner)) {
                    int entry = cursors[contact->points[corner]]++;
                    squeezes->pressed.items[entry] = 4 * index + corner;
                }
            }
        }
        if (pass == 0) {
            lengths_to_cursors(&squeezes->starts);
        }
    }
    return STATUS_OK;
}

/* Whether a collider's side of this contact holds the cloth against the push that is followed. */
static bool closes_in(const Search *search, const Contact *contact, int side)
{
    Wall far = wall_of(search->surfaces, search->targets, search->move, contact, side);
    if (search->support != SUPPORT_COLLIDER) {
        return far.pushes;
    }
    return walls_face(
        wall_of(search->surfaces, search->targets, search->move, search->contact, search->side),
        far);
}

static Vec3 side_shift(const Contact *contact, const Move *move, int side)
{
    return vec3_sub(contact_place(contact, side, move->to),
                    contact_place(contact, side, move->from));
}

static Status enter_side(Search *search, const Contact *contact, int side)
{
    Squeezes *squeezes = search->squeezes;
    Support support = contact_support(contact, search->move, side);
    if (!search->meets_collider && (support == SUPPORT_PIN || (support == SUPPORT_COLLIDER &&
                                                               closes_in(search, contact, side)))) {
        search->meets_pin |= support == SUPPORT_PIN;
        search->meets_collider = support == SUPPORT_COLLIDER;
        search->far_shift = side_shift(contact, search->move, side);
    }
    for (int corner = 0; corner < 4; corner++) {
        int node = contact->points[corner];
        if (contact_side_of(contact, corner) == side && bears(contact, search->move, corner) &&
            squeezes->visits.items[node] != search->number) {
            squeezes->visits.items[node] = search->number;
            TRY(array_push(&squeezes->stack, node));
        }
    }
    return STATUS_OK;
}

/* Goes from layer to layer, through the contacts that push back. Leaves them in `stack`. */
static Status follow_push(Search *search)
{
    const Squeezes *squeezes = search->squeezes;
    for (int next = 0; next < squeezes->stack.count && !search->meets_collider; next++) {
        const int *starts = squeezes->starts.items + squeezes->stack.items[next];
        for (int entry = starts[0]; entry < starts[1]; entry++) {
            const Contact *contact = &search->contacts->items[squeezes->pressed.items[entry] / 4];
            int side = contact_side_of(contact, squeezes->pressed.items[entry] % 4);
            if (vec3_dot(contact_push_on(contact, side), search->push) < OPPOSED_COSINE) {
                TRY(enter_side(search, contact, !side));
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
        int node = contact->points[corner];
        if (contact_side_of(contact, corner) != side && bears(contact, move, corner)) {
            is_new |= !squeezes->tried.items[node];
            squeezes->tried.items[node] = true;
        }
    }
    return is_new;
}

static Status search_from(Search *search, const Contact *contact, int side, Support support)
{
    Squeezes *squeezes = search->squeezes;
    search->number++;
    search->contact = contact;
    search->side = side;
    search->support = support;
    search->push = contact_push_on(contact, !side);
    search->meets_pin = false;
    search->meets_collider = false;
    squeezes->stack.count = 0;
    TRY(enter_side(search, contact, !side));
    TRY(follow_push(search));
    if (!search->meets_collider && !search->meets_pin) {
        return STATUS_OK;
    }
    Squeeze squeeze = search->meets_collider && support == SUPPORT_COLLIDER ? SQUEEZE_BY_COLLIDERS
                                                                            : SQUEEZE_BY_PIN;
    Pinch pinch = {{side_shift(contact, search->move, side), search->far_shift}, 0};
    pinch.closing = vec3_dot(search->push, vec3_sub(pinch.shifts[0], pinch.shifts[1]));
    TRY(enter_side(search, contact, side));
    for (int entry = 0; entry < squeezes->stack.count; entry++) {
        mark(squeezes, squeezes->stack.items[entry], squeeze, pinch);
    }
    return STATUS_OK;
}

static bool has_mover(const Contact *contact, const uint8_t *movers)
{
    const int *points = contact->points;
    return (movers[points[0]] | movers[points[1]] | movers[points[2]] | movers[points[3]]) != 0;
}

/* Whether anything may hold the node against a push. A lone sheet that is only carried has nothing,
 * though a heavy one can end a step as near as if it were crushed. */
static bool has_far_side(const Search *search, int node, Vec3 push)
{
    const int *starts = search->squeezes->starts.items + node;
    bool has = !search->surfaces->objects.items[search->move->node_objects[node]].is_sheet;
    for (int entry = starts[0]; entry < starts[1]; entry++) {
        int pressed = search->squeezes->pressed.items[entry];
        const Contact *contact = &search->contacts->items[pressed / 4];
        has |= vec3_dot(contact_push_on(contact, contact_side_of(contact, pressed % 4)), push) < 0;
    }
    return has;
}

/* A collider gives way to what it crushes, whatever holds that: the far side may be too crumpled to
 * tell, or be that of a solid. */
static void mark_crushed(const Search *search, const Contact *contact, int side)
{
    const Move *move = search->move;
    double crushed = CRUSHED_SEPARATION * contact->gap;
    if (contact->distance > crushed) {
        return;
    }
    double start = vec3_length(contact_offset(contact, move->from));
    if (start > crushed || contact->distance > start) {
        return;
    }
    Vec3 shift = side_shift(contact, move, side);
    for (int corner = 0; corner < 4; corner++) {
        if (bears(contact, move, corner) && point_is_free(move, contact->points[corner]) &&
            has_far_side(search, contact->points[corner], contact_push_on(contact, !side))) {
            mark(search->squeezes, contact->points[corner], SQUEEZE_BY_COLLIDERS,
                 (Pinch){{shift, shift}, 0});
        }
    }
}

static Status begin_searches(Search *search)
{
    Squeezes *squeezes = search->squeezes;
    search->number = 1;
    TRY(array_resize_zeroed(&squeezes->visits, search->move->node_count));
    TRY(array_resize(&squeezes->pinches, search->move->node_count));
    TRY(array_resize_zeroed(&squeezes->tried, search->move->node_count));
    return list_pressed(squeezes, search->contacts, search->move);
}

Status squeezes_find(Squeezes *squeezes, const Surfaces *surfaces, const ContactArray *contacts,
                     const Move *move, const uint8_t *movers, const Vec3 *targets)
{
    Search search = {.squeezes = squeezes,
                     .surfaces = surfaces,
                     .targets = targets,
                     .contacts = contacts,
                     .move = move};
    squeezes->any = false;
    TRY(array_resize_zeroed(&squeezes->nodes, move->node_count));
    for (int index = 0; index < contacts->count; index++) {
        const Contact *contact = &contacts->items[index];
        for (int side = 0; side < 2 && is_pressed(contact) && has_mover(contact, movers); side++) {
            Support support = contact_support(contact, move, side);
            if (support != SUPPORT_NONE) {
                TRY(search.number == 0 ? begin_searches(&search) : STATUS_OK);
                TRY(claim_search(squeezes, contact, move, side)
                        ? search_from(&search, contact, side, support)
                        : STATUS_OK);
            }
            if (support == SUPPORT_COLLIDER) {
                mark_crushed(&search, contact, side);
            }
        }
    }
    return STATUS_OK;
}
