/* Takes the place of the whole program's malloc, so the libraries' allocations fail too. */
#pragma once

typedef struct HeapTally {
    long allocations; /* that were asked for */
    long unfreed;
} HeapTally;

/* Between these, this thread's allocation number `failing` fails, counted from 0; with -1, none
 * does. Other threads are spared, since a sanitizer allocates as one starts. */
void heap_watch(long failing);
HeapTally heap_stop(void);
