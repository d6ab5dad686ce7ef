/* A scene file; then, each after a form feed, changes of the form PATH=JSON. The
 * meshes of the stored scenes lie beside it. */
#include "scene/scene.h"

#include <string.h>

#include "base/os/file.h"
#include "base/os/folder.h"
#include "base/text/text.h"
#include "tests/fuzz/harness.h"

static void copy_files(const char *folder)
{
    Error error;
    FileNameArray names = {0};
    CharArray bytes = {0};
    INSIST(folder_list(folder, NULL, &names, &error) == STATUS_OK);
    for (int name = 0; name < names.count; name++) {
        Path path;
        INSIST(path_join(&path, folder, names.items[name].text, &error) == STATUS_OK);
        if (folder_exists(path.text)) {
            copy_files(path.text);
        } else {
            INSIST(file_read(path.text, LARGEST_FILE_BYTES, &bytes, &error) == STATUS_OK);
            fuzz_write(names.items[name].text, bytes.items, bytes.count);
        }
    }
    array_free(&names);
    array_free(&bytes);
}

static bool apply_changes(SceneSource *source, char *changes)
{
    for (char *path = strtok(changes, "\f"); path; path = strtok(NULL, "\f")) {
        Error error = {0};
        char *value = path + strcspn(path, "=");
        if (*value) {
            *value++ = '\0';
        }
        if (!was_taken(scene_source_set(source, path, value, &error), &error)) {
            return false;
        }
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    static bool has_meshes;
    if (!has_meshes) {
        copy_files(PLEAT_SOURCE_DIR "/tests/scene/fixtures");
        copy_files(PLEAT_SOURCE_DIR "/tests/fuzz/seeds");
        has_meshes = true;
    }
    CharArray text = {0};
    INSIST(text_append_bytes(&text, (const char *)bytes, count) == STATUS_OK);
    char *changes = memchr(text.items, '\f', count);
    size_t file_bytes = changes ? (size_t)(changes - text.items) : count;
    Path path = fuzz_write("fuzzed scene.json", bytes, file_bytes);
    Error error = {0};
    SceneSource source = {0};
    Scene scene = {0};
    if (was_taken(scene_source_read(path.text, &source, &error), &error) &&
        apply_changes(&source, text.items + file_bytes)) {
        was_taken(scene_build(&source, &scene, &error), &error);
    }
    scene_free(&scene);
    scene_source_free(&source);
    array_free(&text);
    return 0;
}
