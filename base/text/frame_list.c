#include "base/text/frame_list.h"

#include <string.h>

#include "base/text/number.h"

/* "7", "7-9" or "7-". Gives its end, or NULL. */
static const char *parse_range(const char *text, FrameRange *range)
{
    text = integer_parse(text + strspn(text, " "), &range->first);
    range->last = range->first;
    if (text && *text == '-') {
        const char *end = integer_parse(text + 1, &range->last);
        range->last = end ? range->last : INT64_MAX;
        text = end ? end : text + 1;
    }
    return range->first >= 0 && range->last >= range->first ? text : NULL;
}

bool frame_list_parse(const char *text, FrameList *list)
{
    list->count = 0;
    while (list->count < MAX_FRAME_RANGES) {
        text = parse_range(text, &list->ranges[list->count++]);
        if (!text || *text != ',') {
            return text && *text == '\0';
        }
        text++;
    }
    return false;
}

bool frame_list_has(const FrameList *list, int frame)
{
    for (int range = 0; range < list->count; range++) {
        if (frame >= list->ranges[range].first && frame <= list->ranges[range].last) {
            return true;
        }
    }
    return false;
}
