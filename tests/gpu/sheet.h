/* The linear system of one step of a wavy sheet, in double precision and by node. It needs no
 * cmocka, so bench/ measures on it too. */
#pragma once

#include "base/math/mat3.h"
#include "gpu/system.h"

typedef struct SheetShape {
    int side;       /* nodes along an edge of its square metre */
    double stretch; /* N/m */
    bool is_pinned; /* at two corners */
    uint64_t seed;  /* jitters the nodes and picks the diagonals */
} SheetShape;

/* Its block is scale left right^T. Both have whole numbers of 16 bits. */
typedef struct Dyad {
    Vec3 left, right;
    float scale;
} Dyad;

typedef struct Sheet {
    Vec3Array positions;
    ByteArray fixed;
    ARRAY(Sym3) masses;
    Vec3Array right;
    ARRAY(NodeLink) links;
    CouplingArray couplings;
    ARRAY(Mat3) blocks;
    CouplingArray wings;
    ARRAY(Dyad) dyads; /* of those */
    ARRAY(Term) terms;
    NodeRangeArray rigid; /* nodes beside the sheets, without links */
} Sheet;

/* Adds a sheet, apart from any that are there. Its blocks are those of constant-strain triangles,
 * which are not symmetric, and of hinges, whose far corners have a dyad. */
Status sheet_add(Sheet *sheet, SheetShape shape);

/* Adds stiff terms of one to four nodes, both near each other and far apart. */
Status sheet_add_terms(Sheet *sheet, int count, uint64_t seed);
void sheet_free(Sheet *sheet);

/* The stages of loading it into a system, and all of them with the assembly. */
Status sheet_order(const Sheet *sheet, System *system);
Status sheet_set_pattern(const Sheet *sheet, System *system, Error *error);
Status sheet_set_values(const Sheet *sheet, Device *device, System *system);
Status sheet_set_terms(const Sheet *sheet, System *system, Error *error);
Status sheet_load(const Sheet *sheet, Device *device, System *system, Error *error);

Status sheet_read_solution(Device *device, System *system, Vec3Array *solution, Error *error);

/* By the formula of gpu/system.h. A fixed node's product is zero. */
void sheet_multiply(const Sheet *sheet, const Vec3 *x, Vec3 *product);
