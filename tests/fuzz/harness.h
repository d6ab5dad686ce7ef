/* What the fuzz targets share. */
#pragma once

#include <stdbool.h>

#include "base/array.h"
#include "base/os/path.h"

/* libFuzzer's names. A target gives 0. */
/* NOLINTBEGIN(readability-identifier-naming) */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t count, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t count, size_t room);
/* NOLINTEND(readability-identifier-naming) */

/* Aborts, which a fuzzer reports, unless `condition` holds. */
#define INSIST(condition) insist((condition), #condition, __FILE__, __LINE__)
void insist(bool holds, const char *text, const char *file, int line);

/* True if the reader took its input. Insists that a refusal blames the input, and says why. */
bool was_taken(Status status, const Error *error);
/* How many times that gave false. */
int refusal_count(void);

/* In a folder that lasts until the program ends. */
Path fuzz_path(const char *name);
Path fuzz_write(const char *name, const void *bytes, size_t count);
