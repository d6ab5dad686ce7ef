#include "mesh/tetrahedra/face_tree.h"

#include "spatial/nearest.h"

/* A weight this far below zero still hits, so that no segment slips between two faces. */
static const double WEIGHT_ROUNDING = 1e-9;

Status face_tree_build(FaceTree *faces, const Surface *surface)
{
    SCRATCH BoundsArray bounds = {0};
    TRY(array_resize(&bounds, surface->faces.count));
    for (int face = 0; face < bounds.count; face++) {
        Vec3 corners[3];
        surface_face_corners(surface, face, corners);
        bounds.items[face] = bounds_of(corners, 3);
    }
    faces->surface = surface;
    return box_tree_build(&faces->tree, &bounds);
}

void face_tree_free(FaceTree *faces)
{
    box_tree_free(&faces->tree);
}

static double distance_to_face(const void *surface, int face, Vec3 point)
{
    Vec3 corners[3];
    double weights[3];
    surface_face_corners(surface, face, corners);
    return nearest_on_triangle(point, corners, weights);
}

bool face_tree_nearest(const FaceTree *faces, Vec3 point, double reach, SurfacePoint *nearest)
{
    nearest->face = box_tree_nearest(&faces->tree, point, reach, distance_to_face, faces->surface);
    if (nearest->face < 0) {
        return false;
    }
    Vec3 corners[3];
    surface_face_corners(faces->surface, nearest->face, corners);
    nearest_on_triangle(point, corners, nearest->weights);
    nearest->position = weighted_point(corners, nearest->weights);
    return true;
}

double surface_face_hit(const Surface *surface, int face, Vec3 start, Vec3 end)
{
    Vec3 corners[3];
    surface_face_corners(surface, face, corners);
    Vec3 cross = triangle_cross(corners[0], corners[1], corners[2]);
    double fraction =
        vec3_dot(vec3_sub(corners[0], start), cross) / vec3_dot(vec3_sub(end, start), cross);
    if (!(fraction >= 0 && fraction <= 1)) {
        return INFINITY;
    }
    double weights[3];
    plane_weights(vec3_lerp(start, end, fraction), corners, weights);
    double least = smaller(weights[0], smaller(weights[1], weights[2]));
    return least >= -WEIGHT_ROUNDING ? fraction : INFINITY;
}

double face_tree_first_hit(const FaceTree *faces, Vec3 start, Vec3 end, double after)
{
    Bounds reach = bounds_with(bounds_at(start), end);
    double first = INFINITY;
    int pending[BOX_TREE_DEPTH] = {0};
    for (int count = 1; count > 0;) {
        const TreeBox *box = &faces->tree.boxes.items[pending[--count]];
        if (bounds_separation(box->bounds, reach) > 0) {
            continue;
        }
        if (box->children) {
            pending[count++] = box->children;
            pending[count++] = box->children + 1;
            continue;
        }
        for (int index = box->first; index < box->end; index++) {
            double hit =
                surface_face_hit(faces->surface, faces->tree.order.items[index], start, end);
            first = hit > after ? smaller(hit, first) : first;
        }
    }
    return first;
}
