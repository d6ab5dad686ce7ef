#include "solid/fracture/star.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "contact/geometry/patch.h"

Status star_index_build(StarIndex *index, const Solid *solid)
{
    const TetrahedronArray *tetrahedra = &solid->mesh.tetrahedra;
    index->solid = solid;
    TRY(array_resize_zeroed(&index->starts, solid->mesh.positions.count + 1));
    TRY(array_resize(&index->corners, 4LL * tetrahedra->count));
    int *cursors = index->starts.items + 1;
    for (int corner = 0; corner < index->corners.count; corner++) {
        cursors[tetrahedra->items[corner / 4].nodes[corner % 4]]++;
    }
    lengths_to_cursors(&index->starts);
    for (int corner = 0; corner < index->corners.count; corner++) {
        index->corners.items[cursors[tetrahedra->items[corner / 4].nodes[corner % 4]]++] = corner;
    }
    return STATUS_OK;
}

void star_index_free(StarIndex *index)
{
    array_free(&index->starts, &index->corners);
}

static bool add_member(Star *star, const SolidState *state, int index, int hub)
{
    const Tetrahedron *tetrahedron = &state->mesh.tetrahedra.items[index];
    const Vec3 *positions = state->positions.items;
    Vec3 corners[4];
    tetrahedron_corners(tetrahedron->nodes, positions, corners);
    if (star->count == MOST_MEMBERS || !(tetrahedron_volume(corners) > 0)) {
        return false;
    }
    int member = star->count++;
    star->tetrahedra[member] = index;
    star->centers[member] = vec3_lerp(vec3_lerp(corners[0], corners[1], 0.5),
                                      vec3_lerp(corners[2], corners[3], 0.5), 0.5);
    for (int wall = 0; wall < 3; wall++) {
        int side = (hub + 1 + wall) % 4;
        Triangle face = tetrahedron_side(tetrahedron, side);
        star->walls[3 * member + wall] = (Wall){
            .member = member,
            .side = side,
            .face = face,
            .normal = triangle_normal(positions[face.corners[0]], positions[face.corners[1]],
                                      positions[face.corners[2]]),
            .twin = NO_MEMBER,
            .is_open = tetrahedron->neighbours[side] == NO_NEIGHBOUR,
        };
    }
    return true;
}

bool star_gather(const StarIndex *index, const SolidState *state, int node, Star *star)
{
    int origin = state->origins.items[node];
    star->node = node;
    star->count = 0;
    for (int entry = index->starts.items[origin]; entry < index->starts.items[origin + 1];
         entry++) {
        int corner = index->corners.items[entry];
        if (state->mesh.tetrahedra.items[corner / 4].nodes[corner % 4] == node &&
            !add_member(star, state, corner / 4, corner % 4)) {
            return false;
        }
    }
    for (Wall *wall = star->walls; wall < star->walls + 3 * (ptrdiff_t)star->count; wall++) {
        int across = index->solid->mesh.tetrahedra.items[star->tetrahedra[wall->member]]
                         .neighbours[wall->side];
        for (int member = 0; member < star->count; member++) {
            wall->twin = star->tetrahedra[member] == across ? member : wall->twin;
        }
    }
    return true;
}

int star_groups(const Star *star, Members groups[MOST_MEMBERS])
{
    int roots[MOST_MEMBERS];
    IntArray parents = {.items = roots, .count = star->count};
    for (int member = 0; member < star->count; member++) {
        roots[member] = member;
    }
    for (int index = 0; index < 3 * star->count; index++) {
        const Wall *wall = &star->walls[index];
        if (!wall->is_open && wall->twin != NO_MEMBER) {
            sets_join(&parents, wall->member, wall->twin);
        }
    }
    int count = 0;
    int group_of[MOST_MEMBERS] = {0};
    for (int member = 0; member < star->count; member++) {
        int root = sets_find(&parents, member);
        if (root == member) {
            groups[count] = 0;
            group_of[root] = count++;
        }
        groups[group_of[root]] |= member_bit(member);
    }
    return count;
}

static int open_walls_at(const Star *star, int tip)
{
    int count = 0;
    for (int wall = 0; wall < 3 * star->count; wall++) {
        count += star->walls[wall].is_open && triangle_has(&star->walls[wall].face, tip);
    }
    return count;
}

bool star_has_hinge(const Star *star)
{
    for (int wall = 0; wall < 3 * star->count; wall++) {
        for (int corner = 0; corner < 3 && star->walls[wall].is_open; corner++) {
            int tip = star->walls[wall].face.corners[corner];
            if (tip != star->node && open_walls_at(star, tip) > 2) {
                return true;
            }
        }
    }
    return false;
}
