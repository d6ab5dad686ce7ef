/* The sections and numbers of a Gmsh file, whether it is text or binary. */
#pragma once

#include "base/array.h"

enum {
    SECTION_NAME_BYTES = 64
};

typedef struct Scanner {
    const char *start;
    const char *next;
    const char *end; /* at a NUL */
    const char *name;
    bool is_binary;
    bool is_big_endian;
    int size_bytes; /* of the writer's size_t */
    Error *error;
} Scanner;

/* How a binary file stores a whole number. One that is INTEGER_TEXT is a line of its own there. */
typedef enum IntegerKind {
    INTEGER_TEXT,
    INTEGER_INT,
    INTEGER_SIZE
} IntegerKind;

#define SCANNER_REFUSE(scanner, ...)                                                               \
    (error_write((scanner)->error, __VA_ARGS__), scanner_blame(scanner), STATUS_BAD_INPUT)

/* Puts the file and the line, or the byte, before the message. */
void scanner_blame(const Scanner *scanner);

/* Text numbers must be on the current line. `what`, such as "a node's tag", is for messages. */
Status scan_integer(Scanner *scanner, IntegerKind kind, const char *what, int64_t *value);
Status scan_count(Scanner *scanner, IntegerKind kind, const char *what, int limit, int *count);
Status scan_past_integers(Scanner *scanner, IntegerKind kind, int count, const char *what);
Status scan_real(Scanner *scanner, const char *what, double *value);

/* Goes past what is left of a line of text. */
void scan_line_end(Scanner *scanner);
/* These do nothing in binary data: the first goes to the next word, on whatever line; the second to
 * the next line. */
void scan_spaces(Scanner *scanner);
void scan_record_end(Scanner *scanner);

/* Goes past the next "$Name" line. The name is empty at the end of the file. */
Status scan_section_start(Scanner *scanner, char name[SECTION_NAME_BYTES]);
/* "$EndName" must come next; or anywhere, for a section that is skipped. */
Status scan_section_end(Scanner *scanner, const char *name);
Status scan_skip_section(Scanner *scanner, const char *name);
