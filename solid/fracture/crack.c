#include "solid/fracture/crack.h"

#include "solid/fracture/crack_faces.h"

/* A copy steps back by these shares of the thickness, or of the way to the nearest tetrahedron's
 * centre. Pairs that do not touch are a tenth of the thickness apart, so it meets none of those. */
static const double THICKNESS_SHARE = 0.03;
static const double SIZE_SHARE = 0.05;
/* Faces must end this share of that step apart, which is enough for contact. */
static const double LEAST_OPENING_SHARE = 0.05;

enum {
    /* A fragment has fewer tetrahedra than this, and than the solid has over the second. */
    FRAGMENT_TETRAHEDRA = 100,
    MOST_FRAGMENTS = 20
};

void cracker_free(Cracker *cracker)
{
    star_index_free(&cracker->index);
    array_free(&cracker->room);
    solid_state_free(&cracker->before);
    array_free(&cracker->is_cut, &cracker->parted);
}

static bool list_has(const int *items, int count, int item)
{
    for (int index = 0; index < count; index++) {
        if (items[index] == item) {
            return true;
        }
    }
    return false;
}

static bool is_in_fragment(const SolidMesh *mesh, int tetrahedron)
{
    int enough = int_min(FRAGMENT_TETRAHEDRA, mesh->tetrahedra.count / MOST_FRAGMENTS);
    int found[FRAGMENT_TETRAHEDRA + 4] = {tetrahedron};
    int count = 1;
    for (int next = 0; next < count && count < enough; next++) {
        for (int side = 0; side < 4; side++) {
            int neighbour = mesh->tetrahedra.items[found[next]].neighbours[side];
            if (neighbour != NO_NEIGHBOUR && !list_has(found, count, neighbour)) {
                found[count++] = neighbour;
            }
        }
    }
    return count < enough;
}

static void detach_all(SolidMesh *mesh, const IntArray *sides)
{
    for (int index = 0; index < sides->count; index++) {
        solid_mesh_detach(mesh, sides->items[index] / 4, sides->items[index] % 4);
    }
}

/* Detaches the faces, but for those round a fragment, which are dropped. */
static Status detach_pieces(Cracker *cracker, IntArray *sides)
{
    SolidMesh *mesh = &cracker->state->mesh;
    const TetrahedronArray *whole = &cracker->before.mesh.tetrahedra;
    detach_all(mesh, sides);
    int kept = 0;
    for (int index = 0; index < sides->count; index++) {
        int side = sides->items[index];
        if (!is_in_fragment(mesh, side / 4) &&
            !is_in_fragment(mesh, whole->items[side / 4].neighbours[side % 4])) {
            sides->items[kept++] = side;
        }
    }
    sides->count = kept;
    TRY(array_copy(&mesh->tetrahedra, whole));
    detach_all(mesh, sides);
    return STATUS_OK;
}

static Status give_copy(SolidState *state, const Star *star, Members group, int *copy)
{
    *copy = state->positions.count;
    for (int corner = 0; corner < 4 * star->count; corner++) {
        int *node = &state->mesh.tetrahedra.items[star->tetrahedra[corner / 4]].nodes[corner % 4];
        *node = *node == star->node && members_have(group, corner / 4) ? *copy : *node;
    }
    return solid_state_copy_node(state, star->node);
}

static double full_step(const Cracker *cracker, const Star *star)
{
    Vec3 hub = cracker->state->positions.items[star->node];
    double step = THICKNESS_SHARE * cracker->index.solid->material.thickness;
    for (int member = 0; member < star->count; member++) {
        step = smaller(step, SIZE_SHARE * vec3_distance(star->centers[member], hub));
    }
    return step;
}

static void hinder(Cracker *cracker, int node, CrackOutcome *outcome)
{
    cracker->room.items[node] = 0;
    *outcome = CRACK_HINDERED;
}

/* Gives each group of tetrahedra at the node a node of its own. */
static Status part_node(Cracker *cracker, int node, CrackOutcome *outcome)
{
    SolidState *state = cracker->state;
    Star star;
    if (!star_gather(&cracker->index, state, node, &star)) {
        hinder(cracker, node, outcome);
        return STATUS_OK;
    }
    Members groups[MOST_MEMBERS];
    int count = star_groups(&star, groups);
    Vec3 hub = state->positions.items[node];
    PartedNode parted = {node, node, full_step(cracker, &star)};
    for (int group = 0; group < count; group++) {
        TRY(group > 0 ? give_copy(state, &star, groups[group], &parted.node) : STATUS_OK);
        TRY(array_push(&cracker->parted, parted));
        Vec3 way = crack_face_retreat(&star, groups[group]);
        state->positions.items[parted.node] =
            vec3_add_scaled(hub, way, smaller(parted.step, cracker->room.items[node]));
        if (count == 1 || vec3_length(way) == 0) {
            hinder(cracker, node, outcome);
        }
    }
    return STATUS_OK;
}

static Status part_nodes(Cracker *cracker, const IntArray *sides, CrackOutcome *outcome)
{
    const SolidMesh *mesh = &cracker->state->mesh;
    TRY(array_resize_zeroed(&cracker->is_cut, mesh->positions.count));
    for (int index = 0; index < sides->count; index++) {
        Triangle face = tetrahedron_side(&mesh->tetrahedra.items[sides->items[index] / 4],
                                         sides->items[index] % 4);
        for (int corner = 0; corner < 3; corner++) {
            cracker->is_cut.items[face.corners[corner]] = true;
        }
    }
    cracker->parted.count = 0;
    for (int node = 0; node < cracker->is_cut.count; node++) {
        TRY(cracker->is_cut.items[node] ? part_node(cracker, node, outcome) : STATUS_OK);
    }
    return STATUS_OK;
}

static bool is_sound(const Cracker *cracker, const PartedNode *parted)
{
    Star star;
    return star_gather(&cracker->index, cracker->state, parted->node, &star) &&
           !star_has_hinge(&star) &&
           crack_faces_are_clear(&cracker->index, cracker->state, &star,
                                 LEAST_OPENING_SHARE * parted->step);
}

/* Uses up the mesh that was kept from before the crack. */
static Status part_islands(Cracker *cracker, const IntArray *sides)
{
    Islands *islands = &cracker->state->islands;
    for (int index = 0; islands->count > 0 && index < sides->count; index++) {
        TRY(islands_remove(&cracker->before.mesh, islands, sides->items[index] / 4,
                           sides->items[index] % 4));
    }
    return STATUS_OK;
}

Status crack_open(Cracker *cracker, IntArray *sides, CrackOutcome *outcome)
{
    TRY(solid_state_copy(&cracker->before, cracker->state));
    TRY(detach_pieces(cracker, sides));
    *outcome = sides->count > 0 ? CRACK_OPENED : CRACK_EMPTY;
    TRY(part_nodes(cracker, sides, outcome));
    bool all_parted = *outcome == CRACK_OPENED;
    for (int index = 0; all_parted && index < cracker->parted.count; index++) {
        if (!is_sound(cracker, &cracker->parted.items[index])) {
            hinder(cracker, cracker->parted.items[index].parent, outcome);
        }
    }
    return *outcome == CRACK_OPENED ? part_islands(cracker, sides)
                                    : solid_state_copy(cracker->state, &cracker->before);
}
