#include "base/c_locale.h"

int c_locale_snprintf(char *text, size_t bytes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = c_locale_vsnprintf(text, bytes, format, arguments);
    va_end(arguments);
    return length;
}
