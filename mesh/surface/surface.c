#include "mesh/surface/surface.h"

void surface_free(Surface *surface)
{
    array_free(&surface->positions, &surface->faces, &surface->uvs, &surface->face_uvs,
               &surface->threads);
}

Status surface_copy(Surface *copy, const Surface *surface)
{
    TRY(array_copy(&copy->positions, &surface->positions));
    TRY(array_copy(&copy->faces, &surface->faces));
    TRY(array_copy(&copy->uvs, &surface->uvs));
    TRY(array_copy(&copy->face_uvs, &surface->face_uvs));
    return array_copy(&copy->threads, &surface->threads);
}

double surface_area(const Surface *surface)
{
    const Vec3 *positions = surface->positions.items;
    double area = 0;
    for (int face = 0; face < surface->faces.count; face++) {
        const int *corners = surface->faces.items[face].corners;
        area += triangle_area(positions[corners[0]], positions[corners[1]], positions[corners[2]]);
    }
    return area;
}
