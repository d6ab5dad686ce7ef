#include "base/c_locale.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

/* Without it, the C runtime rounds a tie away from zero, and not to even as all others do. */
enum {
    STANDARD_ROUNDING = 1 << 5
};

/* This is vsnprintf with a locale. _vsnprintf_l gives -1 for a text that does not fit. */
int c_locale_vsnprintf(char *text, size_t bytes, const char *format, va_list arguments)
{
    _locale_t locale = _create_locale(LC_NUMERIC, "C");
    int length =
        __stdio_common_vsprintf(_CRT_INTERNAL_PRINTF_STANDARD_SNPRINTF_BEHAVIOR | STANDARD_ROUNDING,
                                text, bytes, format, locale, arguments);
    _free_locale(locale);
    return length;
}

double c_locale_strtod(const char *text)
{
    _locale_t locale = _create_locale(LC_NUMERIC, "C");
    double value = _strtod_l(text, NULL, locale);
    _free_locale(locale);
    return value;
}
