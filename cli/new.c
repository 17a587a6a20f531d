/* vela new: a small game to start from. */
#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <vela/script.h>

#include "cli/command.h"

#define TYPES_FOLDER ".vela-types"

/* From cli/templates/. Each list ends with a null name. */
extern const struct vela_embedded_file {
    const char *name, *text;
} vela_embedded_script_template[];

static bool fail_system(const char *path, vela_error *error)
{
    return vela_error_set(error, VELA_ERROR_IO, "%s: %s", path, strerror(errno));
}

/* A folder that holds only hidden files, such as .git, counts as empty. */
static bool make_empty_folder(const char *folder, vela_error *error)
{
    if (mkdir(folder, 0777) == 0)
        return true;
    DIR *listing = errno == EEXIST ? opendir(folder) : NULL;
    if (!listing)
        return fail_system(folder, error);
    bool is_empty = true;
    for (struct dirent *entry; (entry = readdir(listing));)
        is_empty &= entry->d_name[0] == '.';
    closedir(listing);
    return is_empty || vela_error_set(error, VELA_ERROR_EXISTS, "%s is not empty", folder);
}

/* A hidden file that is there already stays. */
static bool write_template(const char *folder, const struct vela_embedded_file *files,
                           vela_error *error)
{
    for (; files->name; files++) {
        char path[4200];
        snprintf(path, sizeof path, "%s/%s", folder, files->name);
        FILE *file = fopen(path, "wx");
        if (!file && errno == EEXIST)
            continue;
        bool written = file && fputs(files->text, file) >= 0;
        if (!file || fclose(file) != 0 || !written)
            return fail_system(path, error);
    }
    return true;
}

static bool run(int argc, char **argv, vela_error *error)
{
    const char *script = NULL, *types = NULL;
    cli_syntax syntax = {
        .command = &cli_new,
        .least_operands = 1,
        .most_operands = 1,
        .options = {{"script", NULL, "a game in TypeScript", &script},
                    {"types", NULL, "only write " TYPES_FOLDER " again, in a game that exists",
                     &types}},
    };
    const char *folder = cli_parse(&syntax, argc, argv)[0];
    if (!script && !types)
        cli_misuse(&cli_new, "--script is missing: there is no other kind of game to make");
    if (!types && !(make_empty_folder(folder, error) &&
                    write_template(folder, vela_embedded_script_template, error)))
        return false;
    struct stat status;
    if (stat(folder, &status) != 0)
        return fail_system(folder, error);
    char path[4200];
    snprintf(path, sizeof path, "%s/" TYPES_FOLDER, folder);
    if (!vela_script_write_package(path, error))
        return false;
    if (!types)
        printf("Made %s. Play it with 'vela run', and edit main.ts while it runs.\n", folder);
    return true;
}

const cli_command cli_new = {
    .name = "new",
    .synopsis = "DIR --script",
    .summary = "make a small game to start from",
    .details =
        "Makes a working game in a folder that is new or empty. It runs as it is; 'npm install'\n"
        "there adds the type checker, and React for \"vela/ui\".",
    .run = run,
};
