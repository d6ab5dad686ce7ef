#include "modifier/outputs.h"

#include <limits.h>
#include <string.h>

typedef enum Part {
    PART_NONE = 0,
    PART_SHAPE = 1,
    PART_SOURCES = 2,
    PART_INPUT_SHAPE = 4,
    PART_THREADS = 8,
} Part;

enum {
    OUTLINE_PARTS = PART_SHAPE | PART_SOURCES
};

static Part part_of_doubles(PleatDoubles array)
{
    switch (array) {
    case PLEAT_POSITIONS:
    case PLEAT_UVS:
    case PLEAT_VELOCITIES:
        return PART_SHAPE;
    case PLEAT_SOURCE_WEIGHTS:
        return PART_SOURCES;
    case PLEAT_INPUT_POSITIONS:
    case PLEAT_INPUT_VELOCITIES:
        return PART_INPUT_SHAPE;
    default:
        return PART_NONE;
    }
}

static Part part_of_ints(PleatInts array)
{
    switch (array) {
    case PLEAT_CORNER_NODES:
    case PLEAT_CORNER_UVS:
        return PART_SHAPE;
    case PLEAT_SOURCE_CORNERS:
        return PART_SOURCES;
    case PLEAT_THREAD_NODES:
        return PART_THREADS;
    default:
        return PART_NONE;
    }
}

static bool outline_has(const char *object, Part part)
{
    return strncmp(object, "cloths.", strlen("cloths.")) == 0 && (part & OUTLINE_PARTS);
}

bool outline_has_doubles(const char *object, PleatDoubles array)
{
    return outline_has(object, part_of_doubles(array));
}

bool outline_has_ints(const char *object, PleatInts array)
{
    return outline_has(object, part_of_ints(array));
}

void frame_arrays_free(FrameArrays *arrays)
{
    for (int index = 0; index < arrays->count; index++) {
        ClothArrays *cloth = &arrays->items[index];
        shape_free(&cloth->shape);
        shape_free(&cloth->input_shape);
        surface_free(&cloth->threaded);
        corner_sources_free(&cloth->sources);
    }
    array_free(arrays);
}

void frame_arrays_forget(FrameArrays *arrays)
{
    for (int cloth = 0; cloth < arrays->count; cloth++) {
        arrays->items[cloth].made = 0;
    }
}

static Status make_part(const Scene *scene, const State *state, int cloth, Part part,
                        ClothArrays *arrays)
{
    const Reference *reference = scene->model.cloths.items[cloth].reference;
    const Mesh *mesh = &state->meshes.items[cloth];
    switch (part) {
    case PART_SHAPE:
        return shape_from_mesh(&arrays->shape, scene, state, cloth);
    case PART_SOURCES:
        return find_corner_sources(&scene->origins.items[cloth], reference, mesh, &arrays->sources);
    case PART_INPUT_SHAPE:
        return shape_from_input(&arrays->input_shape, scene, state, cloth);
    case PART_THREADS:
        return reference_export_mesh(reference, mesh, &arrays->threaded);
    default:
        return STATUS_OK;
    }
}

static Status find_cloth(FrameArrays *arrays, const Scene *scene, const State *state,
                         const char *object, Part part, ClothArrays **found, Error *error)
{
    const SceneInput *input = scene_inputs_find(&scene->inputs, object);
    int cloth = input ? (int)(input - scene->inputs.items) : INT_MAX;
    if (cloth >= state->meshes.count) {
        return FAIL(error, STATUS_BAD_INPUT, "%s: is not one of the scene's %d cloths", object,
                    state->meshes.count);
    }
    if (arrays->count == 0) {
        TRY(array_resize_zeroed(arrays, state->meshes.count));
    }
    *found = &arrays->items[cloth];
    if (!((*found)->made & part)) {
        TRY(make_part(scene, state, cloth, part, *found));
        (*found)->made |= part;
    }
    return STATUS_OK;
}

static Status fail_unknown_array(const char *object, int array, Error *error)
{
    return FAIL(error, STATUS_BAD_INPUT, "%s: array %d does not go out", object, array);
}

/* For an ARRAY whose items hold only numbers of the values' type. */
#define GIVE(array, values, number_count)                                                          \
    (*(values) = (const void *)(array).items,                                                      \
     *(number_count) = (array).count * sizeof *(array).items / sizeof **(values), STATUS_OK)

Status frame_get_doubles(FrameArrays *arrays, const Scene *scene, const State *state,
                         const char *object, PleatDoubles array, const double **values,
                         size_t *count, Error *error)
{
    ClothArrays *cloth = NULL;
    TRY(find_cloth(arrays, scene, state, object, part_of_doubles(array), &cloth, error));
    switch (array) {
    case PLEAT_POSITIONS:
        return GIVE(cloth->shape.surface.positions, values, count);
    case PLEAT_UVS:
        return GIVE(cloth->shape.surface.uvs, values, count);
    case PLEAT_VELOCITIES:
        return GIVE(cloth->shape.velocities, values, count);
    case PLEAT_SOURCE_WEIGHTS:
        return GIVE(cloth->sources.weights, values, count);
    case PLEAT_INPUT_POSITIONS:
        return GIVE(cloth->input_shape.surface.positions, values, count);
    case PLEAT_INPUT_VELOCITIES:
        return GIVE(cloth->input_shape.velocities, values, count);
    default:
        return fail_unknown_array(object, (int)array, error);
    }
}

Status frame_get_ints(FrameArrays *arrays, const Scene *scene, const State *state,
                      const char *object, PleatInts array, const int32_t **values, size_t *count,
                      Error *error)
{
    ClothArrays *cloth = NULL;
    TRY(find_cloth(arrays, scene, state, object, part_of_ints(array), &cloth, error));
    switch (array) {
    case PLEAT_CORNER_NODES:
        return GIVE(cloth->shape.surface.faces, values, count);
    case PLEAT_CORNER_UVS:
        return GIVE(cloth->shape.surface.face_uvs, values, count);
    case PLEAT_THREAD_NODES:
        return GIVE(cloth->threaded.threads, values, count);
    case PLEAT_SOURCE_CORNERS:
        return GIVE(cloth->sources.corners, values, count);
    default:
        return fail_unknown_array(object, (int)array, error);
    }
}
