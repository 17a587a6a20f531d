#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vela/import.h>
#include <vela/usd_assets.h>

#include "cli/command.h"

enum {
    LONGEST_PATH = 1 << 16
};

typedef struct report {
    vela_stage *stage;
    double time;
    char folder[4096]; /* The working one, with a slash. */
    uint64_t prims;
    double translation_sum;
    bool failed;
    vela_error *error;
    char path[LONGEST_PATH];
} report;

static void print_text(const char *text)
{
    putchar('"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            printf("\\%c", *text);
        else if ((unsigned char)*text < ' ')
            printf("\\u%04x", *text);
        else
            putchar(*text);
    }
    putchar('"');
}

/* With few digits if they read back the same. JSON has no numbers that are not finite. */
static void print_real(double number, bool is_float)
{
    if (!isfinite(number)) {
        print_text(isnan(number) ? "nan" : number > 0 ? "inf" : "-inf");
        return;
    }
    char text[32];
    snprintf(text, sizeof text, "%.*g", is_float ? 7 : 15, number);
    if (is_float ? strtof(text, NULL) != (float)number : strtod(text, NULL) != number)
        snprintf(text, sizeof text, "%.*g", is_float ? 9 : 17, number);
    fputs(text, stdout);
}

static void print_scalar(vela_usd_value value, size_t index)
{
    vela_usd_type scalar = vela_usd_type_describe(value.type)->scalar;
    if (scalar == VELA_USD_BOOL)
        fputs(value.bools[index] ? "true" : "false", stdout);
    else if (scalar == VELA_USD_INT64)
        printf("%" PRId64, value.int64s[index]);
    else if (scalar == VELA_USD_UINT64)
        printf("%" PRIu64, value.uint64s[index]);
    else if (scalar == VELA_USD_STRING || vela_usd_text(value, index, NULL))
        print_text(value.texts[index]);
    else
        print_real(vela_usd_number(value, index, 0),
                   scalar == VELA_USD_FLOAT || scalar == VELA_USD_HALF);
}

/* Prints nested lists of the given lengths, up to a zero, and steps `index` over their numbers. */
static void print_lists(vela_usd_value value, const uint32_t *lengths, size_t *index)
{
    if (!*lengths) {
        print_scalar(value, (*index)++);
        return;
    }
    for (uint32_t i = 0; i < *lengths; i++) {
        putchar(i ? ',' : '[');
        print_lists(value, lengths + 1, index);
    }
    putchar(']');
}

static void print_value(vela_usd_value value)
{
    uint32_t components = vela_usd_type_describe(value.type)->components;
    uint32_t lengths[4] = {value.count, components > 1 ? components : 0};
    if (value.type >= VELA_USD_MATRIX2D && value.type <= VELA_USD_FRAME4D)
        lengths[1] = lengths[2] = (uint32_t)lround(sqrt(components));
    size_t index = 0;
    if (value.count)
        print_lists(value, lengths + !value.is_array, &index);
    else
        fputs("[]", stdout);
}

/* Calls `print` for each attribute that has a value, or else for each relationship. */
static void each_property(report *out, vela_prim prim, vela_usd_kind kind,
                          void (*print)(report *, vela_prim, const char *, vela_usd_value, bool))
{
    vela_usd_value names = {0}, value;
    out->failed |= !vela_prim_properties(out->stage, prim, &names, out->error);
    bool is_first = true;
    for (uint32_t i = 0; i < names.count && !out->failed; i++) {
        const char *name = names.texts[i];
        if (vela_prim_property(out->stage, prim, name).desc.kind != kind)
            continue;
        out->failed = kind == VELA_USD_ATTRIBUTE
                          ? !vela_prim_get_at(out->stage, prim, name, out->time, &value, out->error)
                          : !vela_prim_targets(out->stage, prim, name, &value, out->error);
        if (!out->failed && value.type) {
            print(out, prim, name, value, is_first);
            is_first = false;
        }
    }
}

