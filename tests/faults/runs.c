#include "tests/faults/runs.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/file.h"

PleatStatus run_scene(Pleat *pleat, const char *name, const char *options)
{
    Path scene;
    Error unused;
    (void)path_join(&scene, FAULT_SCENES, name, &unused);
    STEP(pleat_load(pleat, scene.text));
    STEP(pleat_start(pleat, options));
    const char *progress = NULL;
    for (;;) {
        STEP(pleat_query(pleat, "progress", &progress));
        if (strtol(progress + strcspn(progress, "0123456789"), NULL, 10) == FAULT_FRAMES) {
            return pleat_finish(pleat);
        }
        STEP(pleat_advance(pleat));
    }
}

/* FNV-1a. */
static uint64_t hash_bytes(uint64_t hash, const char *bytes, int count)
{
    for (int byte = 0; byte < count; byte++) {
        hash = (hash ^ (uint8_t)bytes[byte]) * 0x100000001B3U;
    }
    return hash;
}

uint64_t hash_of_files(const Path *path)
{
    Error unused;
    CharArray bytes = {0};
    FileNameArray names = {0};
    (void)file_read(path->text, LARGEST_FILE_BYTES, &bytes, &unused);
    (void)folder_list(path->text, NULL, &names, &unused);
    uint64_t hash = hash_bytes(1, bytes.items, bytes.count);
    for (int index = 0; index < names.count; index++) {
        const char *name = names.items[index].text;
        Path file;
        if (strncmp(name, "report.", strlen("report.")) != 0 &&
            path_join(&file, path->text, name, &unused) == STATUS_OK) {
            hash = hash_bytes(hash, name, (int)strlen(name)) ^ hash_of_files(&file);
        }
    }
    array_free(&bytes);
    array_free(&names);
    return hash;
}
