#include "base/json/parse.h"

#include <errno.h>
#include <string.h>

#include "base/limits.h"
#include "base/text/text.h"
#include "base/text/utf8.h"

enum {
    QUOTED_BYTES = 60 /* of the text at fault, in a message */
};

static const char SPACES[] = " \t\r\n";
static const char DIGITS[] = "0123456789";

typedef struct Parser {
    const char *text;
    const char *end; /* of the first value, and of the spaces after it */
    size_t longest_token;
    const char *name;
    Error *error;
} Parser;

static Status blame(const Parser *parser, const char *place)
{
    error_prefix(parser->error, "%s:%d: ", parser->name, text_line_at(parser->text, place));
    return STATUS_BAD_INPUT;
}

#define REFUSE(parser, place, ...)                                                                 \
    (error_write((parser)->error, __VA_ARGS__), blame((parser), (place)))

size_t json_quoted_length(const char *quote)
{
    size_t length = 1;
    while (quote[length] && quote[length] != '"') {
        length += quote[length] == '\\' && quote[length + 1] ? 2 : 1;
    }
    return quote[length] ? length + 1 : length;
}

static size_t token_length(const char *token)
{
    if (*token == '"') {
        return json_quoted_length(token);
    }
    size_t word = strcspn(token, " \t\r\n,:[]{}\"");
    return word > 0 ? word : *token != '\0';
}

static const char *next_token(const char *token)
{
    token += token_length(token);
    return token + strspn(token, SPACES);
}

static int quoted_bytes(const char *token)
{
    return utf8_valid_length(token, int_min((int)token_length(token), QUOTED_BYTES));
}

static Status measure_value(Parser *parser)
{
    int depth = 0;
    int containers = 0;
    int values = 1;
    const char *at = parser->text + strspn(parser->text, SPACES);
    do {
        bool opens = *at == '[' || *at == '{';
        depth += opens - (*at == ']' || *at == '}');
        containers += opens;
        values += opens || *at == ',';
        if (depth > JSON_DEPTH_LIMIT) {
            return REFUSE(parser, at, "nests deeper than the limit of %d levels", JSON_DEPTH_LIMIT);
        }
        if (containers > JSON_CONTAINER_LIMIT || values > JSON_VALUE_LIMIT) {
            return REFUSE(parser, at,
                          "is past the limit of %d values, %d of them lists and objects",
                          JSON_VALUE_LIMIT, JSON_CONTAINER_LIMIT);
        }
        size_t length = token_length(at);
        parser->longest_token = length > parser->longest_token ? length : parser->longest_token;
        at = next_token(at);
    } while (*at && depth > 0);
    parser->end = at;
    return STATUS_OK;
}

/* For what people type, and word processors and other languages write. */
static const char *advice_for(const Parser *parser, const char *at, const json_error_t *fault)
{
    if (*at == '\'' || strncmp(at, "“", strlen("“")) == 0 || strncmp(at, "”", strlen("”")) == 0) {
        return "; text goes between plain quotes, \"like this\"";
    }
    if (at - parser->text >= 2 && at[-1] == ',' && strspn(at - 2, DIGITS) && strspn(at, DIGITS)) {
        return "; write decimals with a point, not a comma";
    }
    if (json_error_code(fault) == json_error_invalid_utf8) {
        return "; text must be in UTF-8";
    }
    return strstr(fault->text, "invalid escape") ? "; in a path, write / or \\\\ for \\" : "";
}

/* `read` is how many bytes of the text jansson took. */
static Status explain(const Parser *parser, const json_error_t *fault, int read)
{
    if (read > parser->end - parser->text) {
        return REFUSE(parser, parser->end, "is not JSON: it ends before its last \", ] or }");
    }
    const char *token = parser->text;
    while (next_token(token) < parser->text + read) {
        token = next_token(token);
    }
    if (json_error_code(fault) == json_error_duplicate_key) {
        return REFUSE(parser, token, "is not JSON: duplicate key %.*s", quoted_bytes(token), token);
    }
    return REFUSE(parser, parser->text + read, "is not JSON: %.*s%s",
                  utf8_valid_length(fault->text, (int)strlen(fault->text)), fault->text,
                  advice_for(parser, token, fault));
}

/* When jansson 2.14 cannot grow its buffer for a token, it drops a byte, and then aborts, overruns
 * or gives another value. So it gets ["padding",VALUE]: the buffer grows to its full size inside
 * the padding, where the input can still be cut off safely. */
typedef struct PaddedText {
    CharArray bytes;
    int padding_end;
    int given;
} PaddedText;

static Status pad(const Parser *parser, PaddedText *padded)
{
    /* The buffer doubles at even lengths, so this keeps the closing quote from growing it. */
    size_t padding = (parser->longest_token + 2) | 1;
    TRY(array_resize(&padded->bytes, 2 + padding));
    memset(padded->bytes.items, ' ', 2 + padding);
    padded->bytes.items[0] = '[';
    padded->bytes.items[1] = '"';
    padded->padding_end = padded->bytes.count;
    TRY(text_append(&padded->bytes, "\","));
    TRY(text_append_bytes(&padded->bytes, parser->text, parser->end - parser->text));
    return text_append(&padded->bytes, "]");
}

static size_t give_bytes(void *buffer, size_t room, void *context)
{
    PaddedText *padded = context;
    if (padded->given == padded->padding_end && errno == ENOMEM) {
        return 0;
    }
    int stop = padded->given < padded->padding_end ? padded->padding_end : padded->bytes.count;
    int count = int_min(stop - padded->given, (int)room);
    memcpy(buffer, padded->bytes.items + padded->given, count);
    padded->given += count;
    return count;
}

static Status load(const Parser *parser, PaddedText *padded, JsonNumbers numbers, json_t **list)
{
    TRY(pad(parser, padded));
    size_t flags =
        JSON_REJECT_DUPLICATES | (numbers == JSON_ALL_REALS ? JSON_DECODE_INT_AS_REAL : 0);
    json_error_t fault = {0};
    errno = 0;
    *list = json_load_callback(give_bytes, padded, flags, &fault);
    if (!*list) {
        /* jansson reports a failed allocation as bad syntax, or not at all. */
        return errno == ENOMEM ? STATUS_NO_MEMORY
                               : explain(parser, &fault, fault.position - padded->padding_end - 2);
    }
    if (*parser->end) {
        return REFUSE(parser, parser->end, "is not JSON: it needs nothing after its end, not %.*s",
                      quoted_bytes(parser->end), parser->end);
    }
    return STATUS_OK;
}

Status json_parse(const char *text, const char *name, JsonNumbers numbers, json_t **value,
                  Error *error)
{
    Parser parser = {.text = text, .end = text, .name = name, .error = error};
    *value = NULL;
    TRY(measure_value(&parser));
    PaddedText padded = {0};
    json_auto_t *list = NULL;
    Status status = load(&parser, &padded, numbers, &list);
    *value = status == STATUS_OK ? json_incref(json_array_get(list, 1)) : NULL;
    array_free(&padded.bytes);
    return status;
}
