#include "scene/animation/blend.h"

#include <string.h>

#include "mesh/tetrahedra/face_tree.h"
#include "scene/corner_sources.h"

/* Of input nodes that mending merged, the first face's moves them all. */
Status find_blends(ClothOrigin *origin, const Surface *mended)
{
    TRY(array_resize_zeroed(&origin->blends, mended->positions.count));
    /* This stays only for hooks. */
    for (int input = 0; input < origin->position_of.count; input++) {
        if (origin->position_of.items[input] != NO_POSITION) {
            origin->blends.items[origin->position_of.items[input]] =
                (InputBlend){.nodes = {{input, input, input}}, .weights = {1}};
        }
    }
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

static Status blend_nearest(SolidOrigin *origin, const Vec3Array *nodes)
{
    SCOPED(face_tree_free) FaceTree tree = {0};
    TRY(face_tree_build(&tree, &origin->placed));
    for (int node = 0; node < nodes->count; node++) {
        SurfacePoint point;
        if (face_tree_nearest(&tree, nodes->items[node], INFINITY, &point)) {
            InputBlend *blend = &origin->blends.items[node];
            blend->nodes = origin->placed.faces.items[point.face];
            memcpy(blend->weights, point.weights, sizeof blend->weights);
        }
    }
    return STATUS_OK;
}

Status find_solid_blends(SolidOrigin *origin, const SolidMesh *mesh)
{
    TRY(array_resize_zeroed(&origin->blends, mesh->positions.count));
    if (origin->node_of.count == 0) {
        return blend_nearest(origin, &mesh->positions);
    }
    for (int input = 0; input < origin->node_of.count; input++) {
        int node = origin->node_of.items[input];
        if (node >= 0) {
            origin->blends.items[node] = (InputBlend){.nodes = {{input}}, .weights = {1}};
        }
    }
    return STATUS_OK;
}

static Status blend_weights(const InputBlendArray *blends, const double *values,
                            DoubleArray *weights)
{
    TRY(array_resize_zeroed(weights, values ? blends->count : 0));
    for (int position = 0; values && position < weights->count; position++) {
        const InputBlend *blend = &blends->items[position];
        for (int corner = 0; corner < 3; corner++) {
            weights->items[position] +=
                blend->weights[corner] * values[blend->nodes.corners[corner]];
        }
    }
    return STATUS_OK;
}

Status blend_pin_weights(const InputBlendArray *blends, const double *values, DoubleArray *weights)
{
    TRY(array_resize(weights, values ? blends->count : 0));
    for (int position = 0; position < weights->count; position++) {
        const InputBlend *blend = &blends->items[position];
        weights->items[position] = pin_weight_between(values, blend->nodes.corners, blend->weights);
    }
    return STATUS_OK;
}

static void choose_among_merged(const ClothOrigin *origin, const double *values,
                                double (*choose)(double, double), DoubleArray *weights)
{
    for (int input = 0; values && input < origin->position_of.count; input++) {
        int position = origin->position_of.items[input];
        if (position != NO_POSITION) {
            weights->items[position] = choose(weights->items[position], values[input]);
        }
    }
}

Status blend_cloth_pin_weights(const ClothOrigin *origin, const double *values,
                               DoubleArray *weights)
{
    TRY(blend_pin_weights(&origin->blends, values, weights));
    choose_among_merged(origin, values, fmax, weights);
    return STATUS_OK;
}

Status blend_detail(const ClothOrigin *origin, const double *values, DoubleArray *weights)
{
    TRY(blend_weights(&origin->blends, values, weights));
    choose_among_merged(origin, values, fmax, weights);
    return STATUS_OK;
}

Status blend_contact_weights(const ClothOrigin *origin, const double *values, DoubleArray *weights)
{
    TRY(blend_weights(&origin->blends, values, weights));
    choose_among_merged(origin, values, fmin, weights);
    return STATUS_OK;
}

void blend_shifts(const InputBlendArray *blends, const Vec3Array *placed, const Placing *placing,
                  const double *values, Vec3 *positions)
{
    for (int position = 0; position < blends->count; position++) {
        const InputBlend *blend = &blends->items[position];
        for (int corner = 0; corner < 3; corner++) {
            if (blend->weights[corner] == 0) {
                continue;
            }
            int node = blend->nodes.corners[corner];
            const double *point = values + 3 * (size_t)node;
            Vec3 shift = vec3_sub(place_point(placing, vec3(point[0], point[1], point[2])),
                                  placed->items[node]);
            positions[position] =
                vec3_add_scaled(positions[position], shift, blend->weights[corner]);
        }
    }
}
