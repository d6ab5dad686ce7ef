#include "scene/export/obj_frames.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#include "scene/cache/layout.h"

static const char ADVICE[] = "move it, or choose another folder";

Status scene_write_obj(const Scene *scene, const State *state, const char *path, Error *error)
{
    SCOPED(shapes_free) ShapeArray shapes = {0};
    TRY(shapes_make(&shapes, shape_from_mesh, scene, state));
    return shapes_write_obj(&shapes, path, error);
}

typedef struct Signature {
    char line[sizeof "# pleat 0123456789abcdef\n"];
} Signature;

enum {
    SIGNATURE_BYTES = sizeof(Signature) - 1
};

static Signature signature_of(const Cache *cache, const char *text, int count)
{
    Signature signature;
    (void)snprintf(signature.line, sizeof signature.line, "# pleat %016" PRIx64 "\n",
                   (uint64_t)XXH3_64bits_withSeed(text, (size_t)count, cache->identity));
    return signature;
}

static bool is_signed(const Cache *cache, const CharArray *bytes)
{
    int count = bytes->count - SIGNATURE_BYTES;
    return count >= 0 && memcmp(bytes->items + count, signature_of(cache, bytes->items, count).line,
                                SIGNATURE_BYTES) == 0;
}

Status obj_frames_write_signed(const Cache *cache, const ShapeArray *shapes, const char *path,
                               Error *error)
{
    SCRATCH CharArray text = {0};
    TRY(shapes_print_obj(shapes, &text));
    Signature signature = signature_of(cache, text.items, text.count);
    TRY(array_append(&text, signature.line, SIGNATURE_BYTES));
    return file_write(path, text.items, (size_t)text.count, error);
}

static Status compare(const Scene *scene, const State *state, ShapeMaker *make,
                      const CharArray *bytes, bool *is_same)
{
    SCOPED(shapes_free) ShapeArray shapes = {0};
    SCRATCH CharArray text = {0};
    TRY(shapes_make(&shapes, make, scene, state));
    TRY(shapes_print_obj(&shapes, &text));
    *is_same = text.count == bytes->count && memcmp(text.items, bytes->items, text.count) == 0;
    return STATUS_OK;
}

static Status refuse(const Path *path, Error *error)
{
    return FAIL(error, STATUS_BAD_INPUT, "%s: is not as this run wrote it, and would be lost; %s",
                path->text, ADVICE);
}

Status obj_frames_check_export(const Cache *cache, const char *directory, Error *error)
{
    SCOPED(state_free) State state = {0};
    SCRATCH CharArray bytes = {0};
    for (int frame = 0; frame < cache->frame_count; frame++) {
        Path path;
        TRY(layout_frame(directory, FRAME_OBJ, frame, &path, error));
        bool is_own = file_id(path.text).node == 0;
        if (!is_own) {
            TRY(file_read(path.text, LARGEST_FILE_BYTES, &bytes, error));
            is_own = is_signed(cache, &bytes);
        }
        if (!is_own) {
            TRY(cache_read_frame(cache, frame, &state, NULL, NULL, error));
            TRY(compare(&cache->scene, &state, shape_from_mesh, &bytes, &is_own));
        }
        TRY(is_own ? STATUS_OK : compare(&cache->scene, &state, shape_from_input, &bytes, &is_own));
        TRY(is_own ? STATUS_OK : refuse(&path, error));
    }
    return STATUS_OK;
}

static Status refuse_input(const Scene *scene, const Path *path, Error *error)
{
    FileId id = file_id(path->text);
    for (int index = 0; index < scene->inputs.count; index++) {
        const SceneInput *input = &scene->inputs.items[index];
        for (int file = 0; file < input->files.count; file++) {
            if (file_ids_equal(id, input->files.items[file])) {
                return FAIL(error, STATUS_BAD_INPUT, "%s: is an input of %s, and would be lost; %s",
                            path->text, input->object, ADVICE);
            }
        }
    }
    return STATUS_OK;
}

/* A frame whose state is lost cannot be compared. Then its first line must do. */
static Status check_earlier(const Cache *cache, int frame, const Path *path, Error *error)
{
    SCOPED(state_free) State state = {0};
    SCRATCH CharArray bytes = {0};
    TRY(file_read(path->text, LARGEST_FILE_BYTES, &bytes, error));
    bool is_own = strncmp(bytes.items, "o cloth_0\n", 10) == 0 ||
                  strncmp(bytes.items, "o solid_0\n", 10) == 0;
    Error unused;
    Status status = frame < cache->frame_count
                        ? cache_read_frame(cache, frame, &state, NULL, NULL, &unused)
                        : STATUS_BAD_INPUT;
    if (status == STATUS_NO_MEMORY) {
        return status;
    }
    TRY(status == STATUS_OK ? compare(&cache->scene, &state, shape_from_mesh, &bytes, &is_own)
                            : STATUS_OK);
    return is_own ? STATUS_OK : refuse(path, error);
}

Status obj_frames_check_run(const Scene *scene, const char *directory, bool removes_all,
                            Error *error)
{
    SCRATCH IntArray frames = {0};
    SCOPED(cache_close) Cache cache = {0};
    TRY(layout_list(directory, FRAME_OBJ, &frames, error));
    Error unused;
    if (removes_all && frames.count > 0 &&
        cache_open(directory, &cache, &unused) == STATUS_NO_MEMORY) {
        return STATUS_NO_MEMORY;
    }
    for (int index = 0; index < frames.count; index++) {
        Path path;
        Path state;
        TRY(layout_frame(directory, FRAME_OBJ, frames.items[index], &path, error));
        TRY(layout_frame(directory, FRAME_STATE, frames.items[index], &state, error));
        TRY(refuse_input(scene, &path, error));
        if (removes_all || !file_exists(state.text)) {
            TRY(check_earlier(&cache, frames.items[index], &path, error));
        }
    }
    return STATUS_OK;
}
