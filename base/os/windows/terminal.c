#include "base/os/terminal.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/os/windows/wide.h"

#include <shellapi.h>

/* The console outlives the program, so it is left as it was found. */
static UINT code_page_before;
static DWORD mode_before;

static void restore_console(void)
{
    (void)fflush(stdout);
    SetConsoleOutputCP(code_page_before);
    SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), mode_before);
}

static void set_up_streams(void)
{
    (void)_setmode(_fileno(stdout), _O_BINARY);
    (void)_setmode(_fileno(stderr), _O_BINARY);
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    if (GetConsoleMode(console, &mode_before)) {
        SetConsoleMode(console, mode_before | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    code_page_before = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    (void)atexit(restore_console);
}

/* main's own words are in a code page that lacks most letters. */
char **terminal_begin(char **words)
{
    set_up_streams();
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    words = wide ? calloc((size_t)count + 1, sizeof *words) : NULL;
    for (int index = 0; words && index < count; index++) {
        size_t bytes =
            (size_t)WideCharToMultiByte(CP_UTF8, 0, wide[index], -1, NULL, 0, NULL, NULL);
        words[index] = malloc(bytes);
        if (!words[index] || !wide_to_utf8(wide[index], words[index], bytes)) {
            words = NULL;
        }
    }
    LocalFree(wide);
    return words;
}

static BOOL WINAPI on_interrupt(DWORD event)
{
    bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    if (is_key && terminal_note_interrupt()) {
        restore_console();
        TerminateProcess(GetCurrentProcess(), INTERRUPTED_EXIT_STATUS);
    }
    return is_key;
}

void terminal_own_process(void)
{
    SetConsoleCtrlHandler(on_interrupt, TRUE);
}

int terminal_columns(void)
{
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    CONSOLE_SCREEN_BUFFER_INFO screen;
    bool can_redraw = GetConsoleMode(console, &mode) &&
                      (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) &&
                      GetConsoleScreenBufferInfo(console, &screen);
    return can_redraw ? screen.srWindow.Right - screen.srWindow.Left + 1 : 0;
}
