#include <vela/png.h>

#include "assets/content.h"
#include "assets/identity/disk.h"
#include "jobs/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <spng.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct output {
    int file, status;
} output;

static int write_bytes(spng_ctx *context, void *user, void *bytes, size_t size)
{
    (void)context;
    output *out = user;
    out->status = vela_write_fully(out->file, bytes, size);
    return out->status ? SPNG_IO_ERROR : 0;
}

/* Not through stb, as Draco's library exports a copy of its writer that may be linked instead. */
static int encode(const vela_texture *texture, int file)
{
    output out = {file};
    struct spng_ihdr header = {texture->width, texture->height, 8, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    size_t size = (size_t)texture->width * texture->height * 4;
    spng_ctx *context = spng_ctx_new(SPNG_CTX_ENCODER);
    bool failed =
        !context || spng_set_png_stream(context, write_bytes, &out) ||
        spng_set_ihdr(context, &header) ||
        spng_encode_image(context, texture->pixels, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    spng_ctx_free(context);
    return failed && !out.status ? -ENOMEM : out.status;
}

/* Links in /dev, such as /dev/stdout, stand for a stream that is open: even where that is a regular
 * file, a new one in its place would not reach the reader. */
static bool can_be_replaced(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    bool stream = S_ISLNK(status.st_mode) && strncmp(path, "/dev/", 5) == 0;
    return !stream && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static int write_in_place(const vela_texture *texture, const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0)
        return -errno;
    int status = encode(texture, file);
    return close(file) == 0 || status ? status : -errno;
}

static int replace(const vela_texture *texture, const char *path)
{
    vela_replacement png;
    int status = vela_replacement_begin(&png, path, VELA_TURNS_NONE);
    if (status)
        return status;
    png.status = encode(texture, png.file);
    return vela_replacement_end(&png, false);
}

bool vela_texture_write_png(const vela_texture *texture, const char *path, vela_error *error)
{
    if (!texture || !path)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the texture or the path is NULL");
    if (!vela_texture_check(texture, error))
        return vela_error_prefix(error, "%s", path);
    if (texture->format != VELA_PIXELS_RGBA8)
        return vela_fail(error, VELA_ERROR_UNSUPPORTED, "%s: only RGBA8 can be written", path);
    int status = can_be_replaced(path) ? replace(texture, path) : write_in_place(texture, path);
    return status >= 0 || vela_disk_fail(status, error) || vela_error_prefix(error, "%s", path);
}
