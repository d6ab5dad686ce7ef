/* A host for tests. In all JSON text here, ' stands for ". */
#pragma once

#include <jansson.h>
#include <pleat.h>

#include "base/array.h"
#include "tests/support/scratch.h"

#define CLOTH "cloths.0"
#define COLLIDER "colliders.0"

/* These fail the test with the library's message, or if that lacks `message`. */
void check(Pleat *pleat, PleatStatus status);
void check_refused(Pleat *pleat, PleatStatus status, const char *message);

/* Formats JSON text. */
Error json_format(const char *format, ...) PRINTF_LIKE(1);
json_t *query(Pleat *pleat, const char *topic);

/* A 1 m square of `cells` by `cells` quads from the origin, at z = 0, in rows along x. */
typedef struct Sheet {
    int cells;
    Vec3Array positions;
    IntArray corners;
} Sheet;

Sheet sheet_make(int cells);
void sheet_free(Sheet *sheet);
void give_sheet(Pleat *pleat, const char *object, const Sheet *sheet);
/* The sheet's positions, each moved by `shift`. */
PleatStatus give_shifted(Pleat *pleat, const char *object, const Sheet *sheet, Vec3 shift);

typedef double Paint(Vec3 position);
PleatStatus give_weights(Pleat *pleat, PleatDoubles array, const Sheet *sheet, Paint *paint);

/* With these settings, and the sheet as its first cloth. */
Pleat *host_sheet(const char *settings, const Sheet *sheet);
/* On one thread. `directory` may be NULL; `flag`, such as "resume", too. */
PleatStatus start_in(Pleat *pleat, const Path *directory, const char *flag);
void advance_by(Pleat *pleat, int frames);

/* Views of the library's arrays for the first cloth. */
Vec3Array get_points(Pleat *pleat, PleatDoubles array);
IntArray get_indices(Pleat *pleat, PleatInts array);
void assert_same_cloth(Pleat *a, Pleat *b);
