/* A crack starts at a node of the surface whose tetrahedra are past the threshold on the mean, and
 * runs across the largest elastic stretch there, along the faces of the mesh (after Mueller,
 * McMillan, Dorsey and Jagnow 2001). It goes right through at once. A front that creeps from node
 * to node leaves flaps and blind slits, which look worse and keep contact busy. */
#include "solid/fracture/fracture.h"

#include "base/math/eigen3.h"
#include "solid/elements/stretch.h"

/* Flow leaves a strain behind when the load has gone. It counts only while the elastic stretch is
 * this share of the way to yield. */
static const double TAUT_SHARE = 0.7;
/* Shares of the threshold. The section that a crack goes through is past the first on the mean; a
 * bent beam's is at 0.25 as its surface gives way. Once a solid has broken at its weakest place, a
 * new crack needs the second, so that none starts while the break is still unloading it; and the
 * third on the face of an old one, which would else flake. */
static const double SECTION_STRENGTH = 0.2;
static const double CRACKED_STRENGTH = 1.25;
static const double FLANK_STRENGTH = 2;
/* A node may be moved by this share of its distance from anything that it touches. */
static const double CLEARANCE_SHARE = 0.3;

enum {
    MOST_TRIED_STARTS = 4, /* after each step */
    MOST_DETOURS = 6       /* of one crack, round nodes that cannot part */
};

/* One solid, after one step. */
typedef struct Round {
    Fracture *fracture;
    const Solid *solid;
    SolidState *state;
    const PackedTetrahedron *tetrahedra;
    int first_node;
    bool cracked;
} Round;

void fracture_free(Fracture *fracture)
{
    array_free(&fracture->overloads, &fracture->starts);
    section_free(&fracture->section);
    array_free(&fracture->sides);
    cracker_free(&fracture->cracker);
}

static Sym3 squared_stretch_from(const Round *round, int tetrahedron, const RestShape *shape)
{
    Vec3 corners[4];
    tetrahedron_corners(round->state->mesh.tetrahedra.items[tetrahedron].nodes,
                        round->state->positions.items, corners);
    Gradient f = gradient_from(shape, corners);
    return squared_stretch_in_world(&f);
}

static double strain_from(const Round *round, int tetrahedron, const RestShape *shape)
{
    return sqrt(sym3_largest_eigenvalue(squared_stretch_from(round, tetrahedron, shape))) - 1;
}

static double overload_of(const Round *round, int tetrahedron)
{
    const SolidMaterial *material = &round->solid->material;
    double strain = strain_from(round, tetrahedron, &round->tetrahedra[tetrahedron].shape);
    if (material->yield_strain == 0) {
        return strain / material->tear_strain;
    }
    if (strain < TAUT_SHARE * smaller(material->yield_strain, material->tear_strain)) {
        return 0;
    }
    RestShape first = solid_first_shape(round->state, tetrahedron);
    return strain_from(round, tetrahedron, &first) / material->tear_strain;
}

static Status survey(Round *round, bool *is_due)
{
    DoubleArray *overloads = &round->fracture->overloads;
    TRY(array_resize(overloads, round->state->mesh.tetrahedra.count));
    for (int index = 0; index < overloads->count; index++) {
        overloads->items[index] = overload_of(round, index);
        *is_due |= overloads->items[index] > 1;
    }
    return STATUS_OK;
}

static Status find_room(Round *round, const Packed *packed, const ContactArray *contacts)
{
    DoubleArray *room = &round->fracture->cracker.room;
    TRY(array_resize(room, round->state->positions.count));
    for (int node = 0; node < room->count; node++) {
        bool is_held = packed->fixed.items[round->first_node + node];
        room->items[node] = is_held ? 0 : INFINITY;
    }
    for (int corner = 0; corner < 4 * contacts->count; corner++) {
        const Contact *contact = &contacts->items[corner / 4];
        int node = contact->points[corner % 4] - round->first_node;
        if (node >= 0 && node < room->count) {
            room->items[node] = clamped(CLEARANCE_SHARE * contact->distance, 0, room->items[node]);
        }
    }
    return STATUS_OK;
}

/* For a new crack. Only the surface starts one. */
static double strength_at(const Round *round, const Star *star)
{
    double strength = INFINITY;
    for (int index = 0; index < 3 * star->count; index++) {
        const Wall *wall = &star->walls[index];
        const Tetrahedron *whole =
            &round->solid->mesh.tetrahedra.items[star->tetrahedra[wall->member]];
        if (wall->is_open && whole->neighbours[wall->side] != NO_NEIGHBOUR) {
            return FLANK_STRENGTH;
        }
        if (wall->is_open) {
            strength = round->state->positions.count > round->solid->mesh.positions.count
                           ? CRACKED_STRENGTH
                           : 1;
        }
    }
    return strength;
}

