#include "tests/fuzz/harness.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/os/file.h"
#include "tests/support/scratch.h"

static Path folder;
static int refusals;

void insist(bool holds, const char *text, const char *file, int line)
{
    if (!holds) {
        (void)fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, text);
        abort();
    }
}

bool was_taken(Status status, const Error *error)
{
    if (status != STATUS_OK) {
        INSIST(status == STATUS_BAD_INPUT || status == STATUS_IO);
        INSIST(error->message[0] != '\0');
        refusals++;
    }
    return status == STATUS_OK;
}

int refusal_count(void)
{
    return refusals;
}

static void remove_folder(void)
{
    scratch_remove(&folder);
}

Path fuzz_path(const char *name)
{
    if (!folder.text[0]) {
        folder = scratch_make();
        INSIST(atexit(remove_folder) == 0);
    }
    return scratch_path(&folder, name);
}

Path fuzz_write(const char *name, const void *bytes, size_t count)
{
    Path path = fuzz_path(name);
    Error error;
    INSIST(file_remove(path.text, &error) == STATUS_OK);
    INSIST(file_append(path.text, bytes, count, &error) == STATUS_OK);
    return path;
}
