#include "mesh/tetrahedra/embedding.h"

#include "spatial/box_tree.h"
#include "spatial/nearest.h"

static double distance_to_tetrahedron(const void *context, int tetrahedron, Vec3 point)
{
    const SolidMesh *mesh = context;
    Vec3 corners[4];
    double weights[4];
    tetrahedron_corners(mesh->tetrahedra.items[tetrahedron].nodes, mesh->positions.items, corners);
    tetrahedron_weights(point, corners, weights);
    double least = INFINITY;
    bool is_inside = true;
    for (int side = 0; side < 4; side++) {
        if (weights[side] < 0) {
            const int *at = SIDE_CORNERS[side];
            Vec3 face[3] = {corners[at[0]], corners[at[1]], corners[at[2]]};
            least = smaller(nearest_on_triangle(point, face, (double[3]){0}), least);
            is_inside = false;
        }
    }
    return is_inside ? 0 : least;
}

static Status build_tree(const SolidMesh *mesh, BoxTree *tree)
{
    SCRATCH BoundsArray bounds = {0};
    TRY(array_resize(&bounds, mesh->tetrahedra.count));
    for (int index = 0; index < bounds.count; index++) {
        Vec3 corners[4];
        tetrahedron_corners(mesh->tetrahedra.items[index].nodes, mesh->positions.items, corners);
        bounds.items[index] = bounds_of(corners, 4);
    }
    return box_tree_build(tree, &bounds);
}

Status embed_points(const SolidMesh *mesh, const Vec3Array *points, EmbeddingArray *embeddings)
{
    TRY(array_resize(embeddings, points->count));
    SCOPED(box_tree_free) BoxTree tree = {0};
    TRY(build_tree(mesh, &tree));
    for (int index = 0; index < points->count; index++) {
        Embedding *embedding = &embeddings->items[index];
        Vec3 point = points->items[index];
        Vec3 corners[4];
        embedding->tetrahedron =
            box_tree_nearest(&tree, point, INFINITY, distance_to_tetrahedron, mesh);
        tetrahedron_corners(mesh->tetrahedra.items[embedding->tetrahedron].nodes,
                            mesh->positions.items, corners);
        tetrahedron_weights(point, corners, embedding->weights);
    }
    return STATUS_OK;
}
