#include <errno.h>
#include <string.h>
#include <vela/trigger_graph.h>

#include "cli/command.h"

/* Such as "front_door" for "levels/Front door.trigger". */
static void name_after(const char *path, char name[VELA_MAX_TRIGGER_NAME + 1])
{
    const char *at = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    size_t length = 0;
    for (; *at && *at != '.' && length < VELA_MAX_TRIGGER_NAME; at++) {
        char letter = *at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at;
        if ((letter >= 'a' && letter <= 'z') || (length && letter >= '0' && letter <= '9'))
            name[length++] = letter;
        else if (length && name[length - 1] != '_')
            name[length++] = '_';
    }
    name[length - (length && name[length - 1] == '_')] = 0;
    if (!length)
        memcpy(name, "graph", sizeof "graph");
}

static void list_pins(const vela_trigger_kind *kind, bool outputs)
{
    const char *separator = outputs ? "    out: " : "    in:  ";
    for (const vela_trigger_pin *pin = kind->pins; pin < kind->pins + kind->pin_count; pin++) {
        if (pin->is_output == outputs) {
            printf("%s%s (%s)", separator, pin->name, vela_trigger_type_name(pin->type));
            separator = ", ";
        }
    }
    if (*separator == ',')
        putchar('\n');
}

static void list_kinds(const vela_trigger_graph *graph)
{
    const vela_trigger_kind *kind;
    for (uint32_t i = 0; (kind = vela_trigger_kind_at(graph, i)); i++) {
        printf("%s [%s]: %s\n", kind->name, kind->group, kind->help);
        list_pins(kind, false);
        list_pins(kind, true);
    }
    puts("\nFunctions, for the code of kinds:");
    uint32_t count;
    const vela_trigger_native *natives = vela_trigger_builtins(&count);
    for (uint32_t i = 0; i < count; i++)
        printf("    %s\n", natives[i].declaration);
}

static void write_for_make(FILE *file, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (strchr(" #$", text[i]))
            fputc(text[i] == '$' ? '$' : '\\', file);
        fputc(text[i], file);
    }
}

static void write_rule(FILE *file, const vela_trigger_graph *graph, const char *path,
                       const char *output)
{
    const char *slash = strrchr(path, '/'), *include;
    write_for_make(file, output, strlen(output));
    fputs(": ", file);
    write_for_make(file, path, strlen(path));
    for (uint32_t i = 0; (include = vela_trigger_include_at(graph, i)); i++) {
        fputc(' ', file);
        write_for_make(file, path, slash ? (size_t)(slash + 1 - path) : 0);
        write_for_make(file, include, strlen(include));
    }
    fputc('\n', file);
}

static bool finish_file(FILE *file, const char *path, vela_error *error)
{
    bool failed = !file || ferror(file);
    if ((file && fclose(file) != 0) || failed)
        return vela_error_set(error, VELA_ERROR_IO, "%s: %s", path, strerror(errno));
    return true;
}

static bool write_code(const char *code, const char *path, vela_error *error)
{
    FILE *file = path ? fopen(path, "w") : stdout;
    if (file)
        fputs(code, file);
    return !path || finish_file(file, path, error);
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && !strcmp(text + strlen(text) - strlen(end), end);
}

static bool run(int argc, char **argv, vela_error *error)
{
    const char *c = NULL, *js = NULL, *output = NULL, *name = NULL, *rule = NULL, *kinds = NULL;
    cli_syntax syntax = {
        .command = &cli_trigger,
        .most_operands = 1,
        .options = {{"c", NULL, "export C", &c},
                    {"js", NULL, "export JavaScript", &js},
                    {"output", "OUT", "a .c or .js file, in place of standard output", &output,
                     'o'},
                    {"name", "NAME", "C defines NAME_trigger; default: from FILE", &name},
                    {"depfile", "FILE", "also write a rule for Make with what OUT needs", &rule},
                    {"kinds", NULL, "list the kinds of node, with FILE's own", &kinds}},
    };
    const char *path = cli_parse(&syntax, argc, argv)[0];
    bool is_c = c || (output && ends_with(output, ".c"));
    bool is_js = js || (output && ends_with(output, ".js"));
    if (is_c + is_js + !!kinds > 1)
        cli_misuse(&cli_trigger, "ask for only one of C, JavaScript and --kinds");
    if (output && !ends_with(output, is_c ? ".c" : ".js"))
        cli_misuse(&cli_trigger, "OUT must end with .c or .js");
    if ((!path && !kinds) || (rule && !output))
        cli_misuse(&cli_trigger, path ? "--depfile needs --output" : "FILE is missing");

    vela_trigger_graph *graph = vela_trigger_graph_create(&(vela_trigger_graph_desc){path}, error);
    bool done = graph;
    if (graph && kinds) {
        list_kinds(graph);
    } else if (graph && path) {
        char made[VELA_MAX_TRIGGER_NAME + 1];
        name_after(path, made);
        const char *code = vela_trigger_export(
            graph, is_js ? VELA_TRIGGER_JAVASCRIPT : VELA_TRIGGER_C, name ? name : made, error);
        done = code && (!(is_c || is_js) || write_code(code, output, error));
        if (done && rule && output) {
            FILE *file = fopen(rule, "w");
            if (file)
                write_rule(file, graph, path, output);
            done = finish_file(file, rule, error);
        }
    }
    vela_trigger_graph_destroy(graph);
    return done;
}

const cli_command cli_trigger = {
    .name = "trigger",
    .synopsis = "[FILE] [OPTION...]",
    .summary = "check a trigger graph, or export it to C or JavaScript",
    .details = "With no options it checks a .trigger file, and prints nothing if that is sound.",
    .run = run,
};