static void print_member(report *out, vela_prim prim, const char *name, vela_usd_value value,
                         bool is_first)
{
    (void)out, (void)prim;
    fputs(is_first ? "" : ",", stdout);
    print_text(name);
    putchar(':');
    print_value(value);
}

static const char *path_of(report *out, vela_prim prim)
{
    vela_prim_path(out->stage, prim, out->path, sizeof out->path);
    return out->path;
}

static const char *shown_layer(const report *out, const vela_usd_layer *layer)
{
    const char *path = vela_stage_layer_path(out->stage, layer);
    size_t length = strlen(out->folder);
    return strncmp(path, out->folder, length) == 0 ? path + length : path;
}

static void print_json(void *user, vela_prim prim, const vela_usd_matrix *world)
{
    report *out = user;
    vela_prim_info info = vela_prim_describe(out->stage, prim);
    fputs(out->prims++ ? ",\n{\"path\":" : "{\"path\":", stdout);
    print_text(path_of(out, prim));
    fputs(",\"type\":", stdout);
    print_text(info.type_name);
    fputs(",\"attributes\":{", stdout);
    each_property(out, prim, VELA_USD_ATTRIBUTE, print_member);
    fputs("},\"relationships\":{", stdout);
    each_property(out, prim, VELA_USD_RELATIONSHIP, print_member);
    putchar('}');
    if (info.is_xformable) {
        fputs(",\"world\":", stdout);
        print_value(vela_usd_array(VELA_USD_DOUBLE, world->m, 16));
    }
    putchar('}');
}

static void print_stack(void *user, vela_prim prim, const vela_usd_matrix *world)
{
    (void)world;
    report *out = user;
    fputs(out->prims++ ? ",\n" : "", stdout);
    print_text(path_of(out, prim));
    fputs(":[", stdout);
    vela_opinion opinion;
    for (uint32_t i = 0; (opinion = vela_prim_opinion(out->stage, prim, NULL, i)).layer; i++) {
        fputs(i ? ",[" : "[", stdout);
        print_text(shown_layer(out, opinion.layer));
        putchar(',');
        vela_usd_spec_path(opinion.layer, opinion.spec, out->path, sizeof out->path);
        print_text(out->path);
        putchar(']');
    }
    putchar(']');
}

static void print_line(report *out, vela_prim prim, const char *name, vela_usd_value value,
                       bool is_first)
{
    (void)is_first;
    printf("    %s = ", name);
    if (value.count > 8)
        printf("(%u items)", value.count);
    else
        print_value(value);
    vela_property property = vela_prim_property(out->stage, prim, name);
    vela_opinion source =
        property.samples.type && !isnan(out->time) ? property.samples_source : property.source;
    if (!source.layer)
        source = vela_prim_opinion(out->stage, prim, name, 0);
    printf("  # %s\n", shown_layer(out, source.layer));
}

static void print_plain(void *user, vela_prim prim, const vela_usd_matrix *world)
{
    (void)world;
    report *out = user;
    vela_prim_info info = vela_prim_describe(out->stage, prim);
    printf("%s%s%s%s", path_of(out, prim), *info.type_name ? " " : "", info.type_name,
           info.is_instance ? " (instance)" : "");
    vela_usd_value sets = {0};
    out->failed |= !vela_prim_variant_sets(out->stage, prim, &sets, out->error);
    for (uint32_t i = 0; i < sets.count; i++)
        printf(" {%s=%s}", sets.entries[i].key, sets.entries[i].value.texts[0]);
    putchar('\n');
    each_property(out, prim, VELA_USD_ATTRIBUTE, print_line);
    each_property(out, prim, VELA_USD_RELATIONSHIP, print_line);
}

static void add_to_summary(void *user, vela_prim prim, const vela_usd_matrix *world)
{
    (void)prim;
    report *out = user;
    out->prims++;
    out->translation_sum += world->m[3][0] + world->m[3][1] + world->m[3][2];
}

