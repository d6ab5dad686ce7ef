/* Finds and reads an item's mesh: a file, a sequence of files, or one given in their place. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/file.h"
#include "base/os/folder.h"
#include "base/os/path.h"
#include "mesh/io/gltf/gltf.h"
#include "mesh/io/gmsh/gmsh.h"
#include "mesh/io/pattern/pattern.h"
#include "scene/read/channels.h"

static void name_object(const Field *item, char object[OBJECT_NAME_BYTES])
{
    (void)snprintf(object, OBJECT_NAME_BYTES, "%s.%d", item->parent->key, item->index);
}

static const SceneInput *find_given(const SceneReader *reader, const Field *item)
{
    char object[OBJECT_NAME_BYTES];
    name_object(item, object);
    return scene_inputs_find(&reader->source->given, object);
}

bool item_has_given_input(const SceneReader *reader, const Field *item)
{
    const SceneInput *given = find_given(reader, item);
    return given &&
           (given->file.surface.positions.count > 0 || given->file.polygons.corners.count > 0);
}

static Status find_file(const Field *field, const char *name, Path *path)
{
    for (const char *letter = name; *letter; letter++) {
        if ((unsigned char)*letter < ' ') {
            return FAIL(field->error, STATUS_BAD_INPUT,
                        "has a lone \\, which JSON reads as an escape; write / or \\\\ for it");
        }
    }
    /* Unless a file has just that name, it is read as on Windows: a backslash is a slash, and
     * letter case is no difference. */
    const char *scene_file = field->document->name.count ? field->document->name.items : "";
    TRY(path_beside(path, scene_file, "", field->error));
    TRY(path_join(path, path->text, name, field->error));
    if (file_exists(path->text)) {
        return STATUS_OK;
    }
    TRY(path_beside(path, scene_file, name, field->error));
    return folder_match_case(path);
}

/* Puts the frame's number in place of the pattern's one %d or %04d, and % in place of %%. */
static Status name_frame(const char *pattern, int frame, Path *name, Error *error)
{
    int numbers = 0;
    name->text[0] = '\0';
    for (const char *at = pattern; *at; at++) {
        size_t digits = *at == '%' ? strspn(at + 1, "0123456789") : 0;
        if (*at == '%' && digits <= 2 && at[digits + 1] == 'd') {
            int width = (int)strtol(at + 1, NULL, 10);
            TRY(path_format(name, error, at[1] == '0' ? "%s%0*d" : "%s%*d", name->text,
                            digits ? width : 0, frame));
            at += digits + 1;
            numbers++;
        } else {
            TRY(path_format(name, error, "%s%c", name->text, *at));
            at += at[0] == '%' && at[1] == '%';
        }
    }
    if (numbers != 1) {
        return FAIL(error, STATUS_BAD_INPUT,
                    "needs one %%d or %%04d for the frame's number, as in \"body_%%04d.obj\"");
    }
    return STATUS_OK;
}

static Status find_frame(const Field *field, int frame, Path *path)
{
    Path name;
    TRY(name_frame(json_string_value(field->value), frame, &name, field->error));
    return find_file(field, name.text, path);
}

static bool same_ints(const IntArray *a, const IntArray *b)
{
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof(int)) == 0);
}

/* Writes its positions to `frame`. */
static Status read_shape(const char *path, const ObjFile *first, Vec3 *frame, Error *error)
{
    SCOPED(obj_file_free) ObjFile file = {0};
    TRY(obj_read_shape(path, &file, error));
    const Vec3Array *positions = &file.surface.positions;
    if (positions->count != first->surface.positions.count) {
        return FAIL(error, STATUS_BAD_INPUT, "%s: has %d vertices, but frame 0 has %d", path,
                    positions->count, first->surface.positions.count);
    }
    if (!same_ints(&file.polygons.sizes, &first->polygons.sizes) ||
        !same_ints(&file.polygons.corners, &first->polygons.corners)) {
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: has other faces than frame 0; a sequence keeps one topology", path);
    }
    for (int point = 0; point < positions->count; point++) {
        frame[point] = positions->items[point];
    }
    return STATUS_OK;
}

