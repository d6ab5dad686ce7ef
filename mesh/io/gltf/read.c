/* Reads a glTF 2.0 file (Khronos Group 2021) into a surface and a character. */
#include "base/limits.h"
#include "base/os/file.h"
#include "base/os/path.h"
#include "mesh/character/skinning.h"
#include "mesh/io/gltf/reader.h"
#include "mesh/io/obj/materials.h"

bool gltf_is_path(const char *path)
{
    return path_has_extension(path, ".glb") || path_has_extension(path, ".gltf");
}

void gltf_file_free(GltfFile *file)
{
    obj_file_free(&file->mesh);
    character_free(&file->character);
    array_free(&file->position_of);
    json_decref(file->animations);
    file->animations = NULL;
}

static void reader_free(GltfReader *reader)
{
    document_free(&reader->document);
    for (int buffer = 0; buffer < reader->buffers.count; buffer++) {
        array_free(&reader->buffers.items[buffer]);
    }
    array_free(&reader->buffers, &reader->nodes, &reader->skin_joints, &reader->signatures,
               &reader->normals, &reader->numbers, &reader->more_numbers);
}

static void swap_last_two(int corners[3])
{
    int second = corners[1];
    corners[1] = corners[2];
    corners[2] = second;
}

/* So that what faced outward before a mirroring transform still does. */
static void turn_mirrored_over(const Character *character, const Poser *poser, Polygons *polygons)
{
    for (int first = 0; first < polygons->corners.count; first += 3) {
        int influence = character_first_influence(character, polygons->corners.items[first]);
        if (affine_mirrors(&poser->joints.items[character->influence_joints.items[influence]])) {
            swap_last_two(polygons->corners.items + first);
            swap_last_two(polygons->corner_uvs.items + first);
        }
    }
}

static Status make_rest_surface(const GltfReader *reader, Poser *poser)
{
    const Character *character = &reader->file->character;
    ObjFile *mesh = &reader->file->mesh;
    Vec3Array *positions = &mesh->surface.positions;
    TRY(poser_prepare(poser, character));
    TRY(array_resize(positions, character->bind_positions.count));
    character_pose(character, poser, &AFFINE_IDENTITY, 0, 0, NULL, positions->items);
    for (int vertex = 0; vertex < positions->count; vertex++) {
        if (!(vec3_length(positions->items[vertex]) <= COORDINATE_LIMIT)) {
            return FAIL(reader->error, STATUS_BAD_INPUT,
                        "%s: its nodes put a vertex over %g out; check their scales", reader->path,
                        COORDINATE_LIMIT);
        }
    }
    turn_mirrored_over(character, poser, &mesh->polygons);
    return polygons_triangulate(&mesh->polygons, &mesh->surface);
}

static Status read_parts(GltfReader *reader, const CharArray *bytes, const GltfAnimation *animation,
                         Poser *poser)
{
    TRY(gltf_open(reader, bytes));
    TRY(gltf_read_nodes(reader));
    TRY(gltf_read_materials(reader));
    TRY(gltf_read_meshes(reader));
    if (character_is_empty(&reader->file->character)) {
        return FAIL(reader->error, STATUS_BAD_INPUT,
                    "%s: holds no surface: no node of its scene has a mesh of triangles",
                    reader->path);
    }
    TRY(gltf_weld(reader));
    TRY(materials_find_colours(&reader->file->mesh.tags, &reader->file->mesh.colours));
    TRY(gltf_read_animation(reader, animation));
    return make_rest_surface(reader, poser);
}

Status gltf_parse(const CharArray *bytes, const char *path, const GltfAnimation *animation,
                  GltfFile *file, Error *error)
{
    GltfReader reader = {.path = path, .error = error, .file = file};
    SCOPED(poser_free) Poser poser = {0};
    Status status = read_parts(&reader, bytes, animation, &poser);
    reader_free(&reader);
    if (status != STATUS_OK) {
        gltf_file_free(file);
    }
    return status;
}

Status gltf_read(const char *path, const GltfAnimation *animation, GltfFile *file, Error *error)
{
    SCRATCH CharArray bytes = {0};
    TRY(file_read(path, MESH_FILE_BYTES_LIMIT, &bytes, error));
    return gltf_parse(&bytes, path, animation, file, error);
}
