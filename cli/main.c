#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/command.h"

static const cli_command *const commands[] = {&cli_view,    &cli_render, &cli_inspect, &cli_compose,
                                              &cli_assets,  &cli_graph,  &cli_cook,    &cli_new,
#ifdef CLI_HAS_EDITOR
                                              &cli_edit,
#endif
#ifdef CLI_HAS_SCRIPTS
                                              &cli_run,
#endif
                                              &cli_trigger, NULL};

static void list_commands(FILE *file)
{
    fprintf(file, "usage: vela COMMAND [ARGUMENT...]\n\n");
    for (const cli_command *const *command = commands; *command; command++)
        fprintf(file, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fprintf(file, "\nEach command has --help, and 'vela --version' prints the version.\n"
                  "Exit status: 0 when done, 1 if the input has a fault, 2 on wrong usage.\n");
}

static int run(const cli_command *command, int argc, char **argv)
{
    vela_error error = {0};
    bool done = command->run(argc, argv, &error);
    if (done && (fflush(stdout) != 0 || ferror(stdout)))
        done = vela_error_set(&error, VELA_ERROR_IO, "standard output: %s", strerror(errno));
    return done ? 0 : vela_error_print(&error);
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    for (const cli_command *const *command = commands; *command; command++) {
        if (strcmp(name, (*command)->name) == 0)
            return run(*command, argc - 1, argv + 1);
    }
    if (strcmp(name, "--version") == 0) {
        printf("vela %s\n", VELA_VERSION);
        return 0;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        list_commands(stdout);
        return 0;
    }
    if (argc > 1)
        fprintf(stderr, "error: unknown command '%s'\n", name);
    list_commands(stderr);
    return 2;
}
