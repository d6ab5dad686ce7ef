#include "base/os/terminal.h"

#include <stdatomic.h>

#include "base/os/clock.h"

enum {
    /* Some programs pass one Ctrl-C on twice, so one that follows sooner is the same one. */
    IMPATIENT_SECONDS = 2
};

static atomic_long interrupted_at; /* seconds of the monotonic clock, plus one; 0 for never */

bool terminal_note_interrupt(void)
{
    long now = (long)clock_seconds() + 1;
    long first = 0;
    return !atomic_compare_exchange_strong(&interrupted_at, &first, now) &&
           now - first >= IMPATIENT_SECONDS;
}

int terminal_is_interrupted(void *context)
{
    (void)context;
    return atomic_load(&interrupted_at) != 0;
}
