#include "cloth/cavities.h"

Status cavities_pack(const Cloth *cloth, const State *state, PackedObject *object, Packed *packed)
{
    const Mesh *mesh = &state->meshes.items[object->id.index];
    int first = packed->cavities.count;
    for (int cavity = 0; cavity < cloth->cavity_count; cavity++) {
        TRY(array_push(&packed->cavities,
                       (PackedCavity){packed->objects.count - 1, cloth->pressure, true}));
    }
    while (packed->face_cavities.count < packed->faces.count) {
        TRY(array_push(&packed->face_cavities, NO_CAVITY));
    }
    const Numbering *numbering = &packed->cloths.items[object->id.index].numbering;
    for (int number = object->first_element; number < packed->faces.count; number++) {
        FaceHandle face = numbered_face(mesh, numbering, number - object->first_element);
        int input = mesh_vert(mesh, mesh_face(mesh, face)->verts[0])->address.face;
        const int *across = packed->faces.items[number].across;
        if (cloth->face_cavities.items[input] != NO_CAVITY) {
            int cavity = packed->face_cavities.items[number] =
                first + cloth->face_cavities.items[input];
            packed->cavities.items[cavity].is_closed &=
                across[0] != NO_SIDE && across[1] != NO_SIDE && across[2] != NO_SIDE;
        }
    }
    for (int cavity = first; cavity < int_min(packed->cavities.count, state->cavities.count);
         cavity++) {
        if (state->cavities.items[cavity].volume != 0 &&
            !packed->cavities.items[cavity].is_closed) {
            object->pressure = 0;
        }
    }
    return STATUS_OK;
}
