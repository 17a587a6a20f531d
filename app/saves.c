#include "app/saves.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "app/app.h"
#include "assets/identity/write.h"

#define MOST_BYTES (UINT64_C(1) << 31)

vela_path vela_user_path(const char *variable, const char *usual, const char *name)
{
    const char *given = getenv(variable), *home = getenv("HOME");
    vela_path path;
    bool found = given && given[0] == '/'
                     ? vela_path_format(&path, NULL, "%s/%s", given, name)
                     : home && home[0] == '/' &&
                           vela_path_format(&path, NULL, "%s/%s/%s", home, usual, name);
    return found ? path : (vela_path){""};
}

bool vela_saves_open(vela_saves *saves, const vela_app_desc *desc, vela_error *error)
{
    saves->allocator = desc->allocator;
    if (desc->saves)
        return vela_path_format(&saves->folder, error, "%s", desc->saves);
    if (desc->record || desc->replay) {
        vela_path temporary;
        int status = uv_os_tmpdir(temporary.text, &(size_t){sizeof temporary.text});
        saves->is_temporary = true;
        return status ? vela_disk_fail(status, error)
                      : vela_path_format(&saves->folder, error, "%s/vela-saves-XXXXXX",
                                         temporary.text);
    }
    vela_path name;
    if (!vela_path_format(&name, error, "%s", desc->title[0] ? desc->title : "Vela"))
        return false;
    for (char *at = name.text; *at; at++)
        if (*at == '/' || (*at == '.' && at == name.text))
            *at = '_';
    saves->folder = vela_user_path("XDG_DATA_HOME", ".local/share", name.text);
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void vela_saves_close(vela_saves *saves)
{
    if (saves->is_made)
        nftw(saves->folder.text, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    for (uint32_t i = 0; i < saves->paths.count; i++)
        vela_free(&saves->allocator, saves->paths.items[i]);
    vela_array_free(&saves->allocator, &saves->paths);
    vela_free(&saves->allocator, (void *)saves->bytes);
}

static bool make_folder(vela_saves *saves, vela_error *error)
{
    vela_path path = saves->folder;
    if (saves->is_temporary && !saves->is_made) {
        if (!mkdtemp(path.text))
            return vela_disk_fail_errno(error);
        saves->folder = path;
        saves->is_made = true;
    }
    for (char *end = path.text; *end && access(saves->folder.text, F_OK) != 0;) {
        end = strchrnul(end + 1, '/');
        char next = *end;
        *end = 0;
        if (mkdir(path.text, 0700) != 0 && errno != EEXIST)
            return vela_disk_fail_errno(error);
        *end = next;
    }
    return true;
}

static bool find(const vela_saves *saves, const char *name, vela_path *path, vela_error *error)
{
    if (!name || !name[0] || name[0] == '.' || strpbrk(name, "/\\"))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "'%s' is no name for a save: give one with no slash, and no dot first",
                         name ? name : "");
    if (!saves->folder.text[0])
        return vela_fail(error, VELA_ERROR_NOT_FOUND,
                         "there is no folder for saves: set HOME or XDG_DATA_HOME");
    return vela_path_format(path, error, "%s/%s", saves->folder.text, name);
}

static bool prepare(vela_saves *saves, const char *name, vela_path *path, vela_error *error)
{
    if (!find(saves, name, path, error))
        return false;
    if (!make_folder(saves, error))
        return vela_error_prefix(error, "%s", saves->folder.text);
    return find(saves, name, path, error); /* A temporary folder has its name only now. */
}

const char *vela_app_save_path(vela_app *app, const char *name, vela_error *error)
{
    vela_saves *saves = &app->saves;
    vela_path path;
    if (!prepare(saves, name, &path, error))
        return NULL;
    for (uint32_t i = 0; i < saves->paths.count; i++)
        if (strcmp(saves->paths.items[i], path.text) == 0)
            return saves->paths.items[i];
    char *copy = vela_copy_string(&saves->allocator, path.text);
    if (copy && vela_array_push(&saves->allocator, &saves->paths, copy))
        return copy;
    vela_free(&saves->allocator, copy);
    vela_fail_memory(error);
    return NULL;
}

bool vela_app_has_save(const vela_app *app, const char *name)
{
    vela_path path;
    return find(&app->saves, name, &path, NULL) &&
           vela_disk_look(path.text, NULL) == VELA_ENTRY_FILE;
}

bool vela_app_write_save(vela_app *app, const char *name, const void *bytes, size_t size,
                         vela_error *error)
{
    vela_path path;
    if (size >= MOST_BYTES)
        return vela_fail(error, VELA_ERROR_LIMIT, "a save must be under 2 GiB");
    return prepare(&app->saves, name, &path, error) &&
           (vela_disk_write(path.text, &(vela_bytes){bytes, size}, 1, VELA_WRITE_SOURCE, error) ||
            vela_error_prefix(error, "%s", path.text));
}

const void *vela_app_read_save(vela_app *app, const char *name, size_t *size, vela_error *error)
{
    vela_saves *saves = &app->saves;
    vela_path path;
    vela_source source;
    if (!find(saves, name, &path, error))
        return NULL;
    if (!vela_disk_read(&saves->allocator, path.text, MOST_BYTES, &source, error)) {
        vela_error_prefix(error, "%s", path.text);
        return NULL;
    }
    vela_free(&saves->allocator, (void *)saves->bytes);
    if (size)
        *size = source.size;
    return saves->bytes = source.bytes;
}

bool vela_app_remove_save(vela_app *app, const char *name, vela_error *error)
{
    vela_path path;
    if (!find(&app->saves, name, &path, error))
        return false;
    if (unlink(path.text) == 0 || errno == ENOENT)
        return true;
    vela_disk_fail_errno(error);
    return vela_error_prefix(error, "%s", path.text);
}
