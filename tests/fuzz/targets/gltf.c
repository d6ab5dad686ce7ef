/* A glTF file, as text or binary, up to its first animation's poses. */
#include "mesh/io/gltf/gltf.h"

#include "mesh/character/skinning.h"
#include "tests/fuzz/harness.h"

static void check_file(GltfFile *file)
{
    Surface *surface = &file->mesh.surface;
    int count = surface->positions.count;
    INSIST(character_is_valid(&file->character) && file->character.bind_positions.count == count);
    for (int vertex = 0; vertex < file->position_of.count; vertex++) {
        int position = file->position_of.items[vertex];
        INSIST(position >= 0 && position < count);
        INSIST(vec3_is_finite(surface->positions.items[position]));
    }
    INSIST(isfinite(surface_area(surface)));
    Poser poser = {0};
    INSIST(poser_prepare(&poser, &file->character) == STATUS_OK);
    for (int step = 0; step < 4; step++) {
        character_pose(&file->character, &poser, &AFFINE_IDENTITY, 0.7 * step, step ? 1 : 0.5, NULL,
                       surface->positions.items);
    }
    poser_free(&poser);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    Error error = {0};
    CharArray copy = {0};
    GltfFile file = {0};
    INSIST(array_append(&copy, (const char *)bytes, count) == STATUS_OK);
    Status status = gltf_parse(&copy, fuzz_path("a.gltf").text, &(GltfAnimation){0}, &file, &error);
    if (was_taken(status, &error)) {
        check_file(&file);
    }
    gltf_file_free(&file);
    array_free(&copy);
    return 0;
}
