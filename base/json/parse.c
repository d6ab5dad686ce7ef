#include "base/json/parse.h"

#include <string.h>

#include "base/limits.h"
#include "base/text/number.h"
#include "base/text/text.h"
#include "base/text/utf8.h"

enum {
    QUOTED_BYTES = 24,       /* of the text at fault, in a message */
    INTEGER_CHARACTERS = 18, /* fit 64 bits */
    ESCAPE_DIGITS = 4,
};

static const char DIGITS[] = "0123456789";

typedef struct Parser {
    const char *text;
    const char *next;
    const char *name;
    JsonNumbers numbers;
    CharArray strings; /* the keys of the open objects, each with its NUL, then the latest string */
    Error *error;
} Parser;

static Status blame(const Parser *parser)
{
    int line = 1;
    for (const char *at = parser->text; at < parser->next; at++) {
        line += *at == '\n';
    }
    error_prefix(parser->error, "%s:%d: ", parser->name, line);
    return STATUS_BAD_INPUT;
}

#define REFUSE(parser, ...) (error_write((parser)->error, __VA_ARGS__), blame(parser))

/* For what people type, and word processors and other languages write. */
static const char *advice_for(const Parser *parser)
{
    const char *at = parser->next;
    if (*at == '\'' || strncmp(at, "“", strlen("“")) == 0 || strncmp(at, "”", strlen("”")) == 0) {
        return "; text goes between plain quotes, \"like this\"";
    }
    if (at - parser->text >= 2 && at[-1] == ',' && strspn(at - 2, DIGITS) && strspn(at, DIGITS)) {
        return "; write decimals with a point, not a comma";
    }
    return "";
}

static Status expected(const Parser *parser, const char *wanted)
{
    const char *at = parser->next;
    if (!*at) {
        return REFUSE(parser, "is not JSON: it ends where it needs %s", wanted);
    }
    int length = int_min(1 + (int)strcspn(at + 1, " \t\r\n,:[]{}"), QUOTED_BYTES);
    return REFUSE(parser, "is not JSON: it needs %s, not %.*s%s", wanted,
                  utf8_valid_length(at, length), at, advice_for(parser));
}

size_t json_quoted_length(const char *quote)
{
    size_t length = 1;
    while (quote[length] && quote[length] != '"') {
        length += quote[length] == '\\' && quote[length + 1] ? 2 : 1;
    }
    return quote[length] ? length + 1 : length;
}

static Status check_limits(Parser *parser)
{
    int depth = 0;
    int containers = 0;
    int values = 1;
    for (; *parser->next; parser->next++) {
        char letter = *parser->next;
        bool opens = letter == '[' || letter == '{';
        parser->next += letter == '"' ? json_quoted_length(parser->next) - 1 : 0;
        depth += opens - (depth > 0 && (letter == ']' || letter == '}'));
        containers += opens;
        values += opens || letter == ',';
        if (depth > JSON_DEPTH_LIMIT) {
            return REFUSE(parser, "nests deeper than the limit of %d levels", JSON_DEPTH_LIMIT);
        }
        if (containers > JSON_CONTAINER_LIMIT || values > JSON_VALUE_LIMIT) {
            return REFUSE(parser, "is past the limit of %d values, %d of them lists and objects",
                          JSON_VALUE_LIMIT, JSON_CONTAINER_LIMIT);
        }
    }
    parser->next = parser->text;
    return STATUS_OK;
}

/* Passes any spaces, then `word` if it comes next. */
static bool take(Parser *parser, const char *word)
{
    parser->next += strspn(parser->next, " \t\r\n");
    bool is_next = strncmp(parser->next, word, strlen(word)) == 0;
    parser->next += is_next ? strlen(word) : 0;
    return is_next;
}

/* The code of the \uXXXX at `text`, or 0. */
static uint32_t escaped_unit(const char *text)
{
    static const char HEX[] = "0123456789abcdef";
    if (text[0] != '\\' || text[1] != 'u') {
        return 0;
    }
    uint32_t unit = 0;
    for (int digit = 0; digit < ESCAPE_DIGITS; digit++) {
        const char *found = memchr(HEX, lower_case(text[2 + digit]), sizeof HEX - 1);
        if (!found) {
            return 0;
        }
        unit = unit << 4 | (uint32_t)(found - HEX);
    }
    return unit;
}

static Status parse_escape(Parser *parser)
{
    static const char LETTERS[] = "\"\\/bfnrt";
    static const char MEANINGS[] = "\"\\/\b\f\n\r\t";
    const char *letter = memchr(LETTERS, parser->next[1], sizeof LETTERS - 1);
    if (letter) {
        parser->next += 2;
        return array_push(&parser->strings, MEANINGS[letter - LETTERS]);
    }
    int length = 2 + ESCAPE_DIGITS;
    uint32_t code = escaped_unit(parser->next);
    if (code && !unicode_is_character(code)) {
        code = unicode_join(code, escaped_unit(parser->next + length));
        length *= 2;
    }
    if (!code) {
        return REFUSE(parser, "is not JSON: it has an invalid escape; in a path, write / or \\\\ "
                              "for \\");
    }
    parser->next += length;
    return utf8_append(&parser->strings, code);
}