typedef struct SequenceReading {
    const Field *field;
    int first_frame;
    SceneInput *input;
    atomic_bool has_failed;
} SequenceReading;

static Status read_later_frame(const SequenceReading *reading, int frame, Error *error)
{
    SceneInput *input = reading->input;
    Field field = *reading->field;
    field.error = error;
    Path path;
    TRY(find_frame(&field, reading->first_frame + frame, &path));
    size_t first = (size_t)frame * (size_t)input->file.surface.positions.count;
    return read_shape(path.text, &input->file, input->sequence.items + first, error);
}

static void read_later_frames(void *context, int first, int end)
{
    SequenceReading *reading = context;
    Error unused;
    for (int frame = first + 1; frame <= end && !reading->has_failed; frame++) {
        if (read_later_frame(reading, frame, &unused) != STATUS_OK) {
            reading->has_failed = true;
        }
    }
}

/* Takes one frame past the last too, if it is there: the step looks ahead, and a longer run must
 * begin as a shorter one did. A missing file is found before any time goes into reading. */
static Status read_sequence(const Field *field, const SceneReader *reader, SceneInput *input,
                            Path *path)
{
    int first = reader->scene->first_frame;
    int frames = reader->scene->frames;
    int count = 0;
    for (; count <= frames + 1; count++) {
        TRY(find_frame(field, first + count, path));
        if (!file_exists(path->text)) {
            break;
        }
        TRY(array_push(&input->files, file_id(path->text)));
    }
    if (count <= frames) {
        return FAIL(field->error, STATUS_BAD_INPUT,
                    "%s: is missing; a run of %d frames needs a file for each from %d to %d%s",
                    path->text, frames, first, first + frames,
                    count == 0 ? ", or another \"first_frame\"" : "");
    }
    TRY(find_frame(field, first, path));
    TRY(obj_read(path->text, &input->file, field->error));
    TRY(array_copy(&input->sequence, &input->file.surface.positions));
    TRY(array_resize(&input->sequence, (int64_t)count * input->sequence.count));
    SequenceReading reading = {field, first, input, false};
    pool_run(reader->source->pool, count - 1, 1, read_later_frames, &reading);
    /* In order, so that the message names the first bad file at any thread count. */
    for (int frame = 1; reading.has_failed && frame < count; frame++) {
        TRY(read_later_frame(&reading, frame, field->error));
    }
    return STATUS_OK;
}

static void scale_uvs(Vec2Array *uvs, double factor)
{
    for (int uv = 0; uv < uvs->count; uv++) {
        uvs->items[uv] = vec2_scale(uvs->items[uv], factor);
    }
}

/* A pattern's UVs are its size at rest, so they grow with its `transform`. */
static Status read_pattern(const Field *item, const Field *field, const char *path, ObjFile *file)
{
    if (field_has(item, "mesh")) {
        return FIELD_FAIL(field, "does not go with \"mesh\"; give one of the two");
    }
    Placing placing;
    TRY(read_placing(item, &placing));
    TRY(field_blame(field, pattern_read(path, file, item->error)));
    double factor = cbrt(fabs(placing.scale.x * placing.scale.y * placing.scale.z));
    scale_uvs(&file->polygons.uvs, factor);
    return polygons_triangulate(&file->polygons, &file->surface);
}

static bool is_solid(const Field *item)
{
    return strcmp(item->parent->key, "solids") == 0;
}

