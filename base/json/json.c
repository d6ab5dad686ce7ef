#include "base/json/json.h"

#include <string.h>

#include "base/text/text.h"
#include "base/text/utf8.h"

Status json_put(json_t *object, const char *key, json_t *value)
{
    return json_object_set_new(object, key, value) == 0 ? STATUS_OK : STATUS_NO_MEMORY;
}

Status json_push(json_t *list, json_t *value)
{
    return json_array_append_new(list, value) == 0 ? STATUS_OK : STATUS_NO_MEMORY;
}

json_t *json_clone(const json_t *value)
{
    json_t *copy = json_deep_copy(value);
    if (!json_equal(copy, value)) {
        json_decref(copy);
        return NULL;
    }
    return copy;
}

json_t *json_text(const char *text)
{
    int length = (int)strlen(text);
    CharArray copy = {0};
    if (text_append(&copy, text) != STATUS_OK) {
        return NULL;
    }
    for (int at = 0; (at += utf8_valid_length(text + at, length - at)) < length; at++) {
        copy.items[at] = '?';
    }
    json_t *string = json_string_nocheck(copy.items);
    array_free(&copy);
    return string;
}

json_t *json_finite(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_vec3(Vec3 value)
{
    return json_pack("[ooo]", json_finite(value.x), json_finite(value.y), json_finite(value.z));
}

typedef struct Printer {
    CharArray *text;
    Status status; /* kept here, since jansson overlooks a failure within a key */
} Printer;

static int append_bytes(const char *bytes, size_t count, void *context)
{
    Printer *printer = context;
    if (printer->status == STATUS_OK) {
        printer->status = text_append_bytes(printer->text, bytes, count);
    }
    return printer->status == STATUS_OK ? 0 : -1;
}

Status json_print(const json_t *value, size_t flags, CharArray *text)
{
    Printer printer = {text, STATUS_OK};
    int failed = json_dump_callback(value, append_bytes, &printer, flags | JSON_ENCODE_ANY);
    return failed ? STATUS_NO_MEMORY : printer.status;
}
