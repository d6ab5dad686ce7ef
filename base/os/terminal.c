#define _DEFAULT_SOURCE

#include "base/os/terminal.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/os/clock.h"
#include "base/os/memory.h"

enum {
    USUAL_COLUMNS = 80,
    /* Some programs pass one Ctrl-C on twice, so one that follows sooner is the same one. */
    IMPATIENT_SECONDS = 2
};

static atomic_long interrupted_at; /* seconds of the monotonic clock, plus one; 0 for never */

static void on_interrupt(int signal_number)
{
    (void)signal_number;
    long now = (long)clock_seconds() + 1;
    long first = 0;
    if (!atomic_compare_exchange_strong(&interrupted_at, &first, now) &&
        now - first >= IMPATIENT_SECONDS) {
        _exit(128 + SIGINT);
    }
}

void terminal_own_process(void)
{
    struct sigaction stop = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    struct sigaction ignore = {.sa_handler = SIG_IGN};
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    sigaction(SIGXFSZ, &ignore, NULL);
    memory_return_large_blocks();
}

int terminal_is_interrupted(void *context)
{
    (void)context;
    return atomic_load(&interrupted_at) != 0;
}

int terminal_columns(void)
{
    const char *kind = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (kind && strcmp(kind, "dumb") == 0)) {
        return 0;
    }
    struct winsize size = {0};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
                                                                       : USUAL_COLUMNS;
}
