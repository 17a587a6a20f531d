#include "cli/command.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* What getopt_long returns for an option without a letter, plus its position. */
#define FIRST_CODE 256

void cli_misuse(const cli_command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "error: ");
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nusage: vela %s %s\nSee 'vela %s --help'.\n", command->name,
            command->synopsis, command->name);
    exit(2);
}

static _Noreturn void show_help(const cli_syntax *syntax)
{
    const cli_command *command = syntax->command;
    printf("usage: vela %s %s\n\n%s\n\n", command->name, command->synopsis, command->details);
    for (const cli_option *option = syntax->options; option->name; option++) {
        char form[64];
        snprintf(form, sizeof form, "%s %s", option->name,
                 option->argument ? option->argument : "");
        if (option->letter)
            printf("  -%c, --%-16s %s\n", option->letter, form, option->help);
        else
            printf("      --%-16s %s\n", form, option->help);
    }
    printf("  -h, --%-16s show this text\n", "help");
    exit(0);
}

typedef struct getopt_tables {
    char letters[2 * CLI_MAX_OPTIONS + 3];
    struct option names[CLI_MAX_OPTIONS + 2];
} getopt_tables;

static getopt_tables make_tables(const cli_syntax *syntax)
{
    getopt_tables tables = {.letters = ":h"};
    int count = 0, letter_count = 2;
    for (const cli_option *option = syntax->options; option->name; option++, count++) {
        tables.names[count] = (struct option){
            .name = option->name,
            .has_arg = option->argument ? required_argument : no_argument,
            .val = option->letter ? option->letter : FIRST_CODE + count,
        };
        if (option->letter)
            tables.letters[letter_count++] = option->letter;
        if (option->letter && option->argument)
            tables.letters[letter_count++] = ':';
    }
    tables.names[count] = (struct option){.name = "help", .val = 'h'};
    return tables;
}

char **cli_parse(const cli_syntax *syntax, int argc, char **argv)
{
    const cli_command *command = syntax->command;
    getopt_tables tables = make_tables(syntax);
    for (int code; (code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1;) {
        if (code == 'h')
            show_help(syntax);
        if (code == ':')
            cli_misuse(command, "%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt && optopt < FIRST_CODE)
            cli_misuse(command, "unknown option -%c", optopt);
        if (code == '?')
            cli_misuse(command, "unknown option %s", argv[optind - 1]);
        for (int i = 0; syntax->options[i].name; i++) {
            const cli_option *option = &syntax->options[i];
            if (tables.names[i].val == code)
                *option->value = option->argument ? optarg : option->name;
        }
    }
    if (argc - optind < syntax->least_operands)
        cli_misuse(command, "an argument is missing");
    if (argc - optind > syntax->most_operands)
        cli_misuse(command, "unexpected argument '%s'", argv[optind + syntax->most_operands]);
    return argv + optind;
}
