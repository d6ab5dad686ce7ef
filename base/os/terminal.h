/* Signals and the terminal. For a program only: these are the process's, so no library may call
 * them. */
#pragma once

#include <stdbool.h>

enum {
    INTERRUPTED_EXIT_STATUS = 130 /* as a shell gives for Ctrl-C */
};

/* Call it first, with main's words. It gives them in UTF-8, or NULL when out of memory. From then
 * on the standard streams take UTF-8, and change no line's end. */
char **terminal_begin(char **words);

/* From now on Ctrl-C asks the work to stop, and a second one, a moment later, ends the program. A
 * file that reaches the size limit is then an error, as a full disk is. Large blocks of memory go
 * back to the system as soon as they are freed. */
void terminal_own_process(void);

/* For the handler of Ctrl-C. True if the program is to end at once. */
bool terminal_note_interrupt(void);

/* In the form of a cancel callback; `context` is not used. */
int terminal_is_interrupted(void *context);

/* The columns of the terminal at standard error; 0 if that is not one, or cannot redraw a line. */
int terminal_columns(void);