/* From after its first quote. Appends it to `strings`, with a NUL. */
static Status parse_string(Parser *parser)
{
    int start = parser->strings.count;
    while (*parser->next != '"') {
        if ((unsigned char)*parser->next < ' ') {
            return REFUSE(parser, "is not JSON: text %s",
                          strchr("\r\n", *parser->next) ? "lacks its closing \""
                                                        : "holds a tab or a control character");
        }
        TRY(*parser->next == '\\' ? parse_escape(parser)
                                  : array_push(&parser->strings, *parser->next++));
    }
    parser->next++;
    int length = parser->strings.count - start;
    TRY(array_push(&parser->strings, '\0'));
    return utf8_valid_length(parser->strings.items + start, length) == length
               ? STATUS_OK
               : REFUSE(parser, "is not JSON: text is not in UTF-8");
}

/* Stricter than number_parse, which also takes "+1", "01", ".5" and "5.". */
static bool is_json_number(const char *text)
{
    text += *text == '-';
    size_t whole = strspn(text, DIGITS);
    return whole > 0 && (text[0] != '0' || whole == 1) &&
           (text[whole] != '.' || strspn(text + whole + 1, DIGITS) > 0);
}

static Status parse_number(Parser *parser, json_t **value)
{
    const char *start = parser->next;
    double real = 0;
    const char *end = is_json_number(start) ? number_parse(start, &real) : NULL;
    if (!end) {
        return expected(parser, "a value such as 0.5, \"text\" or true");
    }
    if (!isfinite(real)) {
        return expected(parser, "a smaller number");
    }
    int64_t integer = 0;
    bool is_integer = parser->numbers == JSON_KEEP_INTEGERS && end - start <= INTEGER_CHARACTERS &&
                      integer_parse(start, &integer) == end;
    *value = is_integer ? json_integer(integer) : json_real(real);
    parser->next = end;
    return STATUS_OK;
}

static Status parse_value(Parser *parser, json_t **value);

static Status parse_item(Parser *parser, json_t *list)
{
    json_t *item = NULL;
    TRY(parse_value(parser, &item));
    return json_push(list, item);
}

static Status parse_member(Parser *parser, json_t *object)
{
    if (!take(parser, "\"")) {
        return expected(parser, "a key in quotes");
    }
    int key = parser->strings.count;
    TRY(parse_string(parser));
    if (json_object_get(object, parser->strings.items + key)) {
        return REFUSE(parser, "is not JSON: duplicate key \"%.60s\"", parser->strings.items + key);
    }
    if (!take(parser, ":")) {
        return expected(parser, "a colon");
    }
    json_t *value = NULL;
    TRY(parse_value(parser, &value));
    parser->strings.count = key;
    return json_put(object, parser->strings.items + key, value);
}

/* From after its first bracket. */
static Status parse_parts(Parser *parser, json_t *container)
{
    bool is_list = json_is_array(container);
    const char *closer = is_list ? "]" : "}";
    for (bool is_first = true; container && !take(parser, closer); is_first = false) {
        if (!is_first && !take(parser, ",")) {
            return expected(parser, is_list ? "a comma or ]" : "a comma or }");
        }
        TRY(is_list ? parse_item(parser, container) : parse_member(parser, container));
    }
    return STATUS_OK;
}

static Status parse_value(Parser *parser, json_t **value)
{
    Status status = STATUS_OK;
    if (take(parser, "[") || take(parser, "{")) {
        *value = parser->next[-1] == '[' ? json_array() : json_object();
        status = parse_parts(parser, *value);
    } else if (take(parser, "\"")) {
        int start = parser->strings.count;
        TRY(parse_string(parser));
        *value = json_string_nocheck(parser->strings.items + start);
        parser->strings.count = start;
    } else if (take(parser, "true")) {
        *value = json_true();
    } else if (take(parser, "false")) {
        *value = json_false();
    } else if (take(parser, "null")) {
        *value = json_null();
    } else {
        TRY(parse_number(parser, value));
    }
    if (status != STATUS_OK) {
        json_decref(*value);
        *value = NULL;
        return status;
    }
    return *value ? STATUS_OK : STATUS_NO_MEMORY;
}

Status json_parse(const char *text, const char *name, JsonNumbers numbers, json_t **value,
                  Error *error)
{
    Parser parser = {.text = text, .next = text, .name = name, .numbers = numbers, .error = error};
    *value = NULL;
    TRY(check_limits(&parser));
    Status status = parse_value(&parser, value);
    array_free(&parser.strings);
    if (status == STATUS_OK && take(&parser, "") && *parser.next) {
        json_decref(*value);
        *value = NULL;
        return expected(&parser, "nothing after its end");
    }
    return status;
}
