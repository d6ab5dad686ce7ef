#include "base/warning.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/c_locale.h"

Status warn(WarningArray *warnings, const char *code, int frame, Vec3 position, const char *format,
            ...)
{
    Warning warning = {.frame = frame, .position = position};
    (void)snprintf(warning.code, sizeof warning.code, "%s", code);
    va_list arguments;
    va_start(arguments, format);
    (void)c_locale_vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    return array_push(warnings, warning);
}

Status warn_once(WarningArray *warnings, const char *code, int frame, Vec3 position,
                 const char *message)
{
    for (int index = warnings->count - 1; index >= 0 && warnings->items[index].frame == frame;
         index--) {
        if (strcmp(warnings->items[index].code, code) == 0) {
            return STATUS_OK;
        }
    }
    return warn(warnings, code, frame, position, "%s", message);
}
