#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vela/pack.h>
#include <vela/project.h>

#include "cli/command.h"
#include "cli/model.h"

typedef struct session {
    vela_assets *assets;
    char **operands; /* Those after DIR. */
    const char *reverse, *force;
    unsigned created, faults;
    bool faults_are_warnings; /* For a command that has done its job in spite of them. */
    bool progress_is_shown;
} session;

typedef struct path_text {
    char text[8192];
} path_text;

static void clear_progress(session *run)
{
    if (run->progress_is_shown)
        fprintf(stderr, "\r\033[K");
    run->progress_is_shown = false;
}

static void show_progress(void *user, uint32_t done, uint32_t total)
{
    session *run = user;
    clear_progress(run);
    if (done < total && (run->progress_is_shown = isatty(STDERR_FILENO)))
        fprintf(stderr, "%u of %u files", done, total);
}

static void show_finding(void *user, const vela_finding *finding)
{
    session *run = user;
    bool is_fault = finding->level == VELA_LOG_ERROR && !run->faults_are_warnings;
    run->faults += is_fault;
    run->created += finding->kind == VELA_FINDING_CREATED;
    if (finding->kind == VELA_FINDING_CREATED)
        return;
    clear_progress(run);
    fprintf(stderr, "%s: %s\n",
            is_fault                          ? "error"
            : finding->level == VELA_LOG_INFO ? "note"
                                              : "warning",
            finding->message);
}

static void ignore_finding(void *user, const vela_finding *finding)
{
    (void)user, (void)finding;
}

static bool scan_with(session *run, vela_scan_desc desc, vela_error *error)
{
    desc.report = desc.report ? desc.report : show_finding;
    desc.progress = show_progress;
    desc.report_user = desc.progress_user = run;
    desc.remember_links = true;
    if (!vela_assets_scan(run->assets, &desc, error))
        return false;
    if (run->created)
        printf("%u new sidecar%s\n", run->created, run->created == 1 ? "" : "s");
    return !run->faults || vela_error_set(error, VELA_ERROR_FORMAT, "%u fault%s", run->faults,
                                          run->faults == 1 ? "" : "s");
}

static bool scan(session *run, vela_error *error)
{
    return scan_with(run, (vela_scan_desc){VELA_SCAN_WRITE}, error);
}

static bool repair(session *run, vela_error *error)
{
    return scan_with(run, (vela_scan_desc){VELA_SCAN_REPAIR, .keep = run->operands[0]}, error);
}

static bool check(session *run, vela_error *error)
{
    return scan_with(run, (vela_scan_desc){.links = true}, error);
}

/* The scan is for what no sidecar tells: that it is a copy, or has been left behind. A file may be
 * named like a UUID, so that is tried as a path too. */
static vela_asset look_up(session *run, bool links, vela_error *error)
{
    const char *name = run->operands[0];
    vela_uuid uuid;
    if (!scan_with(run, (vela_scan_desc){.links = links, .report = ignore_finding}, error))
        return (vela_asset){0};
    if (!vela_uuid_parse(name, &uuid))
        return vela_asset_find(run->assets, name, error);
    vela_asset asset = vela_asset_find_uuid(run->assets, uuid, error);
    return asset.id ? asset : vela_asset_find(run->assets, name, NULL);
}

static const char *path_of(const session *run, vela_asset asset, path_text *path)
{
    vela_asset_path(run->assets, asset, path->text, sizeof path->text);
    return path->text;
}

static bool print_asset(void *user, vela_asset asset)
{
    const session *run = user;
    path_text path;
    printf("%s %s\n", vela_uuid_format(vela_asset_uuid(run->assets, asset)).digits,
           path_of(run, asset, &path));
    return true;
}

static bool find(session *run, vela_error *error)
{
    vela_asset asset = look_up(run, false, error);
    return asset.id && print_asset(run, asset);
}

static bool list(session *run, vela_error *error)
{
    const char *pattern = run->operands[0] ? run->operands[0] : "/";
    return strpbrk(pattern, "*?") ? vela_assets_glob(run->assets, pattern, print_asset, run, error)
                                  : vela_asset_list(run->assets, pattern, print_asset, run, error);
}

typedef struct neighbours {
    session *run;
    bool *printed; /* By the index of a vertex. */
} neighbours;

static void print_neighbour(void *user, const vela_link *link)
{
    neighbours *seen = user;
    vela_asset other = seen->run->reverse ? link->from : link->to;
    bool *printed = &seen->printed[vela_vertex_index((vela_vertex){other.id})];
    *printed = *printed || print_asset(seen->run, other);
}

static bool dependencies(session *run, vela_error *error)
{
    vela_asset asset = look_up(run, true, error);
    if (!asset.id)
        return false;
    neighbours seen = {run, calloc(vela_graph_index_limit(vela_assets_graph(run->assets)), 1)};
    bool done = seen.printed
                    ? vela_asset_links(run->assets, asset, run->reverse ? VELA_IN : VELA_OUT,
                                       print_neighbour, &seen, error)
                    : vela_error_set(error, VELA_ERROR_MEMORY, "out of memory");
    free(seen.printed);
    return done;
}

