#include "mesh/io/obj/materials.h"

#include <string.h>
#include <xxhash.h>

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/sort.h"
#include "base/text/number.h"
#include "base/text_file.h"
#include "mesh/surface/colour.h"

/* Far over what exporters write, so that a small OBJ file cannot ask for much work. */
enum {
    MOST_LIBRARIES = 16,
    MOST_LIBRARY_BYTES = 4 << 20,
};

static const char BLANKS[] = " \t";

void material_names_free(MaterialNames *names)
{
    array_free(&names->libraries, &names->uses);
}

Word rest_of_line(const char *text)
{
    Word rest = {text + strspn(text, BLANKS), 0};
    rest.length = (int)strcspn(rest.start, "\n");
    while (rest.length > 0 && strchr(BLANKS, rest.start[rest.length - 1])) {
        rest.length--;
    }
    return rest;
}

static uint64_t key_of(Word name)
{
    return XXH3_64bits(name.start, (size_t)name.length);
}

/* What follows the keyword, or NULL if the line has another. */
static const char *after_keyword(const char *line, const char *keyword)
{
    size_t length = strlen(keyword);
    line += strspn(line, BLANKS);
    bool matches = strncmp(line, keyword, length) == 0 && strspn(line + length, BLANKS) > 0;
    return matches ? line + length : NULL;
}

static int parse_colour(const char *text)
{
    double rgb[3] = {0};
    for (int k = 0; k < 3 && text; k++) {
        text = number_parse(text + strspn(text, BLANKS), &rgb[k]);
    }
    return text ? colour_from_linear(rgb) : NO_COLOUR;
}

/* Appends each material's colour, under the key of its name. */
static Status parse_library(const char *line, KeyedArray *materials)
{
    int first = materials->count;
    while (*line) {
        const char *name = after_keyword(line, "newmtl");
        const char *diffuse = after_keyword(line, "Kd");
        if (name) {
            TRY(array_push(materials, (Keyed){key_of(rest_of_line(name)), NO_COLOUR}));
        } else if (diffuse && materials->count > first) {
            materials->items[materials->count - 1].value = parse_colour(diffuse);
        }
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    return STATUS_OK;
}

static Status read_library(const char *beside, Word name, KeyedArray *materials)
{
    SCRATCH CharArray text = {0};
    Error unused;
    Path own;
    Path path;
    TRY(path_format(&own, &unused, "%.*s", name.length, name.start));
    TRY(path_beside(&path, beside, own.text, &unused));
    if (!path_has_extension(path.text, ".mtl")) {
        return STATUS_OK;
    }
    TRY(file_read(path.text, MOST_LIBRARY_BYTES, &text, &unused));
    TRY(text_normalize(&text, path.text, &unused));
    return parse_library(text.items, materials);
}

/* `materials` is sorted. */
static int colour_of(const KeyedArray *materials, Word name)
{
    int found = keyed_find(materials, key_of(name));
    return found < 0 ? NO_COLOUR : materials->items[found].value;
}

Status materials_read_colours(const MaterialNames *names, const char *path, int polygons,
                              IntArray *colours)
{
    SCRATCH KeyedArray materials = {0};
    for (int index = 0; index < int_min(names->libraries.count, MOST_LIBRARIES); index++) {
        if (read_library(path, names->libraries.items[index], &materials) == STATUS_NO_MEMORY) {
            return STATUS_NO_MEMORY;
        }
    }
    TRY(sort_keyed(&materials));
    for (int index = 0; index < names->uses.count; index++) {
        const MaterialUse *use = &names->uses.items[index];
        int end = index + 1 < names->uses.count ? use[1].first_polygon : polygons;
        int colour = colour_of(&materials, use->name);
        if (colour != NO_COLOUR) {
            TRY(array_grow_zeroed(colours, polygons));
            for (int polygon = use->first_polygon; polygon < end; polygon++) {
                colours->items[polygon] = colour;
            }
        }
    }
    return STATUS_OK;
}
