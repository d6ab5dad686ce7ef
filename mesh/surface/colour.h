/* A material's colour in one int: 1 + 0xRRGGBB in sRGB, so that zeroed memory has none. */
#pragma once

#include "base/math/vec.h"

enum {
    NO_COLOUR = 0
};

/* From linear red, green and blue, which are clamped to 0 to 1 (IEC 61966-2-1). */
static inline int colour_from_linear(const double rgb[3])
{
    int code = 0;
    for (int k = 0; k < 3; k++) {
        double linear = clamped(rgb[k], 0, 1);
        double level = linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
        code = code << 8 | (int)lround(255 * level);
    }
    return 1 + code;
}
