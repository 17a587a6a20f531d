#include "assets/disk.h"

#include <string.h>
#include <strings.h>
#include <uv.h>

size_t vela_path_root_length(const char *path)
{
    size_t length = strlen(VELA_FILE_SYSTEM_ROOT);
    return strncmp(path, VELA_FILE_SYSTEM_ROOT, length) == 0 ? length : 0;
}

const char *vela_path_shown(const char *path)
{
    return path + vela_path_root_length(path);
}

static bool fail_too_long(vela_error *error)
{
    return vela_fail(error, VELA_ERROR_LIMIT, "the path is longer than %zu bytes",
                     sizeof(vela_path) - 1);
}

static bool append_name(vela_path *path, const char *name, size_t length, vela_error *error)
{
    if (length == 0 || (length == 1 && name[0] == '.'))
        return true;
    if (length == 2 && name[0] == '.' && name[1] == '.') {
        char *slash = strrchr(path->text, '/');
        if (slash)
            *slash = 0;
        return slash || vela_path_root_length(path->text) ||
               vela_fail(error, VELA_ERROR_NOT_FOUND, "the path leads out of the asset folder");
    }
    size_t used = strlen(path->text);
    if (used + length + 1 >= sizeof path->text)
        return fail_too_long(error);
    path->text[used++] = '/';
    memcpy(path->text + used, name, length);
    path->text[used + length] = 0;
    return true;
}

bool vela_path_append(vela_path *path, const char *steps, size_t length, vela_error *error)
{
    for (size_t start = 0, end; start < length; start = end + 1) {
        const char *slash = memchr(steps + start, '/', length - start);
        end = slash ? (size_t)(slash - steps) : length;
        if (!append_name(path, steps + start, end - start, error))
            return false;
    }
    return true;
}

bool vela_disk_fail(int status, vela_error *error)
{
    vela_error_code code = status == UV_ENOENT || status == UV_ENOTDIR ? VELA_ERROR_NOT_FOUND
                           : status == UV_ENOMEM                       ? VELA_ERROR_MEMORY
                                                                       : VELA_ERROR_IO;
    return vela_fail(error, code, "%s", uv_strerror(status));
}

static bool to_system_path(const char *folder, const char *path, vela_path *system,
                           vela_error *error)
{
    size_t root = vela_path_root_length(path);
    if (!root && !folder)
        return vela_fail(error, VELA_ERROR_NOT_FOUND, "there is no asset folder");
    int length = snprintf(system->text, sizeof system->text, "%s%s", root ? "" : folder,
                          path[root] ? path + root : "/");
    return (size_t)length < sizeof system->text || fail_too_long(error);
}

static vela_entry look(const char *system_path, vela_error *error)
{
    uv_fs_t request;
    int status = uv_fs_stat(NULL, &request, system_path, NULL);
    uint64_t mode = status < 0 ? 0 : request.statbuf.st_mode;
    uv_fs_req_cleanup(&request);
    if (status < 0)
        vela_disk_fail(status, error);
    else if (!S_ISDIR(mode) && !S_ISREG(mode))
        vela_error_set(error, VELA_ERROR_IO, "it is not a regular file");
    return S_ISDIR(mode) ? VELA_ENTRY_FOLDER : S_ISREG(mode) ? VELA_ENTRY_FILE : VELA_ENTRY_NONE;
}

vela_entry vela_disk_look(const char *folder, const char *path, vela_error *error)
{
    vela_path system;
    return to_system_path(folder, path, &system, error) ? look(system.text, error)
                                                        : VELA_ENTRY_NONE;
}

char *vela_disk_real_folder(const vela_allocator *allocator, const char *folder, vela_error *error)
{
    uv_fs_t request;
    char *copy = NULL;
    int status = uv_fs_realpath(NULL, &request, folder, NULL);
    if (status == 0 && look(request.ptr, NULL) != VELA_ENTRY_FOLDER)
        status = UV_ENOTDIR;
    if (status < 0)
        vela_disk_fail(status, error);
    else if (!(copy = vela_copy_string(allocator, request.ptr)))
        vela_fail_memory(error);
    uv_fs_req_cleanup(&request);
    return copy;
}

