/* A sewing pattern, up to the mesh that is cut from it. */
#include "mesh/io/pattern/pattern.h"

#include "base/text_file.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    Error error = {0};
    CharArray text = {0};
    ObjFile file = {0};
    INSIST(array_append(&text, (const char *)bytes, count) == STATUS_OK);
    if (was_taken(text_decode(&text, "a.json", &error), &error) &&
        was_taken(pattern_parse(text.items, "a.json", &file, &error), &error)) {
        int nodes = file.surface.positions.count;
        for (int node = 0; node < nodes; node++) {
            INSIST(vec3_is_finite(file.surface.positions.items[node]));
        }
        for (int thread = 0; thread < file.surface.threads.count; thread++) {
            const int *ends = file.surface.threads.items[thread].ends;
            INSIST(int_min(ends[0], ends[1]) >= 0 && int_max(ends[0], ends[1]) < nodes);
        }
    }
    obj_file_free(&file);
    array_free(&text);
    return 0;
}
