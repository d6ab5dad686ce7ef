#include "cli/arguments.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/output.h"

enum {
    LABEL_COLUMNS = 26
};

static const char *label_of(const Option *option)
{
    return option->flag ? option->flag : option->value;
}

/* These three give NULL for text that is not what they read. */
static json_t *parse_integer(const char *text)
{
    char *end = NULL;
    errno = 0;
    long long value = strtoll(text, &end, 10);
    return end != text && !*end && errno == 0 && value >= 0 ? json_integer(value) : NULL;
}

static json_t *parse_number(const char *text, size_t length)
{
    char *end = NULL;
    double value = strtod(text, &end);
    return length > 0 && end == text + length && isfinite(value) && value > 0 ? json_real(value)
                                                                              : NULL;
}

static json_t *parse_numbers(const char *text)
{
    if (!strchr(text, ',')) {
        return parse_number(text, strlen(text));
    }
    json_t *list = json_array();
    do {
        size_t length = strcspn(text, ",");
        if (json_array_append_new(list, parse_number(text, length)) != 0) {
            json_decref(list);
            return NULL;
        }
        text += length;
    } while (*text++);
    return list;
}

static json_t *parse_value(OptionKind kind, const char *text, const char **wanted)
{
    switch (kind) {
    case OPTION_INTEGER:
        *wanted = "a whole number, 0 or more";
        return parse_integer(text);
    case OPTION_NUMBER:
        *wanted = strchr(text, ',') ? "a number with a point, not a comma" : "a number above 0";
        return parse_number(text, strlen(text));
    case OPTION_NUMBERS:
        *wanted = "a number above 0 such as 0.05, or numbers with commas between";
        return parse_numbers(text);
    default:
        *wanted = "text in UTF-8";
        return *text ? json_string(text) : NULL;
    }
}

/* As in most programs, the last of a repeated option counts. */
static Exit store(const Command *command, const Option *option, const char *text, json_t *arguments)
{
    const char *wanted = "";
    errno = 0;
    json_t *value = text ? parse_value(option->kind, text, &wanted) : json_true();
    if (!value && errno == ENOMEM) {
        return print_no_memory();
    }
    if (!value) {
        return print_usage_error(command, "%s needs %s, not \"%s\"", label_of(option), wanted,
                                 text);
    }
    json_t *list = json_object_get(arguments, option->key);
    int failed = 0;
    if (option->kind != OPTION_TEXTS) {
        failed = json_object_set_new(arguments, option->key, value);
    } else if (list) {
        failed = json_array_append_new(list, value);
    } else {
        failed = json_object_set_new(arguments, option->key, json_pack("[o]", value));
    }
    return failed ? print_no_memory() : EXIT_DONE;
}

/* Reads "--flag", "--flag=value" or "--flag value", and leaves `words` at the last word used. */
static Exit parse_option(const Command *command, char ***words, json_t *arguments)
{
    const char *word = **words;
    size_t length = strcspn(word, "=");
    const char *text = word[length] ? word + length + 1 : NULL;
    for (const Option *option = command->options; option->key; option++) {
        if (!option->flag || strlen(option->flag) != length ||
            strncmp(option->flag, word, length) != 0) {
            continue;
        }
        if (option->kind == OPTION_FLAG) {
            return text ? print_usage_error(command, "%s takes no value", option->flag)
                        : store(command, option, NULL, arguments);
        }
        const char *next = (*words)[1];
        if (!text && next && strncmp(next, "--", 2) != 0) {
            text = *++*words;
        }
        return text ? store(command, option, text, arguments)
                    : print_usage_error(command, "%s needs a value: %s", option->flag,
                                        option->value);
    }
    return print_usage_error(command, "%s has no option %.*s", command->name, (int)length, word);
}

static Exit parse_by_place(const Command *command, const char *word, json_t *arguments)
{
    for (const Option *option = command->options; option->key; option++) {
        if (!option->flag && !json_object_get(arguments, option->key)) {
            return store(command, option, word, arguments);
        }
    }
    return print_usage_error(command, "\"%s\" is one argument too many", word);
}

static bool is_required(const Option *option)
{
    return option->is_required || !option->flag;
}

Exit parse_arguments(const Command *command, char **words, json_t *arguments)
{
    bool has_options = true;
    for (; *words; words++) {
        Exit status = EXIT_DONE;
        if (has_options && strcmp(*words, "--") == 0) {
            has_options = false;
        } else if (has_options && (*words)[0] == '-' && (*words)[1]) {
            status = parse_option(command, &words, arguments);
        } else {
            status = parse_by_place(command, *words, arguments);
        }
        if (status != EXIT_DONE) {
            return status;
        }
    }
    for (const Option *option = command->options; option->key; option++) {
        if (is_required(option) && !json_object_get(arguments, option->key)) {
            return print_usage_error(command, "%s needs %s%s%s", command->name,
                                     option->flag ? option->flag : "", option->flag ? " " : "",
                                     option->value);
        }
    }
    return EXIT_DONE;
}

bool asks_for_help(char **words)
{
    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0) {
            return true;
        }
    }
    return false;
}

static int print_label(const Option *option)
{
    return printf("%s%s%s", option->flag ? option->flag : "",
                  option->flag && option->value ? " " : "", option->value ? option->value : "");
}

void print_command_help(const Command *command)
{
    bool has_optional = false;
    printf("Usage: pleat %s", command->name);
    for (const Option *option = command->options; option->key; option++) {
        has_optional |= !is_required(option);
        if (is_required(option)) {
            printf(" ");
            print_label(option);
        }
    }
    printf("%s\n\n%s.\n\n", has_optional ? " [OPTION]..." : "", command->summary);
    for (const Option *option = command->options; option->key; option++) {
        printf("  ");
        int used = print_label(option);
        printf("%*s %s\n", used < LABEL_COLUMNS ? LABEL_COLUMNS - used : 0, "", option->help);
    }
}