static Status read_tetrahedra(const Field *item, const char *path, SceneInput *input)
{
    if (!is_solid(item)) {
        return FAIL(item->error, STATUS_BAD_INPUT,
                    "must be an OBJ or glTF file; tetrahedra go in the scene's \"solids\"");
    }
    SolidMesh mesh = {0};
    TRY(gmsh_read(path, &mesh, item->error));
    input->file.surface.positions = mesh.positions;
    Status status = array_resize(&input->tetrahedra, mesh.tetrahedra.count);
    for (int index = 0; index < input->tetrahedra.count; index++) {
        memcpy(input->tetrahedra.items[index].nodes, mesh.tetrahedra.items[index].nodes,
               sizeof(InputTetrahedron));
    }
    array_free(&mesh.tetrahedra);
    return status;
}

static Status read_mesh_file(const Field *item, const Field *field, const char *path,
                             SceneInput *input)
{
    if (gltf_is_path(path)) {
        return read_gltf_input(item, path, input);
    }
    return field_blame(field, gmsh_is_path(path) ? read_tetrahedra(item, path, input)
                                                 : obj_read(path, &input->file, item->error));
}

static Status read_files(const Field *item, const SceneReader *reader, SceneInput *input,
                         Error *name)
{
    bool is_sequence = field_has(item, "sequence");
    bool is_pattern = field_has(item, "pattern");
    const char *key = is_pattern ? "pattern" : "mesh";
    Field field = field_member(item, is_sequence ? "sequence" : key);
    const char *text = "";
    if (is_sequence && field_has(item, key)) {
        return FIELD_FAIL(&field, "does not go with \"%s\"; its frame 0 is the mesh", key);
    }
    TRY(field_require(item, field.key));
    TRY(field_text(item, field.key, &text));
    if (!is_sequence && !is_pattern && path_has_extension(text, ".json")) {
        return FIELD_FAIL(
            &field, "must be an OBJ or glTF file; a sewing pattern goes in a cloth's \"pattern\"");
    }
    Path path;
    if (is_sequence) {
        TRY(field_blame(&field, read_sequence(&field, reader, input, &path)));
    } else {
        TRY(field_blame(&field, find_file(&field, text, &path)));
        TRY(array_push(&input->files, file_id(path.text)));
        TRY(is_pattern ? read_pattern(item, &field, path.text, &input->file)
                       : read_mesh_file(item, &field, path.text, input));
    }
    error_write(name, "%s", path.text);
    return STATUS_OK;
}

static Status accept_given(const Field *item, int frames, const SceneInput *given,
                           SceneInput *input)
{
    TRY(field_blame(item, scene_input_accept(input, given, item->error)));
    int stored = input->sequence.count / int_max(input->file.surface.positions.count, 1);
    if (stored > 0 && stored <= frames) {
        return FIELD_FAIL(item,
                          "its sequence is stored to frame %d only; resume from the scene's "
                          "file to go further",
                          stored - 1);
    }
    return STATUS_OK;
}

/* A run that is resumed keeps its pattern's triangles, which another version may lay otherwise. */
static Status prefer_earlier_cut(const SceneSource *source, const Field *item, SceneInput *input)
{
    const SceneInput *earlier =
        source->earlier ? scene_inputs_find(source->earlier, input->object) : NULL;
    bool matches =
        earlier && field_has(item, "pattern") && pattern_cuts_match(&input->file, &earlier->file);
    return matches ? field_blame(item, scene_input_accept(input, earlier, item->error)) : STATUS_OK;
}

/* A collider is not exported. A run that was stored without tags goes on without: its mesh has not
 * kept their borders. */
static void drop_needless_tags(const SceneSource *source, const Field *item, SceneInput *input)
{
    const SceneInput *earlier =
        source->earlier ? scene_inputs_find(source->earlier, input->object) : NULL;
    if (strcmp(item->parent->key, "colliders") == 0 ||
        (earlier && earlier->file.tags.polygons.count == 0)) {
        tags_free(&input->file.tags);
    }
}