static void print_prims(report *out, const char *before, vela_stage_visit_function *print,
                        const char *after)
{
    fputs(before, stdout);
    if (!vela_stage_visit(out->stage, vela_stage_root(out->stage), out->time, print, out,
                          out->error))
        out->failed = true;
    fputs(after, stdout);
}

/* The last becomes the command's error. */
static bool report_faults(const vela_stage *stage, vela_error *error)
{
    uint32_t count;
    const vela_stage_fault *faults = vela_stage_faults(stage, &count);
    fflush(stdout);
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            vela_error_print(error);
        vela_error_set(error, faults[i].code, "%s", faults[i].message);
    }
    return count == 0;
}

static double read_number(const char *option, const char *text, double otherwise)
{
    char *end = NULL;
    double number = text ? strtod(text, &end) : otherwise;
    if (text && (end == text || *end || !isfinite(number)))
        cli_misuse(&cli_compose, "--%s takes a number, not '%s'", option, text);
    return number;
}

static bool run(int argc, char **argv, vela_error *error)
{
    const char *json = NULL, *stacks = NULL, *summary = NULL, *time = NULL, *unloaded = NULL,
               *limit = NULL;
    cli_syntax syntax = {
        .command = &cli_compose,
        .least_operands = 1,
        .most_operands = 1,
        .options = {{"json", NULL, "each prim's type, values, targets and world matrix", &json},
                    {"stacks", NULL, "each prim's specs, strongest first, as JSON", &stacks},
                    {"summary", NULL, "count the prims and add up their world positions", &summary},
                    {"time-code", "CODE", "values at this time, in place of defaults", &time},
                    {"unloaded", NULL, "leave payloads out", &unloaded},
                    {"max-prims", "N", "the limit; default: 10000000", &limit}},
    };
    vela_stage_desc desc = {.path = cli_parse(&syntax, argc, argv)[0]};
    if (!!json + !!stacks + !!summary > 1)
        cli_misuse(&cli_compose, "give only one of --json, --stacks and --summary");
    desc.unloaded = unloaded;
    desc.max_prims =
        (uint32_t)fmax(1, fmin(read_number("max-prims", limit, VELA_MAX_STAGE_PRIMS), UINT32_MAX));
    report out = {.time = read_number("time-code", time, VELA_DEFAULT_TIME), .error = error};
    if (getcwd(out.folder, sizeof out.folder - 1))
        out.folder[strlen(out.folder)] = '/';

    vela_assets *models = vela_assets_create(NULL, error);
    desc.open = vela_assets_open_file_layer;
    desc.user = models;
    if (!models || !vela_default_importers_register(models, error) ||
        !(out.stage = vela_stage_open(&desc, error))) {
        vela_assets_destroy(models);
        return false;
    }
    if (json) {
        print_prims(&out, "{\"prims\":[\n", print_json, "\n]}\n");
    } else if (stacks) {
        print_prims(&out, "{\n", print_stack, "\n}\n");
    } else if (summary) {
        print_prims(&out, "", add_to_summary, "");
        printf("{\"prims\": %" PRIu64 ", \"translation_sum\": ", out.prims);
        print_real(out.translation_sum, false);
        puts("}");
    } else {
        print_prims(&out, "", print_plain, "");
    }
    bool done = !out.failed && report_faults(out.stage, error);
    vela_stage_destroy(out.stage);
    vela_assets_destroy(models);
    return done;
}

const cli_command cli_compose = {
    .name = "compose",
    .synopsis = "LAYER [OPTION...]",
    .summary = "print the stage that a USD layer composes to",
    .details =
        "Prints each prim with its values, and the layer that each comes from. If a layer is\n"
        "missing or links make a cycle, it prints the rest, names the fault and exits with 1.",
    .run = run,
};
