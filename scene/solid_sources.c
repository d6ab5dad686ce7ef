/* The sources of a solid's boundary: the nearest points of its input's polygons, at rest. */
#include <string.h>

#include "scene/corner_sources.h"
#include "spatial/nearest.h"

/* A corner is looked up this far towards its face's centre, so that one on a sharp edge or a seam
 * finds the polygon on its own side. */
static const double INSET = 0.05;

static Status prepare(const SolidOrigin *origin, const SolidMesh *mesh, CornerSources *sources)
{
    TRY(find_triangle_corners(&origin->input->file, &sources->triangles));
    sources->input = (Surface){.positions = origin->placed.positions,
                               .faces = origin->input->file.surface.faces};
    TRY(face_tree_build(&sources->tree, &sources->input));
    return array_resize_zeroed(&sources->side_ends, 4LL * mesh->tetrahedra.count);
}

static Status add_side(const SolidMesh *mesh, int side, CornerSources *sources)
{
    Triangle face = tetrahedron_side(&mesh->tetrahedra.items[side / 4], side % 4);
    Vec3 corners[3];
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = mesh->positions.items[face.corners[corner]];
    }
    TRY(array_reserve(&sources->verts, sources->verts.count + 3LL));
    for (int corner = 0; corner < 3; corner++) {
        CornerSource *source = &sources->verts.items[sources->verts.count++];
        SurfacePoint found;
        Vec3 input[3];
        face_tree_nearest(&sources->tree,
                          vec3_lerp(corners[corner], triangle_centre(corners), INSET), INFINITY,
                          &found);
        surface_face_corners(&sources->input, found.face, input);
        nearest_on_triangle(corners[corner], input, source->weights);
        memcpy(source->corners, sources->triangles.items[found.face].corners,
               sizeof source->corners);
    }
    sources->side_ends.items[side] = sources->verts.count;
    return STATUS_OK;
}

Status find_solid_sources(const SolidOrigin *origin, const SolidMesh *mesh, CornerSources *sources)
{
    sources->corners.count = 0;
    sources->weights.count = 0;
    if (origin->placed.faces.count == 0) {
        return STATUS_OK;
    }
    if (sources->side_ends.count == 0) {
        TRY(prepare(origin, mesh, sources));
    }
    for (int side = 0; side < sources->side_ends.count; side++) {
        if (mesh->tetrahedra.items[side / 4].neighbours[side % 4] != NO_NEIGHBOUR) {
            continue;
        }
        TRY(sources->side_ends.items[side] == 0 ? add_side(mesh, side, sources) : STATUS_OK);
        for (int end = sources->side_ends.items[side], at = end - 3; at < end; at++) {
            TRY(array_append(&sources->corners, sources->verts.items[at].corners, 3));
            TRY(array_append(&sources->weights, sources->verts.items[at].weights, 3));
        }
    }
    return STATUS_OK;
}