/* The node gives way if this is over 1. */
static double overload_at(const Round *round, const Star *star)
{
    double total = 0;
    double volume = 0;
    for (int member = 0; member < star->count; member++) {
        double overload = round->fracture->overloads.items[star->tetrahedra[member]];
        double own = rest_shape_volume(&round->tetrahedra[star->tetrahedra[member]].shape);
        total += own * overload;
        volume += own;
    }
    return total / volume / strength_at(round, star);
}

static bool has_overloaded_member(const Round *round, int node)
{
    const StarIndex *index = &round->fracture->cracker.index;
    const int *starts = &index->starts.items[round->state->origins.items[node]];
    for (int entry = starts[0]; entry < starts[1]; entry++) {
        if (round->fracture->overloads.items[index->corners.items[entry] / 4] > 1) {
            return true;
        }
    }
    return false;
}

static Status rank_nodes(Round *round)
{
    Fracture *fracture = round->fracture;
    fracture->starts.count = 0;
    Star star;
    for (int node = 0; node < round->state->positions.count; node++) {
        if (fracture->cracker.room.items[node] > 0 && has_overloaded_member(round, node) &&
            star_gather(&fracture->cracker.index, round->state, node, &star)) {
            double overload = overload_at(round, &star);
            TRY(overload > 1 ? array_push(&fracture->starts, (Keyed){falling_key(overload), node})
                             : STATUS_OK);
        }
    }
    return sort_keyed(&fracture->starts);
}

static Vec3 pull_at(const Round *round, const Star *star)
{
    Sym3 stretch = {0};
    for (int member = 0; member < star->count; member++) {
        int index = star->tetrahedra[member];
        const RestShape *shape = &round->tetrahedra[index].shape;
        stretch = sym3_add(stretch, sym3_scale(squared_stretch_from(round, index, shape),
                                               rest_shape_volume(shape)));
    }
    return sym3_eigen(stretch).axes[0];
}

static Status crack_from(Round *round, const Star *star)
{
    Fracture *fracture = round->fracture;
    double overload = 0;
    TRY(section_find(&fracture->section, star->tetrahedra[0], star->node, pull_at(round, star),
                     &overload));
    CrackOutcome outcome = overload > SECTION_STRENGTH ? CRACK_HINDERED : CRACK_EMPTY;
    for (int detours = 0; outcome == CRACK_HINDERED && detours <= MOST_DETOURS; detours++) {
        TRY(section_choose(&fracture->section, fracture->cracker.room.items, &fracture->sides));
        TRY(crack_open(&fracture->cracker, &fracture->sides, &outcome));
    }
    round->cracked = outcome == CRACK_OPENED;
    return STATUS_OK;
}

static Status crack_solid(Round *round, const Packed *packed, const ContactArray *contacts)
{
    Fracture *fracture = round->fracture;
    bool is_due = false;
    TRY(round->solid->material.tear_strain > 0 ? survey(round, &is_due) : STATUS_OK);
    if (!is_due) {
        return STATUS_OK;
    }
    fracture->cracker.state = round->state;
    TRY(star_index_build(&fracture->cracker.index, round->solid));
    TRY(find_room(round, packed, contacts));
    TRY(rank_nodes(round));
    fracture->section.state = round->state;
    fracture->section.overloads = fracture->overloads.items;
    /* Spread over the list, since neighbours in it tend to fail alike. */
    int stride = fracture->starts.count / MOST_TRIED_STARTS + 1;
    for (int index = 0; index < fracture->starts.count && !round->cracked; index += stride) {
        Star star;
        if (star_gather(&fracture->cracker.index, round->state, fracture->starts.items[index].value,
                        &star)) {
            TRY(crack_from(round, &star));
        }
    }
    return STATUS_OK;
}

Status fracture_advance(Fracture *fracture, const Model *model, const Packed *packed,
                        const ContactArray *contacts, State *state, bool *cracked)
{
    *cracked = false;
    for (int solid = 0; solid < state->solids.count; solid++) {
        const PackedObject *object =
            &packed->objects.items[model_object_number(model, OBJECT_SOLID, solid)];
        Round round = {.fracture = fracture,
                       .solid = &model->solids.items[solid],
                       .state = &state->solids.items[solid],
                       .tetrahedra = packed->tetrahedra.items + object->first_element,
                       .first_node = object->first_node};
        TRY(crack_solid(&round, packed, contacts));
        *cracked |= round.cracked;
    }
    return STATUS_OK;
}
