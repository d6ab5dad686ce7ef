/* A folder for one test's files, and checks of errors. */
#pragma once

#include "base/os/path.h"
#include "tests/support/check.h"

Path scratch_make(void);
/* With all that is in it. */
void scratch_remove(const Path *scratch);
Path scratch_path(const Path *scratch, const char *name);

#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)

void check_contains(const char *text, const char *part, const char *file, int line);
