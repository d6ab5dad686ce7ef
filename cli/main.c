/* The command line. Of the library it uses pleat.h alone. */
#include <stdio.h>
#include <string.h>

#include "base/os/terminal.h"
#include "cli/arguments.h"
#include "cli/output.h"

/* In the order of the help. */
static const Command *const COMMANDS[] = {
    &SIMULATE_COMMAND, &REMESH_COMMAND, &FILL_COMMAND,    &INFO_COMMAND, &INSPECT_COMMAND,
    &VIEW_COMMAND,     &EXPORT_COMMAND, &DEVICES_COMMAND, NULL,
};

static void print_help(FILE *stream)
{
    (void)fprintf(stream,
                  "Usage: pleat COMMAND [ARGUMENT]...\n\n"
                  "Simulates cloth on a mesh that adapts as it moves, and soft solids.\n\n");
    for (const Command *const *command = COMMANDS; *command; command++) {
        (void)fprintf(stream, "  %-10s %s\n", (*command)->name, (*command)->summary);
    }
    (void)fprintf(stream, "\nFor a command's options, run: pleat COMMAND --help\n"
                          "For the version, run: pleat --version\n");
}

static Exit run_command(const Command *command, char **words)
{
    if (asks_for_help(words)) {
        print_command_help(command);
        return EXIT_DONE;
    }
    Call call = {command, json_object(), pleat_create()};
    Exit status = call.arguments && call.pleat ? parse_arguments(command, words, call.arguments)
                                               : print_no_memory();
    if (status == EXIT_DONE) {
        terminal_own_process();
        pleat_set_callbacks(call.pleat, NULL, terminal_is_interrupted, NULL);
        status = command->run(&call);
    }
    pleat_destroy(call.pleat);
    json_decref(call.arguments);
    return status;
}

/* `words` follow the program's name. */
static Exit run(char **words)
{
    if (!words[0]) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    for (const Command *const *command = COMMANDS; *command; command++) {
        if (strcmp((*command)->name, words[0]) == 0) {
            return run_command(*command, words + 1);
        }
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("pleat %s\n", pleat_version());
        return EXIT_DONE;
    }
    if (strcmp(words[0], "help") == 0 || (words[0][0] == '-' && asks_for_help(words))) {
        print_help(stdout);
        return EXIT_DONE;
    }
    return print_usage_error(NULL, "\"%s\" is not a command", words[0]);
}

int main(int count, char **words)
{
    words = terminal_begin(words);
    Exit status = words ? run(count > 0 ? words + 1 : words) : print_no_memory();
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_DONE) {
        print_message("error: cannot write to standard output");
        status = EXIT_FAILED;
    }
    return (int)status;
}
