/* Signals and the terminal. For a program only: these are the process's, so no library may call
 * them. */
#pragma once

/* From now on Ctrl-C asks the work to stop, and a second one, a moment later, ends the program. A
 * file that reaches the size limit is then an error, as a full disk is. Large blocks of memory go
 * back to the system as soon as they are freed. */
void terminal_own_process(void);

/* In the form of a cancel callback; `context` is not used. */
int terminal_is_interrupted(void *context);

/* The columns of the terminal at standard error; 0 if that is not one, or cannot redraw a line. */
int terminal_columns(void);
