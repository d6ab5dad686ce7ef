/* What a command is. Each has a file in commands/, a line below, and a row in main.c. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "modifier/pleat.h"

typedef enum Exit {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_INTERRUPTED = 130,
} Exit;

typedef enum OptionKind {
    OPTION_FLAG, /* takes no value, and gives true */
    OPTION_TEXT,
    OPTION_TEXTS,   /* may be repeated, and gives a list */
    OPTION_INTEGER, /* 0 or more */
    OPTION_NUMBER,  /* above 0 */
    OPTION_NUMBERS, /* one number, or a list of those between commas */
} OptionKind;

/* In the order in which a row of a table reads best. */
typedef struct Option { /* NOLINT(clang-analyzer-optin.performance.Padding) */
    const char *flag;   /* "--edge"; NULL for an argument that is known by its place */
    const char *value;  /* what help calls its value: "L" */
    const char *key;    /* in the command's arguments; a NULL one ends a list of options */
    OptionKind kind;
    const char *help;
    bool is_required; /* one that is known by its place always is */
} Option;

typedef struct Command Command;

/* One run of a command. */
typedef struct Call {
    const Command *command;
    json_t *arguments; /* an object with the key of each option that was given */
    Pleat *pleat;      /* which Ctrl-C cancels */
} Call;

struct Command {
    const char *name;
    const char *summary;
    const Option *options;
    Exit (*run)(const Call *call);
};

extern const Command DEVICES_COMMAND;
extern const Command EXPORT_COMMAND;
extern const Command FILL_COMMAND;
extern const Command INFO_COMMAND;
extern const Command INSPECT_COMMAND;
extern const Command REMESH_COMMAND;
extern const Command SIMULATE_COMMAND;
extern const Command VIEW_COMMAND;

/* NULL and 0 for a key that is missing. */
static inline const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static inline long long integer_of(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}
