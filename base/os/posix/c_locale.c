#define _DEFAULT_SOURCE

#include "base/c_locale.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

/* Changes this thread's locale only. In glibc, making the "C" locale allocates nothing. */
static locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t before)
{
    locale_t made = uselocale(before);
    if (made != before) {
        freelocale(made);
    }
}

int c_locale_vsnprintf(char *text, size_t bytes, const char *format, va_list arguments)
{
    locale_t before = enter_c_locale();
    int length = vsnprintf(text, bytes, format, arguments);
    leave_c_locale(before);
    return length;
}

double c_locale_strtod(const char *text)
{
    locale_t before = enter_c_locale();
    double value = strtod(text, NULL);
    leave_c_locale(before);
    return value;
}
