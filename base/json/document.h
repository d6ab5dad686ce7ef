/* Settings as JSON that may have comments and trailing commas, kept with their text so that an
 * error can name its line. */
#pragma once

#include "base/json/json.h"

/* A zeroed Document is empty. */
typedef struct Document {
    CharArray name;    /* of its file, NUL-terminated; empty if it has none */
    CharArray text;    /* strict JSON, NUL-terminated, line for line as it was given */
    json_t *root;      /* in which every number is a real */
    json_t *overrides; /* the paths that document_set has changed since */
} Document;

void document_free(Document *document);

/* Replaces the document, unless it fails. `name` may be NULL. */
Status document_parse(Document *document, const char *name, const char *text, Error *error);

/* Replaces or adds the value at a path such as "cloths.0.rest", making the objects and lists on
 * the way. A value that is not JSON is a string. */
Status document_set(Document *document, const char *path, const char *value, Error *error);

/* Places in `text`. Given where an object or list begins, these give where one member's key or one
 * item does, or NULL; and given a key, where its value does. */
const char *document_find_root(const Document *document);
const char *document_find_key(const char *object, const char *key);
const char *document_find_item(const char *list, int index);
const char *document_find_value(const char *key);
