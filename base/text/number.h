/* Numbers to and from text: correctly rounded, fast, and with a decimal point in any locale. */
#pragma once

#include <stdint.h>

enum {
    NUMBER_BYTES = 32, /* enough for any printed number and a NUL */
    FLOAT_DIGITS = 9,  /* that give back the same float */
    DOUBLE_DIGITS = 17
};

/* Each reads the number that `text` starts with and returns its end, or NULL if there is none.
 * The first takes decimals such as "+1", ".5" and "1e-003", not "nan" or "inf"; one that is too
 * large gives infinity. The second stops growing at 10^18. */
const char *number_parse(const char *text, double *value);
const char *integer_parse(const char *text, int64_t *value);

/* Each writes up to NUMBER_BYTES, the last a NUL, and returns where that is. The first prints what
 * "%.*g" does, for 1 to 17 digits. */
char *number_print(char *text, double value, int digits);
char *integer_print(char *text, int64_t value);
