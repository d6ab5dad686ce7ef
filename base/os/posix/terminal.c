#define _DEFAULT_SOURCE

#include "base/os/terminal.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/os/memory.h"

enum {
    USUAL_COLUMNS = 80
};

char **terminal_begin(char **words)
{
    return words;
}

static void on_interrupt(int signal_number)
{
    (void)signal_number;
    if (terminal_note_interrupt()) {
        _exit(INTERRUPTED_EXIT_STATUS);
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
