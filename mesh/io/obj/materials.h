/* The colours that an OBJ file's `usemtl` lines take from its MTL files. */
#pragma once

#include "base/array.h"

/* A part of a text, which must outlive it. */
typedef struct Word {
    const char *start;
    int length;
} Word;

typedef struct MaterialUse {
    Word name;
    int first_polygon;
} MaterialUse;

/* A zeroed MaterialNames is empty. */
typedef struct MaterialNames {
    ARRAY(Word) libraries; /* what follows each `mtllib` */
    ARRAY(MaterialUse) uses;
} MaterialNames;

void material_names_free(MaterialNames *names);

/* The rest of the line, without the blanks around it: names may hold spaces. */
Word rest_of_line(const char *text);

/* Gives `colours` one for each polygon, or leaves it empty if none has any. A colour is only for
 * show, so a library that is missing or broken is no error. `path` is the OBJ file's. */
Status materials_read_colours(const MaterialNames *names, const char *path, int polygons,
                              IntArray *colours);
