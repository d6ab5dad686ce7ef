#include "contact/yield/squeezes.h"

#include <string.h>

#include "contact/yield/suspects.h"

/* A share of the gap. Cloth that lies under its own weight stays farther off. */
static const double PRESSED_SEPARATION = 0.9;

/* A share of the gap. A pair that a step has left this near bears some fifty times what skin gives.
 */
static const double CRUSHED_SEPARATION = 0.17;

enum {
    CONTACTS_PER_CHUNK = 128,
    NODES_PER_CHUNK = 256,
};

void squeezes_free(Squeezes *squeezes)
{
    array_free(&squeezes->nodes, &squeezes->pinches, &squeezes->contacts, &squeezes->firsts,
               &squeezes->presses, &squeezes->press_counts, &squeezes->flags, &squeezes->two_sided,
               &squeezes->tried, &squeezes->suspects);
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

static bool has_mover(const Contact *contact, const uint8_t *movers)
{
    const int *points = contact->points;
    return (movers[points[0]] | movers[points[1]] | movers[points[2]] | movers[points[3]]) != 0;
}

static bool has_held_body(const Contact *contact, const Move *move)
{
    return point_is_held(move, contact->points[0]) || point_is_held(move, contact->points[3]);
}

/* Writes a pressed contact's presses, and returns their number. */
static int add_presses(const Search *search, int index, Press *presses)
{
    const Contact *contact = &search->contacts->items[index];
    int count = 0;
    for (int corner = 0; corner < 4; corner++) {
        int side = contact_side_of(contact, corner);
        Vec3 way = contact_push_on(contact, side);
        presses[count] = (Press){{(float)way.x, (float)way.y, (float)way.z},
                                 bearer(contact, search->move, corner),
                                 2 * index + side,
                                 -1};
        count += bears(contact, search->move, corner);
    }
    return count;
}

static void flag_pressed(void *context, int first, int end)
{
    Search *search = context;
    Squeezes *squeezes = search->squeezes;
    int count = 0;
    bool any_driven = false;
    for (int index = first; index < end; index++) {
        const Contact *contact = &search->contacts->items[index];
        squeezes->flags.items[index] = 0;
        if (is_pressed(contact, search->move)) {
            bool is_driven =
                has_mover(contact, search->movers) || has_held_body(contact, search->move);
            any_driven |= is_driven;
            squeezes->flags.items[index] = IS_PRESSED | is_driven * IS_DRIVEN;
            count += add_presses(search, index, squeezes->presses.items + (4 * first + count));
        }
    }
    squeezes->press_counts.items[first / CONTACTS_PER_CHUNK] = count;
    if (any_driven && !search->is_driven) {
        search->is_driven = true;
    }
}

static Status link_presses(Squeezes *squeezes, int node_count)
{
    TRY(array_resize(&squeezes->firsts, node_count));
    int *firsts = squeezes->firsts.items;
    Press *presses = squeezes->presses.items;
    memset(firsts, -1, (size_t)node_count * sizeof *firsts);
    for (int chunk = squeezes->press_counts.count - 1; chunk >= 0; chunk--) {
        int first = 4 * chunk * CONTACTS_PER_CHUNK;
        for (int index = first + squeezes->press_counts.items[chunk] - 1; index >= first; index--) {
            presses[index].next = firsts[presses[index].node];
            firsts[presses[index].node] = index;
        }
    }
    return STATUS_OK;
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

/* Pushes that are all within half of the opposing angle of one cannot oppose each other. */
static void flag_two_sided(void *context, int first, int end)
{
    const Search *search = context;
    double cosine = sqrt((1 + OPPOSED_COSINE) / 2);
    for (int node = first; node < end; node++) {
        int entry = search->squeezes->firsts.items[node];
        search->squeezes->two_sided.items[node] =
            entry >= 0 && is_opposed(search, node, way_of_press(search->squeezes, entry), cosine);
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
    TRY(array_resize(&squeezes->presses, 4LL * contacts->count));
    TRY(array_resize(&squeezes->press_counts,
                     (contacts->count + CONTACTS_PER_CHUNK - 1) / CONTACTS_PER_CHUNK));
    pool_run(move->pool, contacts->count, CONTACTS_PER_CHUNK, flag_pressed, &search);
    if (!search.is_driven) {
        return STATUS_OK;
    }
    TRY(link_presses(squeezes, move->node_count));
    TRY(array_resize(&squeezes->two_sided, move->node_count));
    pool_run(move->pool, move->node_count, NODES_PER_CHUNK, flag_two_sided, &search);
    pool_run(move->pool, contacts->count, CONTACTS_PER_CHUNK, flag_suspects, &search);
    TRY(search_suspects(&search));
    return squeezes->any ? list_squeezed(&search) : STATUS_OK;
}
