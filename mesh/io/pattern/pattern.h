/* Sewing patterns: GarmentCode's JSON (Korosteleva and Sorkine-Hornung 2023) and its older form. */
#pragma once

#include "mesh/io/obj/obj.h"

/* Each fills an empty `file` with the panels as triangles where the pattern places them, their flat
 * shapes as UVs in metres, and the stitches as threads; and leaves it empty on failure. Errors read
 * "name:line: place: cause". pattern_parse takes text as text_decode leaves it. */
Status pattern_read(const char *path, ObjFile *file, Error *error);
Status pattern_parse(const char *text, const char *name, ObjFile *file, Error *error);

/* Whether two cuts have the same panels and threads, and differ at most in rounding and in the
 * triangles within the outlines. `other` may be unchecked. */
bool pattern_cuts_match(const ObjFile *cut, const ObjFile *other);
