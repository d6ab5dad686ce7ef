/* Morton's order of the cells of a grid, in which cells that are near in space mostly stay so. */
#pragma once

#include <stdint.h>

/* Puts two zeros between each two of 21 bits. */
static inline uint64_t spread_bits(uint64_t bits)
{
    bits = (bits | bits << 32) & 0x001f00000000ffffU;
    bits = (bits | bits << 16) & 0x001f0000ff0000ffU;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fU;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3U;
    return (bits | bits << 2) & 0x1249249249249249U;
}
