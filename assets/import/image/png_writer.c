#include <vela/import.h>

#include "assets/content.h"
#include "assets/identity/disk.h"

#include <inttypes.h>
#include <stb_image_write.h>
#include <string.h>
#include <uv.h>

typedef struct output {
    uv_file file;
    int status;
} output;

/* Ends a request that has run, and passes its status on. */
static int finish(uv_fs_t *request, int status)
{
    uv_fs_req_cleanup(request);
    return status;
}

static void write_bytes(void *user, void *bytes, int size)
{
    output *out = user;
    for (int done = 0; done < size && out->status >= 0; done += VELA_MAX(out->status, 0)) {
        uv_fs_t request;
        uv_buf_t rest = uv_buf_init((char *)bytes + done, (unsigned)(size - done));
        out->status = finish(&request, uv_fs_write(NULL, &request, out->file, &rest, 1, -1, NULL));
    }
}

static int write_file(const vela_texture *texture, const char *path, int flags)
{
    uv_fs_t request;
    output out = {
        finish(&request, uv_fs_open(NULL, &request, path, UV_FS_O_WRONLY | flags, 0666, NULL))};
    if (out.file < 0)
        return out.file;
    if (!stbi_write_png_to_func(write_bytes, &out, (int)texture->width, (int)texture->height, 4,
                                texture->pixels, 0))
        out.status = UV_ENOMEM;
    int closed = finish(&request, uv_fs_close(NULL, &request, out.file, NULL));
    return out.status < 0 ? out.status : closed;
}

static int replace_file(const vela_texture *texture, const char *path)
{
    uint64_t random;
    int status = uv_random(NULL, NULL, &random, sizeof random, 0, NULL);
    if (status < 0)
        return status;
    const char *slash = strrchr(path, '/');
    vela_path temporary;
    if ((size_t)snprintf(temporary.text, sizeof temporary.text, "%.*s.%016" PRIx64 ".tmp",
                         slash ? (int)(slash + 1 - path) : 0, path,
                         random) >= sizeof temporary.text)
        return UV_ENAMETOOLONG;
    uv_fs_t request;
    status = write_file(texture, temporary.text, UV_FS_O_CREAT | UV_FS_O_EXCL);
    if (status >= 0)
        status = finish(&request, uv_fs_rename(NULL, &request, temporary.text, path, NULL));
    if (status < 0)
        finish(&request, uv_fs_unlink(NULL, &request, temporary.text, NULL));
    return status;
}

/* A link is followed, never replaced. Those in /dev, such as /dev/stdout, stand for a stream that
 * is open: even where that is a regular file, a new one in its place would not reach the reader. */
static int write_png(const vela_texture *texture, const char *path)
{
    uv_fs_t request;
    if (finish(&request, uv_fs_lstat(NULL, &request, path, NULL)) < 0)
        return replace_file(texture, path);
    bool stream = S_ISLNK(request.statbuf.st_mode) && strncmp(path, "/dev/", 5) == 0;
    bool regular = !stream && finish(&request, uv_fs_stat(NULL, &request, path, NULL)) == 0 &&
                   S_ISREG(request.statbuf.st_mode);
    if (!regular)
        return write_file(texture, path, UV_FS_O_CREAT | UV_FS_O_TRUNC);
    int status = uv_fs_realpath(NULL, &request, path, NULL);
    return finish(&request, status < 0 ? status : replace_file(texture, request.ptr));
}

bool vela_texture_write_png(const vela_texture *texture, const char *path, vela_error *error)
{
    if (!texture || !path)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the texture or the path is NULL");
    if (!vela_texture_check(texture, error))
        return vela_error_prefix(error, "%s", path);
    if (texture->format != VELA_PIXELS_RGBA8)
        return vela_fail(error, VELA_ERROR_UNSUPPORTED, "%s: only RGBA8 can be written", path);
    int status = write_png(texture, path);
    return status >= 0 || vela_disk_fail(status, error) || vela_error_prefix(error, "%s", path);
}