static bool read_all(const vela_allocator *allocator, uv_file file, vela_source *source,
                     vela_error *error)
{
    uv_fs_t request;
    int status = uv_fs_fstat(NULL, &request, file, NULL);
    uv_fs_req_cleanup(&request);
    if (status < 0)
        return vela_disk_fail(status, error);
    if (!S_ISREG(request.statbuf.st_mode))
        return vela_fail(error, VELA_ERROR_IO, "it is not a regular file");
    uint64_t size = request.statbuf.st_size, done = 0;
    if (size >= VELA_MAX_FILE_SIZE)
        return vela_fail(error, VELA_ERROR_LIMIT, "the file is past the limit of 4 GiB");
    char *bytes = vela_allocate(allocator, size, 1);
    if (!bytes)
        return vela_fail_memory(error);
    for (status = 1; done < size && status > 0; done += (uint64_t)VELA_MAX(status, 0)) {
        uv_buf_t rest = uv_buf_init(bytes + done, (unsigned)VELA_MIN(size - done, 1u << 30));
        status = uv_fs_read(NULL, &request, file, &rest, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
    }
    if (status < 0) {
        vela_free(allocator, bytes);
        return vela_disk_fail(status, error);
    }
    *source = (vela_source){(const uint8_t *)bytes, done};
    return true;
}

bool vela_disk_read(const vela_allocator *allocator, const char *folder, const char *path,
                    vela_source *source, vela_error *error)
{
    vela_path system;
    if (!to_system_path(folder, path, &system, error))
        return false;
    uv_fs_t request;
    /* Without NONBLOCK, opening a named pipe would wait for a writer. */
    uv_file file =
        uv_fs_open(NULL, &request, system.text, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK, 0, NULL);
    uv_fs_req_cleanup(&request);
    if (file < 0)
        return vela_disk_fail(file, error);
    bool ok = read_all(allocator, file, source, error);
    uv_fs_close(NULL, &request, file, NULL);
    uv_fs_req_cleanup(&request);
    return ok;
}

static vela_entry classify(vela_path system, const uv_dirent_t *item)
{
    if (item->type == UV_DIRENT_FILE || item->type == UV_DIRENT_DIR)
        return item->type == UV_DIRENT_FILE ? VELA_ENTRY_FILE : VELA_ENTRY_FOLDER;
    if (!append_name(&system, item->name, strlen(item->name), NULL))
        return VELA_ENTRY_NONE;
    vela_entry entry = look(system.text, NULL);
    return entry == VELA_ENTRY_FOLDER && item->type == UV_DIRENT_LINK ? VELA_ENTRY_NONE : entry;
}

bool vela_disk_list(const char *folder, const char *path, vela_entry_function *visit, void *user,
                    vela_error *error)
{
    vela_path system;
    if (!to_system_path(folder, path, &system, error))
        return false;
    uv_fs_t request;
    int status = uv_fs_scandir(NULL, &request, system.text, 0, NULL);
    bool ok = status >= 0 || vela_disk_fail(status, error);
    for (uv_dirent_t item; ok && uv_fs_scandir_next(&request, &item) == 0;) {
        vela_entry entry = classify(system, &item);
        ok = entry == VELA_ENTRY_NONE || visit(user, item.name, entry);
    }
    uv_fs_req_cleanup(&request);
    return ok;
}

typedef struct respelling {
    char *name;
    int matches;
} respelling;

static bool respell(void *user, const char *name, vela_entry entry)
{
    (void)entry;
    respelling *search = user;
    if (strcasecmp(name, search->name) == 0 && search->matches++ == 0)
        memcpy(search->name, name, strlen(name));
    return true;
}

/* Gives each name of the path the letter case that it has on the disk. */
static bool correct_case(const char *folder, vela_path *path, vela_error *error)
{
    for (char *slash = strchr(path->text, '/'), *next; slash; slash = next) {
        next = strchr(slash + 1, '/');
        if (next)
            *next = 0;
        respelling search = {slash + 1, 0};
        if (!vela_disk_look(folder, path->text, NULL)) {
            *slash = 0;
            vela_disk_list(folder, path->text, respell, &search, NULL);
            *slash = '/';
        }
        if (search.matches > 1)
            return vela_fail(error, VELA_ERROR_NOT_FOUND,
                             "no such file, and several names differ from it only in letter case");
        if (next)
            *next = '/';
    }
    return true;
}

bool vela_disk_resolve(const char *folder, const char *path, const char *reference,
                       vela_path *found, vela_error *error)
{
    vela_path steps;
    size_t length = strlen(reference);
    if (length >= sizeof steps.text)
        return fail_too_long(error);
    for (size_t i = 0; i <= length; i++)
        steps.text[i] = reference[i] == '\\' ? '/' : reference[i];
    size_t kept =
        steps.text[0] == '/' ? vela_path_root_length(path) : (size_t)(strrchr(path, '/') - path);
    snprintf(found->text, sizeof found->text, "%.*s", (int)kept, path);
    if (!vela_path_append(found, steps.text, length, error))
        return false;
    vela_entry entry = vela_disk_look(folder, found->text, NULL);
    if (!entry && correct_case(folder, found, error))
        entry = vela_disk_look(folder, found->text, error);
    if (entry == VELA_ENTRY_FOLDER)
        return vela_fail(error, VELA_ERROR_IO, "it is a folder, not a file");
    return entry == VELA_ENTRY_FILE;
}
