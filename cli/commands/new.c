/* vela new: a small game to start from. */
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <vela/script.h>

#include "cli/command.h"

#define TYPES_FOLDER ".vela-types"
#define PLACEHOLDER "NEW_GAME"

/* From cli/templates/. Each list ends with a null name. */
extern const struct vela_embedded_file {
    const char *name, *text;
} vela_embedded_c_template[], vela_embedded_script_template[];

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

/* Writes `text` with each PLACEHOLDER replaced. */
static bool write_named(FILE *file, const char *text, const char *name)
{
    for (const char *next; (next = strstr(text, PLACEHOLDER)); text = next + strlen(PLACEHOLDER))
        if (fprintf(file, "%.*s%s", (int)(next - text), text, name) < 0)
            return false;
    return fputs(text, file) >= 0;
}

/* A hidden file that is there already stays. Templates are one folder deep at most. */
static bool write_template(const char *folder, const struct vela_embedded_file *files,
                           const char *name, vela_error *error)
{
    for (; files->name; files++) {
        char path[4200];
        snprintf(path, sizeof path, "%s/%.*s", folder, (int)strcspn(files->name, "/"), files->name);
        if (strchr(files->name, '/') && mkdir(path, 0777) != 0 && errno != EEXIST)
            return fail_system(path, error);
        snprintf(path, sizeof path, "%s/%s", folder, files->name);
        FILE *file = fopen(path, "wx");
        if (!file && errno == EEXIST)
            continue;
        bool written = file && write_named(file, files->text, name);
        if (!file || fclose(file) != 0 || !written)
            return fail_system(path, error);
    }
    return true;
}

/* The folder's own name, with only what is safe in a target's, a program's and a C string. */
static void name_game(const char *path, char *name, size_t size)
{
    size_t length = 0;
    for (const char *at = strrchr(path, '/'); *at && length + 1 < size; at++) {
        if (isalnum((unsigned char)*at) || (length && *at == '-'))
            name[length++] = *at;
        else if (length && name[length - 1] != '_')
            name[length++] = '_';
    }
    name[length] = 0;
    /* CMake and its generators keep these names, and the build has a folder "shipped". */
    char spaced[80];
    snprintf(spaced, sizeof spaced, " %s ", name);
    if (!length || strstr(" all clean depend edit_cache help install list_install_components m "
                          "package package_source preinstall rebuild_cache shipped test ALL_BUILD "
                          "CMakeFiles INSTALL Makefile PACKAGE RUN_TESTS ZERO_CHECK ",
                          spaced))
        snprintf(name, size, "game");
}

static bool make_c_game(const char *folder, vela_error *error)
{
    char path[PATH_MAX], name[64];
    if (!make_empty_folder(folder, error))
        return false;
    if (!realpath(folder, path))
        return fail_system(folder, error);
    name_game(path, name, sizeof name);
    if (!write_template(folder, vela_embedded_c_template, name, error))
        return false;
    printf("Made %s. To play it, there:\n\n"
           "    cmake -B build && cmake --build build && build/%s\n",
           folder, name);
    return true;
}

#ifdef CLI_HAS_SCRIPTS
static bool write_types(const char *folder, vela_error *error)
{
    struct stat status;
    if (stat(folder, &status) != 0)
        return fail_system(folder, error);
    char path[4200];
    snprintf(path, sizeof path, "%s/" TYPES_FOLDER, folder);
    return vela_script_write_package(path, error);
}

static bool make_scripted_game(const char *folder, vela_error *error)
{
    if (!make_empty_folder(folder, error) ||
        !write_template(folder, vela_embedded_script_template, "", error) ||
        !write_types(folder, error))
        return false;
    printf("Made %s. Play it with 'vela run', and edit main.ts while it runs.\n", folder);
    return true;
}
#endif

static bool run(int argc, char **argv, vela_error *error)
{
    const char *script = NULL, *types = NULL;
    cli_syntax syntax = {
        .command = &cli_new,
        .least_operands = 1,
        .most_operands = 1,
        .options = {{"script", NULL, "a game in TypeScript, not C", &script},
                    {"types", NULL, "only write " TYPES_FOLDER " again, in a game that exists",
                     &types}},
    };
    const char *folder = cli_parse(&syntax, argc, argv)[0];
    if (!script && !types)
        return make_c_game(folder, error);
#ifdef CLI_HAS_SCRIPTS
    return types ? write_types(folder, error) : make_scripted_game(folder, error);
#else
    return vela_error_set(error, VELA_ERROR_UNSUPPORTED, "this vela was built without scripts");
#endif
}

const cli_command cli_new = {
    .name = "new",
    .synopsis = "DIR [--script]",
    .summary = "make a small game to start from",
    .details =
        "Makes a working game in a folder that is new or empty. One in C is a CMake project. One\n"
        "in TypeScript runs as it is; 'npm install' there adds the type checker, and React for\n"
        "\"vela/ui\".",
    .run = run,
};
