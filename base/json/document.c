#include "base/json/document.h"

#include <stdlib.h>
#include <string.h>

#include "base/json/parse.h"
#include "base/text/utf8.h"

enum {
    KEY_BYTES = 128,
    INDEX_DIGITS = 9,     /* fit an int */
    PATH_DEPTH_LIMIT = 32 /* far more than any setting has */
};

static const char SPACES[] = " \t\r\n";

void document_free(Document *document)
{
    array_free(&document->name, &document->text);
    json_decref(document->root);
    json_decref(document->overrides);
    *document = (Document){0};
}

/* Of a comment, or of the no-break space that text from a web page has. 0 where none begins, and
 * for a comment that never ends, which the parser then reports. */
static size_t filler_length(const char *at)
{
    if (at[0] == '\xC2' && at[1] == '\xA0') {
        return 2;
    }
    if (at[0] == '/' && at[1] == '/') {
        return strcspn(at, "\r\n");
    }
    const char *end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    return end ? (size_t)(end - at) + 2 : 0;
}

/* Turns fillers and trailing commas into spaces, and leaves the line ends. */
static void make_strict(char *text)
{
    char *comma = NULL; /* that follows a value, with nothing after it so far */
    char last = '[';
    for (char *at = text; *at;) {
        for (size_t blank = filler_length(at); blank-- > 0;) {
            at[blank] = at[blank] == '\n' ? '\n' : ' ';
        }
        if (strchr(SPACES, *at)) {
            at++;
            continue;
        }
        if (*at == '/') {
            return;
        }
        if (comma && (*at == ']' || *at == '}')) {
            *comma = ' ';
        }
        comma = *at == ',' && !strchr("[{,:", last) ? at : NULL;
        last = *at;
        at += *at == '"' ? json_quoted_length(at) : 1;
    }
}

static Status parse(Document *document, const char *name, const char *text, Error *error)
{
    if (name) {
        TRY(array_append(&document->name, name, strlen(name) + 1));
    }
    TRY(array_append(&document->text, text, strlen(text) + 1));
    make_strict(document->text.items);
    const char *place = name ? name : "settings";
    if (!document->text.items[strspn(document->text.items, SPACES)]) {
        return FAIL(error, STATUS_BAD_INPUT, "%s:1: is empty", place);
    }
    return json_parse(document->text.items, place, JSON_ALL_REALS, &document->root, error);
}

Status document_parse(Document *document, const char *name, const char *text, Error *error)
{
    Document parsed = {0};
    Status status = parse(&parsed, name, text, error);
    if (status != STATUS_OK) {
        document_free(&parsed);
        return status;
    }
    document_free(document);
    *document = parsed;
    return STATUS_OK;
}

/* -1 if the first step of `path` is not a number. */
static int step_index(const char *path)
{
    size_t length = strcspn(path, ".");
    bool is_index = length > 0 && length <= INDEX_DIGITS && strspn(path, "0123456789") == length;
    return is_index ? (int)strtol(path, NULL, 10) : -1;
}

typedef struct Override {
    const char *path;
    json_t *value;
    Error *error;
} Override;

/* A copy of `old` in which the step `rest` can be set. A name where an object may stand is a
 * preset, and stays one. */
static json_t *container_for(json_t *old, const char *rest)
{
    if (json_is_string(old)) {
        return json_pack("{sO}", "preset", old);
    }
    if (old && !json_is_null(old)) {
        return json_clone(old);
    }
    return step_index(rest) >= 0 ? json_array() : json_object();
}

