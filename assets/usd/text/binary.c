/* Binary layers are turned into text by OpenUSD's usdcat. It wants a file with the right extension,
 * and the bytes may be from a pack, so it gets a copy in a folder of its own. */
#include "assets/identity/write.h"
#include "assets/usd/text/text.h"

#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

enum {
    BASE_MILLISECONDS = 60000,
    BYTES_PER_MILLISECOND = 200
};

typedef struct conversion {
    uv_loop_t loop;
    uv_process_t process;
    uv_pipe_t output, errors;
    uv_timer_t timer;
    vela_text *text;
    char buffer[16384], complaint[400];
    const char *stopped; /* Why. */
    bool has_ended, has_failed;
} conversion;

static bool is_package(const void *bytes, size_t size)
{
    return size >= 4 && memcmp(bytes, "PK\3\4", 4) == 0;
}

bool vela_usd_is_binary(const void *bytes, size_t size)
{
    return is_package(bytes, size) || (size >= 8 && memcmp(bytes, "PXR-USDC", 8) == 0);
}

static void stop(conversion *self, const char *why)
{
    self->stopped = why;
    uv_read_stop((uv_stream_t *)&self->output);
    uv_read_stop((uv_stream_t *)&self->errors);
    if (!self->has_ended)
        uv_process_kill(&self->process, SIGKILL);
}

static void give_room(uv_handle_t *handle, size_t wanted, uv_buf_t *room)
{
    (void)wanted;
    conversion *self = handle->loop->data;
    *room = uv_buf_init(self->buffer, sizeof self->buffer);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *room)
{
    conversion *self = stream->loop->data;
    size_t said = strlen(self->complaint);
    if (count < 0)
        uv_read_stop(stream);
    else if (stream == (uv_stream_t *)&self->errors)
        memcpy(self->complaint + said, room->base,
               VELA_MIN((size_t)count, sizeof self->complaint - 1 - said));
    else
        vela_text_append_bytes(self->text, room->base, (size_t)count);
    if (self->text->failed || self->text->length >= VELA_USD_SIZE_LIMIT)
        stop(self, "its text is past the limit of 2 GiB");
}

static void on_end(uv_process_t *process, int64_t status, int signal)
{
    conversion *self = process->loop->data;
    self->has_ended = true;
    self->has_failed = status || signal;
}

static void on_timeout(uv_timer_t *timer)
{
    stop(timer->loop->data, "usdcat was stopped, as it took too long");
}

