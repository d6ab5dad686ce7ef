/* Reads the quads of a slot's columns. Where one Lanes holds a whole bin, the rows around the bin,
 * its halo, are gathered once and kept in registers. gpu/solver/halos.h describes the tables. */
#pragma once

#include "gpu/kernels/solver/blocks.h"

typedef struct Halo {
    GLOBAL const float *quads;
    GLOBAL const int *columns;
    GLOBAL const int *places;
    int first_far;
    Lanes3 parts[1 + HALO_PARTS]; /* the bin's own rows come first */
} Halo;

#ifdef HAS_LANE_TABLES
INLINE Lanes3 lanes3_from_two(const Lanes3 *tables, LaneInts places)
{
    return lanes3(lanes_from_two(tables[0].x, tables[1].x, places),
                  lanes_from_two(tables[0].y, tables[1].y, places),
                  lanes_from_two(tables[0].z, tables[1].z, places));
}
#endif

INLINE void halo_gather(Halo *halo, GLOBAL const int *halo_rows, int bin, Lanes3 own)
{
    halo->parts[0] = own;
#ifdef HAS_LANE_TABLES
    prefetch_ints(halo_rows, (bin + 2) * HALO_ROWS, HALO_PARTS);
    prefetch_fields((GLOBAL const float *)halo->places, halo->first_far / 4 + 4, 4);
    UNROLLED
    for (int part = 0; part < HALO_PARTS; part++) {
        halo->parts[1 + part] =
            gather_quads(halo->quads, halo_rows + bin * HALO_ROWS + part * BIN_ROWS).v;
    }
#else
    (void)halo_rows;
    (void)bin;
#endif
}

/* Each column's, less its row's. */
INLINE Lanes3 halo_difference(const Halo *halo, unsigned slot, int lane)
{
#ifdef HAS_LANE_TABLES
    if (slot < (unsigned)halo->first_far) {
        LaneInts places =
            ints_load_bytes((GLOBAL const unsigned char *)halo->places, (int)slot * BIN_ROWS);
        Lanes3 found = lanes3_select(ints_equal(places & 2 * BIN_ROWS, ints_splat(0)),
                                     lanes3_from_two(halo->parts, places),
                                     lanes3_from_two(halo->parts + 2, places));
        return lanes3_sub(found, halo->parts[0]);
    }
#else
    prefetch_ints(halo->columns, ((int)slot + BIN_ROWS) * BIN_ROWS, 1);
#endif
    return lanes3_sub(gather_quads(halo->quads, halo->columns + slot * BIN_ROWS + lane).v,
                      halo->parts[0]);
}

/* As gather_quads in the lanes whose row is in the bin. `own` are the quads of this part of it. */
INLINE Quads quads_in_bin(GLOBAL const float *base, GLOBAL const int *rows, Quads own)
{
#ifdef HAS_LANE_TABLES
    (void)base;
    LaneInts places = ints_load(rows, 0);
    return quads(lanes3(lanes_from_one(own.v.x, places), lanes_from_one(own.v.y, places),
                        lanes_from_one(own.v.z, places)),
                 lanes_from_one(own.w, places));
#else
    (void)own;
    return gather_quads(base, rows);
#endif
}
