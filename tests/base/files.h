#pragma once

#include "base/os/file.h"
#include "tests/support/scratch.h"

void write_text(Path path, const char *text);
void assert_file_holds(Path path, const char *text);