/* As with mv and cp, a folder to go into may stand for the new path. */
static const char *target_of(session *run, vela_asset asset, path_text *target)
{
    const char *to = run->operands[1];
    vela_asset there = vela_asset_find(run->assets, to, NULL);
    bool has_slash = to[0] && to[strlen(to) - 1] == '/';
    bool is_folder = vela_asset_type_of(run->assets, there) == VELA_ASSET_FOLDER;
    if ((!is_folder || there.id == asset.id) && !has_slash)
        return to;
    path_text from;
    const char *name = strrchr(path_of(run, asset, &from), '/');
    snprintf(target->text, sizeof target->text, "%.4096s%.4000s", to, name ? name + has_slash : "");
    return target->text;
}

static vela_edit_desc edit_desc(session *run)
{
    run->faults_are_warnings = true;
    return (vela_edit_desc){run->force != NULL, show_finding, run};
}

static bool move(session *run, vela_error *error)
{
    path_text to;
    vela_edit_desc desc = edit_desc(run);
    vela_asset asset = look_up(run, false, error);
    return asset.id &&
           vela_asset_move(run->assets, asset, target_of(run, asset, &to), &desc, error) &&
           print_asset(run, asset);
}

static bool copy(session *run, vela_error *error)
{
    path_text to;
    vela_edit_desc desc = edit_desc(run);
    vela_asset asset = look_up(run, false, error);
    if (asset.id)
        asset = vela_asset_copy(run->assets, asset, target_of(run, asset, &to), &desc, error);
    return asset.id && print_asset(run, asset);
}

static bool delete_asset(session *run, vela_error *error)
{
    vela_edit_desc desc = edit_desc(run);
    vela_asset asset = look_up(run, false, error);
    return asset.id && vela_asset_delete(run->assets, asset, &desc, error);
}

typedef struct action {
    const char *name;
    int least_operands, most_operands; /* After DIR. */
    bool (*run)(session *run, vela_error *error);
} action;

static const action actions[] = {
    {"scan", 0, 0, scan},       {"find", 1, 1, find},
    {"mv", 2, 2, move},         {"deps", 1, 1, dependencies},
    {"check", 0, 0, check},     {"repair", 0, 1, repair},
    {"ls", 0, 1, list},         {"cp", 2, 2, copy},
    {"rm", 1, 1, delete_asset}, {NULL},
};

static const action *choose_action(const session *run, const char *name)
{
    const action *chosen = actions;
    while (chosen->name && strcmp(chosen->name, name) != 0)
        chosen++;
    if (!chosen->name)
        cli_misuse(&cli_assets, "unknown action '%s'", name);
    int count = 0;
    while (run->operands[count])
        count++;
    if (count < chosen->least_operands)
        cli_misuse(&cli_assets, "an argument is missing");
    if (count > chosen->most_operands)
        cli_misuse(&cli_assets, "unexpected argument '%s'", run->operands[chosen->most_operands]);
    if ((run->reverse && chosen->run != dependencies) ||
        (run->force && chosen->run != delete_asset))
        cli_misuse(&cli_assets, "that option is not for '%s'", name);
    return chosen;
}

/* A pack has no sidecars and no links to scan, and silence would pass for an answer. */
static bool suits(const action *chosen, const char *folder, vela_error *error)
{
    struct stat status;
    if (chosen->run == find || chosen->run == list || stat(folder, &status) != 0 ||
        !S_ISREG(status.st_mode))
        return true;
    return chosen->run == check
               ? vela_pack_verify(folder, NULL, error)
               : vela_error_set(error, VELA_ERROR_UNSUPPORTED,
                                "%s: it is a file, and '%s' needs a folder", folder, chosen->name);
}

static bool run_command(int argc, char **argv, vela_error *error)
{
    session run = {0};
    cli_syntax syntax = {
        &cli_assets,
        2,
        4,
        {{"reverse", NULL, "for deps: what uses it", &run.reverse},
         {"force", NULL, "for rm: even if others would break", &run.force}},
    };
    char **operands = cli_parse(&syntax, argc, argv);
    run.operands = operands + 2;
    const action *chosen = choose_action(&run, operands[0]);
    if (!suits(chosen, operands[1], error))
        return false;
    vela_jobs *jobs = vela_jobs_create(NULL, error);
    if (jobs)
        run.assets = vela_assets_create(&(vela_assets_desc){operands[1], jobs}, error);
    bool done = run.assets && cli_register_importers(run.assets, error) && chosen->run(&run, error);
    vela_assets_destroy(run.assets);
    vela_jobs_destroy(jobs);
    return done;
}

const cli_command cli_assets = {
    .name = "assets",
    .synopsis = "ACTION DIR [ARGUMENT...]",
    .summary = "scan, search, check and rearrange an asset folder",
    .details = "Works on the asset folder DIR. An ASSET is a UUID, or a path from DIR. Assets are\n"
               "printed one a line, as a UUID and a path.\n\n"
               "  scan DIR            bring the .meta files and the index up to date\n"
               "  find DIR ASSET      print it\n"
               "  ls DIR [PATH]       list a folder, or what matches *, ? and **\n"
               "  deps DIR ASSET      print what it uses\n"
               "  check DIR           name broken links and clashes\n"
               "  mv DIR ASSET TO     move a file or a folder, keeping its UUIDs, and mend the\n"
               "                      paths to and from it\n"
               "  cp DIR ASSET TO     copy it, with new UUIDs, and mend the paths in the copy\n"
               "  rm DIR ASSET        move it to DIR/.vela/trash, unless others would break\n"
               "  repair DIR [PATH]   scan, and settle clashing UUIDs in favour of PATH, or else\n"
               "                      of the oldest .meta; mend the paths in USD layers to what\n"
               "                      other programs have moved",
    .run = run_command,
};
