/* What the commands share: their description, and the reading of their arguments. */
#ifndef VELA_CLI_COMMAND_H
#define VELA_CLI_COMMAND_H

#include <vela/error.h>

#define CLI_MAX_OPTIONS 16

typedef struct cli_command {
    const char *name;
    const char *synopsis; /* What follows the name. */
    const char *summary;  /* One line, for the list of commands. */
    const char *details;  /* For --help, before the options. */
    /* argv[0] is the name. Returns false, with `error` filled, for an exit status of 1. */
    bool (*run)(int argc, char **argv, vela_error *error);
} cli_command;

extern const cli_command cli_view, cli_render, cli_inspect, cli_compose, cli_assets, cli_graph,
    cli_cook, cli_new, cli_run, cli_trigger, cli_edit;

typedef struct cli_option {
    const char *name;
    const char *argument; /* What to call it in the help. NULL if it takes none. */
    const char *help;
    const char **value; /* If the option is given, set to its argument, or else to its name. */
    char letter;
} cli_option;

typedef struct cli_syntax {
    const cli_command *command;
    int least_operands, most_operands;
    cli_option options[CLI_MAX_OPTIONS]; /* Up to the first with no name. */
} cli_syntax;

/* Returns the operands, followed by NULL. Exits after --help, and on wrong usage. */
char **cli_parse(const cli_syntax *syntax, int argc, char **argv);

/* Says what is wrong with the command line, and exits with status 2. */
_Noreturn void cli_misuse(const cli_command *command, const char *format, ...) VELA_PRINTF(2, 3);

#endif
