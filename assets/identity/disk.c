#include "assets/identity/disk.h"
#include "base/containers/hash.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

bool vela_disk_fail(int status, vela_error *error)
{
    vela_error_code code = status == UV_ENOENT || status == UV_ENOTDIR ? VELA_ERROR_NOT_FOUND
                           : status == UV_ENOMEM                       ? VELA_ERROR_MEMORY
                           : status == UV_EEXIST                       ? VELA_ERROR_EXISTS
                                                                       : VELA_ERROR_IO;
    char cause[128];
    return vela_fail(error, code, "%s", uv_strerror_r(status, cause, sizeof cause));
}

bool vela_disk_fail_errno(vela_error *error)
{
    return vela_disk_fail(uv_translate_sys_error(errno), error);
}

static bool fail_irregular(vela_error *error)
{
    return vela_fail(error, VELA_ERROR_IO, "it is not a regular file");
}

vela_entry vela_disk_look(const char *path, vela_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        vela_disk_fail_errno(error);
    else if (S_ISDIR(status.st_mode) || S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? VELA_ENTRY_FOLDER : VELA_ENTRY_FILE;
    else
        fail_irregular(error);
    return VELA_ENTRY_NONE;
}

bool vela_disk_real_path(const char *path, vela_path *real, vela_error *error)
{
    _Static_assert(sizeof real->text >= PATH_MAX, "realpath fills up to PATH_MAX bytes");
    return realpath(path, real->text) || vela_disk_fail_errno(error);
}

char *vela_disk_real_folder(const vela_allocator *allocator, const char *folder, vela_error *error)
{
    vela_path real;
    char *copy = NULL;
    if (!vela_disk_real_path(folder, &real, error))
        return NULL;
    if (vela_disk_look(real.text, NULL) != VELA_ENTRY_FOLDER)
        vela_disk_fail(UV_ENOTDIR, error);
    else if (!(copy = vela_copy_string(allocator, real.text)))
        vela_fail_memory(error);
    return copy;
}

vela_entry vela_disk_follow(const char *folder, const char *path, vela_path *inside,
                            vela_error *error)
{
    vela_path real;
    size_t length = folder[1] ? strlen(folder) : 0;
    if (!vela_disk_real_path(path, &real, error))
        vela_error_prefix(error, "it is a symbolic link that leads nowhere");
    else if (strncmp(real.text, folder, length) != 0 ||
             (real.text[length] && real.text[length] != '/'))
        vela_error_set(error, VELA_ERROR_UNSUPPORTED,
                       "a symbolic link leads out of the asset folder, to %s", real.text);
    else if (vela_path_format(inside, error, "%s", real.text[1] ? real.text + length : ""))
        return vela_disk_look(real.text, error);
    return VELA_ENTRY_NONE;
}

/* Negative on failure. */
static int open_regular(const char *path, uint64_t limit, uint64_t *size, vela_error *error)
{
    /* Without NONBLOCK, opening a named pipe would wait for a writer. */
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        vela_disk_fail_errno(error);
    else if (!S_ISREG(status.st_mode))
        fail_irregular(error);
    else if ((*size = (uint64_t)status.st_size) >= limit)
        vela_error_set(error, VELA_ERROR_LIMIT, "the file is past the limit of %" PRIu64 " %s",
                       limit >> (limit >> 30 ? 30 : 20), limit >> 30 ? "GiB" : "MiB");
    else
        return file;
    if (file >= 0)
        close(file);
    return -1;
}

/* Lowers `*size` if the file ends first. */
static bool read_fully(int file, char *bytes, uint64_t *size, vela_error *error)
{
    for (uint64_t done = 0; done < *size;) {
        ssize_t count = read(file, bytes + done, *size - done);
        if (count < 0 && errno != EINTR)
            return vela_disk_fail_errno(error);
        if (count == 0)
            *size = done;
        done += (uint64_t)VELA_MAX(count, 0);
    }
    return true;
}

bool vela_disk_read(const vela_allocator *allocator, const char *path, uint64_t limit,
                    vela_source *source, vela_error *error)
{
    uint64_t size = 0;
    int file = open_regular(path, limit, &size, error);
    if (file < 0)
        return false;
    char *bytes = vela_allocate(allocator, size, 1);
    bool ok = bytes ? read_fully(file, bytes, &size, error) : vela_fail_memory(error);
    close(file);
    if (ok)
        *source = (vela_source){(const uint8_t *)bytes, size};
    else
        vela_free(allocator, bytes);
    return ok;
}

bool vela_disk_hash(const char *path, vela_uuid *hash, vela_error *error)
{
    uint64_t left = 0;
    int file = open_regular(path, VELA_MAX_FILE_SIZE, &left, error);
    if (file < 0)
        return false;
    /* Each piece is hashed together with the hash of those before it. */
    struct {
        vela_uuid before;
        char bytes[1 << 16];
    } piece;
    piece.before = (vela_uuid){0};
    bool ok;
    uint64_t size;
    do {
        size = VELA_MIN(left, sizeof piece.bytes);
        ok = read_fully(file, piece.bytes, &size, error);
        piece.before = vela_hash_bytes_128(&piece, sizeof piece.before + (ok ? size : 0), 0);
        left -= size;
    } while (ok && left && size);
    close(file);
    piece.before.low |= vela_uuid_is_null(piece.before);
    if (ok)
        *hash = piece.before;
    return ok;
}

bool vela_disk_list(const char *path, vela_entry_function *visit, void *user, vela_error *error)
{
    DIR *folder = opendir(path);
    if (!folder)
        return vela_disk_fail_errno(error);
    bool ok = true;
    for (const struct dirent *item; ok && (errno = 0, item = readdir(folder));) {
        if (strcmp(item->d_name, ".") != 0 && strcmp(item->d_name, "..") != 0)
            ok = visit(user, item->d_name,
                       item->d_type == DT_REG   ? VELA_ENTRY_FILE
                       : item->d_type == DT_DIR ? VELA_ENTRY_FOLDER
                                                : VELA_ENTRY_NONE);
    }
    ok = ok && (errno == 0 || vela_disk_fail_errno(error));
    closedir(folder);
    return ok;
}