static int run(conversion *self, char **arguments, uint64_t milliseconds)
{
    int status = uv_loop_init(&self->loop);
    if (status)
        return status;
    self->loop.data = self;
    uv_pipe_init(&self->loop, &self->output, false);
    uv_pipe_init(&self->loop, &self->errors, false);
    uv_timer_init(&self->loop, &self->timer);
    uv_stdio_container_t streams[] = {
        {UV_IGNORE},
        {UV_CREATE_PIPE | UV_WRITABLE_PIPE, .data.stream = (uv_stream_t *)&self->output},
        {UV_CREATE_PIPE | UV_WRITABLE_PIPE, .data.stream = (uv_stream_t *)&self->errors},
    };
    status = uv_spawn(&self->loop, &self->process,
                      &(uv_process_options_t){on_end, arguments[0], arguments, .stdio = streams,
                                              .stdio_count = VELA_COUNT_OF(streams)});
    if (!status) {
        uv_read_start((uv_stream_t *)&self->output, give_room, on_read);
        uv_read_start((uv_stream_t *)&self->errors, give_room, on_read);
        uv_timer_start(&self->timer, on_timeout, milliseconds, 0);
        uv_unref((uv_handle_t *)&self->timer);
        uv_run(&self->loop, UV_RUN_DEFAULT);
    }
    void *handles[] = {&self->process, &self->output, &self->errors, &self->timer};
    for (size_t i = 0; i < VELA_COUNT_OF(handles); i++)
        uv_close(handles[i], NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
    return status;
}

/* Counts the layers in a package, whose files are stored whole, each after a header with its name.
 */
static int count_packaged_layers(const uint8_t *bytes, size_t size)
{
    int count = 0;
    for (size_t at = 0; at + 30 <= size && is_package(bytes + at, 4);) {
        uint32_t stored;
        uint16_t lengths[2]; /* Of the name, and of what follows it. */
        memcpy(&stored, bytes + at + 18, sizeof stored);
        memcpy(lengths, bytes + at + 26, sizeof lengths);
        at += 30;
        count += memmem(bytes + at, VELA_MIN(lengths[0], size - at), ".usd", 4) != NULL;
        at += (size_t)lengths[0] + lengths[1] + stored;
    }
    return count;
}

/* Flattening spells the package's other files as FILE[NAME], with the path of our copy. They get
 * ./NAME, as in a package that is not flattened. */
static void forget_package(vela_text *text, const char *file)
{
    size_t length = strlen(file);
    char *to = text->bytes;
    const char *from = to;
    for (const char *at, *end;
         (at = strstr(from, file)) && at[length] == '[' && (end = strstr(at, "]@"));
         from = end + 1) {
        const char *name = at + length + 1;
        to = (char *)memmove(to, from, (size_t)(at - from)) + (at - from);
        to = mempcpy(to, "./", 2);
        to = (char *)memmove(to, name, (size_t)(end - name)) + (end - name);
    }
    size_t rest = text->length - (size_t)(from - text->bytes);
    memmove(to, from, rest + 1);
    text->length = (size_t)(to - text->bytes) + rest;
}

static bool convert_file(char *file, const void *bytes, size_t size, vela_text *out,
                         vela_error *error)
{
    /* Arcs between the layers of a package would lead nowhere outside it. */
    bool flattens = count_packaged_layers(bytes, size) > 1;
    char *arguments[] = {"usdcat", file, flattens ? "--flatten" : NULL, "--skipSourceFileComment",
                         NULL};
    conversion self = {.text = out};
    int status = run(&self, arguments, BASE_MILLISECONDS + size / BYTES_PER_MILLISECOND);
    if (status == UV_ENOENT)
        return vela_fail(
            error, VELA_ERROR_UNSUPPORTED,
            "a binary USD file needs usdcat on the PATH: install OpenUSD (conda-forge's "
            "openusd), or export the file as .usda");
    if (status)
        return vela_fail(error, VELA_ERROR_IO, "usdcat cannot be run: %s", uv_strerror(status));
    if (out->failed)
        return vela_fail_memory(error);
    if (self.stopped)
        return vela_fail(error, VELA_ERROR_LIMIT, "%s", self.stopped);
    if (flattens && out->length)
        forget_package(out, file);
    for (char *at = self.complaint; (at = strpbrk(at, "\t\r\n"));)
        *at = ' ';
    return (!self.has_failed && out->length) ||
           vela_fail(error, VELA_ERROR_FORMAT, "usdcat cannot read it: %s", self.complaint);
}

bool vela_usd_convert(const void *bytes, size_t size, vela_text *out, vela_error *error)
{
    vela_path folder, file;
    size_t length = sizeof file.text;
    int status = uv_os_tmpdir(file.text, &length);
    if (status)
        return vela_disk_fail(status, error);
    if (!vela_path_format(&folder, error, "%s/vela-usd-XXXXXX", file.text))
        return false;
    if (!mkdtemp(folder.text)) {
        vela_disk_fail_errno(error);
        return vela_error_prefix(error, "%s", folder.text);
    }
    bool ok = vela_path_format(&file, error, "%s/layer.usd%c", folder.text,
                               is_package(bytes, size) ? 'z' : 'c') &&
              vela_disk_write(file.text, &(vela_bytes){bytes, size}, 1, VELA_WRITE_CACHE, error);
    if (ok) {
        ok = convert_file(file.text, bytes, size, out, error);
        unlink(file.text);
    }
    rmdir(folder.text);
    return ok;
}
