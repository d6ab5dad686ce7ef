/* For devices whose Lanes hold a whole bin: each bin's columns as places in a small table, which a
 * product keeps in registers. See kernels/solver/halo.h. */
#pragma once

#include "gpu/buffer.h"

/* A zeroed Halos is empty. */
typedef struct Halos {
    IntArray rows;    /* HALO_ROWS a bin: of other bins, in the order that its slots need them */
    ByteArray places; /* for each column: its lane, or else BIN_ROWS plus its place in the halo */
    /* By row: one more than its place for the bin at hand, or 0. Empty if unused. */
    ByteArray marks;

    struct {
        Buffer *rows, *places;
    } device;
} Halos;

/* On any other device, the halos stay empty. */
Status halos_start(Halos *halos, const Device *device, int bin_count);

/* Adds the next bin, whose slots are the last of `columns`. Gives the first of them that needs more
 * rows than the halo has room for, or else their end. */
Status halos_add(Halos *halos, const IntArray *columns, int first_slot, int *first_far);
Status halos_upload(Halos *halos, Device *device);
void halos_free(Halos *halos);