/* Gives `old` with the value at `rest` replaced, and changes nothing that `old` holds. */
static Status with_value(const Override *override, json_t *old, const char *rest, int depth,
                         json_t **result)
{
    char key[KEY_BYTES] = "";
    size_t length = strcspn(rest, ".");
    if (length == 0 || length >= sizeof key || depth > PATH_DEPTH_LIMIT ||
        utf8_valid_length(rest, (int)length) != (int)length) {
        return FAIL(override->error, STATUS_BAD_INPUT,
                    "cannot set \"%s\": a path looks like cloths.0.material.density",
                    override->path);
    }
    memcpy(key, rest, length);
    *result = container_for(old, rest);
    if (!*result) {
        return STATUS_NO_MEMORY;
    }
    int owner = int_max((int)(rest - override->path) - 1, 0);
    int index = step_index(rest);
    int items = (int)json_array_size(*result);
    bool is_list = json_is_array(*result);
    if (is_list && index > 0 && !json_is_array(old)) {
        return FAIL(override->error, STATUS_BAD_INPUT,
                    "cannot set %s: %.*s is not written out, so set all of it: %.*s=[...]",
                    override->path, owner, override->path, owner, override->path);
    }
    if (is_list && (index < 0 || index > items)) {
        return FAIL(override->error, STATUS_BAD_INPUT,
                    "cannot set %s: %.*s is a list of %d, so \"%s\" must be a number from 0 to %d",
                    override->path, owner, override->path, items, key, items);
    }
    if (!is_list && !json_is_object(*result)) {
        return FAIL(override->error, STATUS_BAD_INPUT,
                    "cannot set %s: %.*s has no parts; set all of it", override->path, owner,
                    override->path);
    }
    json_t *part = NULL;
    Status status = STATUS_OK;
    if (rest[length]) {
        json_t *old_part = is_list ? json_array_get(*result, index) : json_object_get(*result, key);
        status = with_value(override, old_part, rest + length + 1, depth + 1, &part);
    } else {
        part = json_incref(override->value);
    }
    if (status != STATUS_OK) {
        json_decref(part);
        return status;
    }
    if (!is_list) {
        return json_put(*result, key, part);
    }
    if (index == items) {
        return json_push(*result, part);
    }
    return json_array_set_new(*result, index, part) == 0 ? STATUS_OK : STATUS_NO_MEMORY;
}

static Status note_override(Document *document, const char *path)
{
    if (!document->overrides) {
        document->overrides = json_array();
    }
    return json_push(document->overrides, json_text(path));
}

Status document_set(Document *document, const char *path, const char *value, Error *error)
{
    if (document->root && !json_is_object(document->root)) {
        return FAIL(error, STATUS_BAD_INPUT, "%s:1: must be an object, in { }",
                    document->name.count ? document->name.items : "settings");
    }
    SCOPED(document_free) Document parsed = {0};
    Error not_json;
    if (document_parse(&parsed, NULL, value, &not_json) == STATUS_BAD_INPUT) {
        parsed.root = json_text(value);
    }
    Override override = {path, parsed.root, error};
    json_auto_t *root = NULL;
    TRY(parsed.root ? with_value(&override, document->root, path, 0, &root) : STATUS_NO_MEMORY);
    TRY(note_override(document, path));
    json_decref(document->root);
    document->root = json_incref(root);
    return STATUS_OK;
}

static const char *skip_spaces(const char *at)
{
    return at + strspn(at, SPACES);
}

/* From anywhere in a member or item that is outside its value, to the next one; NULL after the
 * last. */
static const char *next_part(const char *at)
{
    int depth = 0;
    for (; *at && depth >= 0; at += *at == '"' ? json_quoted_length(at) : 1) {
        if (*at == ',' && depth == 0) {
            return skip_spaces(at + 1);
        }
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
    }
    return NULL;
}

const char *document_find_root(const Document *document)
{
    return document->text.count ? skip_spaces(document->text.items) : NULL;
}

const char *document_find_key(const char *object, const char *key)
{
    size_t length = strlen(key);
    const char *at = *object == '{' ? skip_spaces(object + 1) : NULL;
    while (at && *at == '"') {
        if (json_quoted_length(at) == length + 2 && memcmp(at + 1, key, length) == 0) {
            return at;
        }
        at = next_part(at);
    }
    return NULL;
}

const char *document_find_item(const char *list, int index)
{
    const char *at = *list == '[' ? skip_spaces(list + 1) : NULL;
    for (int item = 0; at && item < index; item++) {
        at = next_part(at);
    }
    return at && *at != ']' ? at : NULL;
}

const char *document_find_value(const char *key)
{
    const char *colon = skip_spaces(key + json_quoted_length(key));
    return skip_spaces(colon + 1);
}
