/* A snapshot, and what `inspect` and `view` do with one. A wrong checksum is only a warning, so it
 * stops no mutant. */
#include "debugtool/inspect.h"
#include "debugtool/view.h"
#include "tests/fuzz/harness.h"

enum {
    VIEWED_SHARE = 8, /* one input in so many, since a page is slow to make */
    PAGE_BYTES = 1000000,
};

static void inspect(const Snapshot *snapshot, int index)
{
    json_t *result = json_object();
    INSIST(inspect_summary(snapshot, result) == STATUS_OK);
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        Error error = {0};
        was_taken(inspect_element(snapshot, kind, index, result, &error), &error);
    }
    json_decref(result);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    Path path = fuzz_write("a" SNAPSHOT_EXTENSION, bytes, count);
    Error error = {0};
    Snapshot snapshot;
    if (!was_taken(snapshot_open(path.text, &snapshot, &error), &error)) {
        return 0;
    }
    inspect(&snapshot, 0);
    INSIST(snapshot_seek(&snapshot, snapshot.steps, &error) == STATUS_OK);
    inspect(&snapshot, 1);
    snapshot_close(&snapshot);
    if (count % VIEWED_SHARE == 0) {
        Path page = fuzz_path("a.html");
        ViewJob job = {.input = path.text, .output = page.text, .byte_limit = PAGE_BYTES};
        ViewResult result;
        was_taken(view_write(&job, &result, &error), &error);
    }
    return 0;
}
