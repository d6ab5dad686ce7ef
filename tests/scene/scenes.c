#include "tests/scene/scenes.h"

#include "base/os/file.h"
#include "base/text/text.h"

static CharArray with_double_quotes(const char *text)
{
    CharArray changed = {0};
    assert_ok(text_append(&changed, text));
    for (int at = 0; at < changed.count; at++) {
        if (changed.items[at] == '\'') {
            changed.items[at] = '"';
        }
    }
    return changed;
}

Status parse_source(const char *text, SceneSource *source, Error *error)
{
    CharArray json = with_double_quotes(text);
    Status status = document_parse(&source->document, PLEAT_SOURCE_DIR "/examples/test.json",
                                   json.items, error);
    array_free(&json);
    return status;
}

Status try_scene(const char *text, Scene *scene, Error *error)
{
    SceneSource source = {0};
    Status status = parse_source(text, &source, error);
    if (status == STATUS_OK) {
        status = scene_build(&source, scene, error);
    }
    scene_source_free(&source);
    return status;
}

Scene make_scene(const char *text)
{
    Scene scene = {0};
    Error error;
    if (try_scene(text, &scene, &error) != STATUS_OK) {
        fail_msg("%s", error.message);
    }
    return scene;
}

Path write_scratch_file(const Path *scratch, const char *name, const char *text)
{
    Path path = scratch_path(scratch, name);
    CharArray changed = with_double_quotes(text);
    Error error;
    assert_ok(file_write(path.text, changed.items, changed.count, &error));
    array_free(&changed);
    return path;
}
