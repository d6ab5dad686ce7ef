/* Frames as a user lists them: "0,5-9,40-". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    MAX_FRAME_RANGES = 64
};

typedef struct FrameRange {
    int64_t first, last;
} FrameRange;

typedef struct FrameList {
    FrameRange ranges[MAX_FRAME_RANGES];
    int count;
} FrameList;

/* False for text that is no such list. */
bool frame_list_parse(const char *text, FrameList *list);
bool frame_list_has(const FrameList *list, int frame);
