#include "scene/animation/blend.h"

#include "scene/corner_sources.h"

/* Of input nodes that mending merged, the first face's speaks for all. */
Status find_blends(ClothOrigin *origin, const Surface *mended)
{
    TRY(array_resize_zeroed(&origin->blends, mended->positions.count));
    for (int face = mended->faces.count - 1; face >= 0; face--) {
        Triangle nodes = origin->input->surface.faces.items[origin->input_face.items[face]];
        for (int corner = 0; corner < 3; corner++) {
            int position = mended->faces.items[face].corners[corner];
            InputBlend *blend = &origin->blends.items[position];
            *blend = (InputBlend){.nodes = nodes};
            add_input_share(origin, mended, position, 1, nodes.corners, blend->weights);
        }
    }
    return STATUS_OK;
}

Status blend_weights(const ClothOrigin *origin, const double *values, DoubleArray *weights)
{
    TRY(array_resize_zeroed(weights, values ? origin->blends.count : 0));
    for (int position = 0; values && position < weights->count; position++) {
        const InputBlend *blend = &origin->blends.items[position];
        for (int corner = 0; corner < 3; corner++) {
            weights->items[position] +=
                blend->weights[corner] * values[blend->nodes.corners[corner]];
        }
    }
    return STATUS_OK;
}

/* Shifts are blended, not places, so an input that has not moved is just where mending left it. */
Status blend_positions(const ClothOrigin *origin, const Surface *mended, const Placing *placing,
                       const double *values, Vec3Array *positions)
{
    TRY(array_copy(positions, &mended->positions));
    for (int position = 0; position < positions->count; position++) {
        const InputBlend *blend = &origin->blends.items[position];
        for (int corner = 0; corner < 3; corner++) {
            if (blend->weights[corner] == 0) {
                continue;
            }
            int node = blend->nodes.corners[corner];
            const double *point = values + 3 * (size_t)node;
            Vec3 shift = vec3_sub(place_point(placing, vec3(point[0], point[1], point[2])),
                                  origin->placed.items[node]);
            positions->items[position] =
                vec3_add_scaled(positions->items[position], shift, blend->weights[corner]);
        }
    }
    return STATUS_OK;
}
