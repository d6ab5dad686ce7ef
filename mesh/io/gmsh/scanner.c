#include "mesh/io/gmsh/scanner.h"

#include <string.h>

#include "base/text/number.h"
#include "base/text/text.h"

enum {
    QUOTED_BYTES = 40 /* of a bad word, in a message */
};

static const char BLANKS[] = " \t\r";
static const char SPACES[] = " \t\r\n";
static const char END_MARK[] = "$End";

void scanner_blame(const Scanner *scanner)
{
    if (scanner->is_binary) {
        error_prefix(scanner->error, "%s: at byte %td: ", scanner->name,
                     scanner->next - scanner->start);
        return;
    }
    /* The newline that ends a file starts no line. */
    bool is_at_end = scanner->next == scanner->end && scanner->next > scanner->start;
    int line = text_line_at(scanner->start, scanner->next - is_at_end);
    error_prefix(scanner->error, "%s:%d: ", scanner->name, line);
}

static Status refuse_word(Scanner *scanner, const char *what)
{
    int length = int_min((int)strcspn(scanner->next, SPACES), QUOTED_BYTES);
    if (scanner->next == scanner->end) {
        return SCANNER_REFUSE(scanner, "the file ends where %s should be; it is cut short", what);
    }
    if (scanner->is_binary || length == 0) {
        return SCANNER_REFUSE(scanner, "%s is missing", what);
    }
    return SCANNER_REFUSE(scanner, "found \"%.*s\" where %s should be", length, scanner->next,
                          what);
}

static Status end_word(Scanner *scanner, const char *end, const char *what)
{
    if (!end || !strchr(SPACES, *end)) {
        return refuse_word(scanner, what);
    }
    scanner->next = end;
    return STATUS_OK;
}

static Status scan_bits(Scanner *scanner, int bytes, const char *what, uint64_t *bits)
{
    if (scanner->end - scanner->next < bytes) {
        scanner->next = scanner->end;
        return refuse_word(scanner, what);
    }
    *bits = 0;
    for (int byte = 0; byte < bytes; byte++) {
        *bits =
            *bits << 8 | (uint8_t)scanner->next[scanner->is_big_endian ? byte : bytes - 1 - byte];
    }
    scanner->next += bytes;
    return STATUS_OK;
}

Status scan_integer(Scanner *scanner, IntegerKind kind, const char *what, int64_t *value)
{
    if (scanner->is_binary && kind != INTEGER_TEXT) {
        uint64_t bits = 0;
        TRY(scan_bits(scanner, kind == INTEGER_INT ? 4 : scanner->size_bytes, what, &bits));
        *value = kind == INTEGER_INT ? (int32_t)bits : (int64_t)bits;
        return STATUS_OK;
    }
    scanner->next += strspn(scanner->next, BLANKS);
    return end_word(scanner, integer_parse(scanner->next, value), what);
}

Status scan_count(Scanner *scanner, IntegerKind kind, const char *what, int limit, int *count)
{
    int64_t value = 0;
    TRY(scan_integer(scanner, kind, what, &value));
    if (value < 0 || value > limit) {
        return SCANNER_REFUSE(scanner, "%s is %lld, but must be from 0 to %d", what,
                              (long long)value, limit);
    }
    *count = (int)value;
    return STATUS_OK;
}

Status scan_past_integers(Scanner *scanner, IntegerKind kind, int count, const char *what)
{
    int64_t ignored = 0;
    for (int index = 0; index < count; index++) {
        TRY(scan_integer(scanner, kind, what, &ignored));
    }
    return STATUS_OK;
}

Status scan_real(Scanner *scanner, const char *what, double *value)
{
    if (scanner->is_binary) {
        uint64_t bits = 0;
        TRY(scan_bits(scanner, sizeof bits, what, &bits));
        memcpy(value, &bits, sizeof bits);
        return STATUS_OK;
    }
    scanner->next += strspn(scanner->next, BLANKS);
    return end_word(scanner, number_parse(scanner->next, value), what);
}

void scan_line_end(Scanner *scanner)
{
    const char *end = memchr(scanner->next, '\n', (size_t)(scanner->end - scanner->next));
    scanner->next = end ? end + 1 : scanner->end;
    scan_spaces(scanner);
}

void scan_spaces(Scanner *scanner)
{
    if (!scanner->is_binary) {
        scanner->next += strspn(scanner->next, SPACES);
    }
}

void scan_record_end(Scanner *scanner)
{
    if (!scanner->is_binary) {
        scan_line_end(scanner);
    }
}

Status scan_section_start(Scanner *scanner, char name[SECTION_NAME_BYTES])
{
    scanner->next += strspn(scanner->next, SPACES);
    size_t length = strcspn(scanner->next, SPACES);
    name[0] = '\0';
    if (scanner->next == scanner->end) {
        return STATUS_OK;
    }
    if (*scanner->next != '$' || length < 2 || length > SECTION_NAME_BYTES) {
        return refuse_word(scanner, "the name of a Gmsh section, such as $MeshFormat,");
    }
    memcpy(name, scanner->next + 1, length - 1);
    name[length - 1] = '\0';
    scan_line_end(scanner);
    return STATUS_OK;
}

static bool take_end_mark(Scanner *scanner, const char *name)
{
    size_t mark = strlen(END_MARK);
    if (strncmp(scanner->next, END_MARK, mark) != 0 ||
        strncmp(scanner->next + mark, name, strlen(name)) != 0) {
        return false;
    }
    scan_line_end(scanner);
    return true;
}

Status scan_section_end(Scanner *scanner, const char *name)
{
    scanner->next += strspn(scanner->next, SPACES);
    if (take_end_mark(scanner, name)) {
        return STATUS_OK;
    }
    return SCANNER_REFUSE(scanner, "$End%s should be here, by the counts that $%s starts with",
                          name, name);
}

Status scan_skip_section(Scanner *scanner, const char *name)
{
    const char *start = scanner->next;
    for (; scanner->next < scanner->end; scanner->next++) {
        if (*scanner->next == '$' && take_end_mark(scanner, name)) {
            return STATUS_OK;
        }
    }
    scanner->next = start;
    return SCANNER_REFUSE(scanner, "$%s has no $End%s; the file is cut short", name, name);
}
