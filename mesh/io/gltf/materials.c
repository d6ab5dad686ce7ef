/* Materials' base colours. They are only for show, so one that is broken is no error. */
#include "mesh/io/gltf/reader.h"

static int colour_of(const GltfReader *reader, const Field *primitive)
{
    const json_t *materials = json_object_get(reader->root.value, "materials");
    const json_t *choice = json_object_get(primitive->value, "material");
    double index = json_is_number(choice) ? json_number_value(choice) : -1;
    if (index < 0 || index >= (double)json_array_size(materials)) {
        return NO_COLOUR;
    }
    const json_t *model =
        json_object_get(json_array_get(materials, (size_t)index), "pbrMetallicRoughness");
    const json_t *factor = json_object_get(model, "baseColorFactor");
    /* With a texture, the factor is only a tint. */
    if (json_array_size(factor) < 3 || json_object_get(model, "baseColorTexture")) {
        return NO_COLOUR;
    }
    double rgb[3];
    for (int k = 0; k < 3; k++) {
        rgb[k] = json_number_value(json_array_get(factor, k));
    }
    return colour_from_linear(rgb);
}

Status gltf_read_colour(GltfReader *reader, const Field *primitive, int first_polygon)
{
    ObjFile *mesh = &reader->file->mesh;
    int colour = colour_of(reader, primitive);
    if (colour == NO_COLOUR && mesh->colours.count == 0) {
        return STATUS_OK;
    }
    TRY(array_grow_zeroed(&mesh->colours, mesh->polygons.sizes.count));
    for (int polygon = first_polygon; polygon < mesh->colours.count; polygon++) {
        mesh->colours.items[polygon] = colour;
    }
    return STATUS_OK;
}
