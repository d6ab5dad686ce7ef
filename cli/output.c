#include "cli/output.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json/json.h"

enum {
    MESSAGE_BYTES = 4096,
    KEY_COLUMNS = 22,
    DELETE_CHARACTER = 127
};

static void print_line(const char *format, va_list arguments)
{
    char line[MESSAGE_BYTES];
    (void)vsnprintf(line, sizeof line, format, arguments);
    for (char *letter = line; *letter; letter++) {
        if ((unsigned char)*letter < ' ' || *letter == DELETE_CHARACTER) {
            *letter = '?';
        }
    }
    (void)fprintf(stderr, "pleat: %s\n", line);
}

void print_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

void print_warning(const json_t *warning)
{
    const char *message = text_of(warning, "message");
    long long frame = integer_of(warning, "frame");
    if (frame > 0) {
        print_message("warning: frame %lld: %s", frame, message);
    } else {
        print_message("warning: %s", message);
    }
}

Exit print_usage_error(const Command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "For usage, run: pleat %s%s--help\n", command ? command->name : "",
                  command ? " " : "");
    return EXIT_USAGE;
}

Exit print_no_memory(void)
{
    print_message("error: out of memory");
    return EXIT_FAILED;
}

Exit exit_for(const Pleat *pleat, PleatStatus status)
{
    if (status == PLEAT_OK) {
        return EXIT_DONE;
    }
    if (status == PLEAT_CANCELLED) {
        print_message("interrupted");
        return EXIT_INTERRUPTED;
    }
    print_message("error: %s", pleat_error(pleat));
    return EXIT_FAILED;
}

/* A result that lacks a part must not end with success. */
static void print_json(const json_t *value, size_t flags)
{
    CharArray text = {0};
    if (json_print(value, flags, &text) != STATUS_OK) {
        exit((int)print_no_memory()); /* NOLINT(concurrency-mt-unsafe) */
    }
    printf("%s", text.items);
    array_free(&text);
}

static void print_members(const json_t *object, int indent)
{
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach((json_t *)object, key, value)
    {
        if (json_is_object(value)) {
            printf("%*s%s\n", indent, "", key);
            print_members(value, indent + 2);
            continue;
        }
        printf("%*s%-*s ", indent, "", KEY_COLUMNS - indent, key);
        if (json_is_string(value)) {
            printf("%s", json_string_value(value));
        } else {
            print_json(value, JSON_REAL_PRECISION(6));
        }
        printf("\n");
    }
}

void print_result(const json_t *result, bool as_json)
{
    if (as_json) {
        print_json(result, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        printf("\n");
    } else {
        print_members(result, 0);
    }
}