/* The first file's pose becomes the input, whose own then ends the lead-in. */
static Status read_preroll_poses(const Field *item, SceneInput *input)
{
    Field list = field_member(item, "preroll_poses");
    int count = 0;
    TRY(field_list(&list, &count));
    Vec3Array *poses = &input->marks.lead_in;
    poses->count = count > 0 ? 0 : poses->count;
    for (int index = 0; index < count; index++) {
        Field field = field_item(&list, index);
        if (!json_is_string(field.value)) {
            return FIELD_FAIL(&field, "must be the name of an OBJ file");
        }
        Path path;
        TRY(field_blame(&field, find_file(&field, json_string_value(field.value), &path)));
        TRY(array_push(&input->files, file_id(path.text)));
        int first = poses->count;
        TRY(array_resize(poses, (int64_t)first + input->file.surface.positions.count));
        TRY(field_blame(&field,
                        read_shape(path.text, &input->file, poses->items + first, item->error)));
    }
    (void)json_object_del(item->value, "preroll_poses");
    if (count == 0) {
        return STATUS_OK;
    }
    Vec3Array *positions = &input->file.surface.positions;
    TRY(array_append(poses, positions->items, positions->count));
    memcpy(positions->items, poses->items, positions->count * sizeof(Vec3));
    poses->count -= positions->count;
    memmove(poses->items, poses->items + positions->count, poses->count * sizeof(Vec3));
    return polygons_triangulate(&input->file.polygons, &input->file.surface);
}

static Status read_rest_mesh(const Field *item, SceneInput *input)
{
    Field field = field_member(item, "rest_mesh");
    const char *name = NULL;
    TRY(field_text(item, "rest_mesh", &name));
    if (!name) {
        return STATUS_OK;
    }
    Path path;
    SCOPED(obj_file_free) ObjFile file = {0};
    TRY(field_blame(&field, find_file(&field, name, &path)));
    TRY(array_push(&input->files, file_id(path.text)));
    TRY(field_blame(&field, obj_read_shape(path.text, &file, item->error)));
    if (file.surface.positions.count == 0) {
        return FIELD_FAIL(&field, "%s: has no vertices", path.text);
    }
    (void)json_object_del(item->value, "rest_mesh");
    return array_copy(&input->marks.rest_positions, &file.surface.positions);
}

Status read_input(const SceneReader *reader, const Field *item, const SceneInput **input,
                  Error *name)
{
    char object[OBJECT_NAME_BYTES];
    name_object(item, object);
    SceneInput *added = NULL;
    TRY(scene_inputs_add(&reader->scene->inputs, object, &added));
    const SceneInput *given = find_given(reader, item);
    TRY(given ? input_marks_copy(&added->marks, &given->marks) : STATUS_OK);
    bool has_file =
        field_has(item, "mesh") || field_has(item, "pattern") || field_has(item, "sequence");
    if (given && (!has_file || item_has_given_input(reader, item))) {
        error_write(name, "%s", object);
        TRY(accept_given(item, reader->scene->frames, given, added));
    } else {
        TRY(read_files(item, reader, added, name));
        TRY(prefer_earlier_cut(reader->source, item, added));
    }
    bool is_rod = strcmp(item->parent->key, "rods") == 0;
    if (is_rod && added->file.surface.threads.count == 0) {
        return FIELD_FAIL(item, "%s: holds no rod: it has no edges, which are `l` lines in an OBJ",
                          name->message);
    }
    if (!is_rod && added->file.surface.faces.count == 0 &&
        !(is_solid(item) && added->tetrahedra.count > 0)) {
        return FIELD_FAIL(item, "%s: holds no surface: it has no faces", name->message);
    }
    (void)json_object_del(item->value, "mesh");
    (void)json_object_del(item->value, "pattern");
    (void)json_object_del(item->value, "sequence");
    *input = added;
    TRY(read_appearance(item, added));
    drop_needless_tags(reader->source, item, added);
    TRY(read_preroll_poses(item, added));
    TRY(read_rest_mesh(item, added));
    return read_marks(item, added);
}
