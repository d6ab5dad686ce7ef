#include "cloth/contact/geometry/solid_surface.h"

Object solid_object(const Solid *solid)
{
    const SolidMaterial *material = &solid->material;
    double volume = solid_mesh_volume(&solid->mesh);
    double element_size = cbrt(6 * volume / solid->mesh.tetrahedra.count);
    /* A side bears the weight of the whole solid, and gives as its outermost elements do. */
    return (Object){
        .moves = true,
        .thickness = material->thickness,
        .self_thickness = material->thickness,
        .skin = {material->density * cbrt(volume), material->young * element_size},
        .friction = material->friction,
        .outward = 1,
    };
}

Status solid_object_read(Object *object, const SolidState *state)
{
    Tessellation *tessellation = &object->tessellation;
    TRY(array_copy(&object->shape, &state->mesh.positions));
    tessellation->point_count = object->shape.count;
    TRY(solid_mesh_boundary(&state->mesh, &tessellation->faces, NULL));
    TRY(array_resize(&tessellation->areas, tessellation->faces.count));
    const Vec3 *rest = object->shape.items;
    for (int face = 0; face < tessellation->faces.count; face++) {
        const int *corners = tessellation->faces.items[face].corners;
        tessellation->areas.items[face] =
            (float)triangle_area(rest[corners[0]], rest[corners[1]], rest[corners[2]]);
    }
    return tessellation_find_fans(tessellation);
}
