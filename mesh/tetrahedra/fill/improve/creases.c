#include "mesh/tetrahedra/fill/improve/creases.h"

#include "base/sort.h"

void creases_free(Creases *creases)
{
    array_free(&creases->lines.faces);
    face_tree_free(&creases->tree);
    array_free(&creases->corners);
}

static Status find_corners(Creases *creases, const Pieces *pieces, KeyedArray *ends)
{
    const Vec3 *positions = pieces->surface.positions.items;
    for (int end = 0; end < 2 * pieces->creases.count; end++) {
        const int *nodes = pieces->creases.items[end / 2].ends;
        TRY(array_push(ends, (Keyed){(uint64_t)nodes[end % 2], nodes[1 - end % 2]}));
    }
    TRY(sort_keyed(ends));
    for (int first = 0, end = 0; first < ends->count; first = end) {
        end = keyed_run_end(ends, first);
        Vec3 at = positions[ends->items[first].key];
        Vec3 coming = vec3_unit(vec3_sub(at, positions[ends->items[first].value]));
        Vec3 going = vec3_unit(vec3_sub(positions[ends->items[end - 1].value], at));
        if (end - first > 2 || (end - first == 2 && vec3_dot(coming, going) < CREASE_COSINE)) {
            TRY(array_push(&creases->corners, at));
        }
    }
    return STATUS_OK;
}

Status creases_find(Creases *creases, const Pieces *pieces)
{
    if (pieces->creases.count == 0) {
        return STATUS_OK;
    }
    creases->lines.positions = pieces->surface.positions;
    for (int index = 0; index < pieces->creases.count; index++) {
        const int *ends = pieces->creases.items[index].ends;
        TRY(array_push(&creases->lines.faces, (Triangle){{ends[0], ends[1], ends[1]}}));
    }
    TRY(face_tree_build(&creases->tree, &creases->lines));
    SCRATCH KeyedArray ends = {0};
    return find_corners(creases, pieces, &ends);
}

bool creases_nearest(const Creases *creases, Vec3 point, double reach, Vec3 *nearest)
{
    SurfacePoint found;
    if (creases->lines.faces.count == 0 ||
        !face_tree_nearest(&creases->tree, point, reach, &found)) {
        return false;
    }
    *nearest = found.position;
    return true;
}
