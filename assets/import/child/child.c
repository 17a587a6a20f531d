/* Running the converter: its messages, its limits and its end. Nothing that it says is trusted. */
#include "assets/import/child/child.h"

#include "assets/import/child/protocol.h"
#include "assets/import/gltf/gltf.h"
#include "assets/import/signature.h"
#include "assets/importer.h"

#include <stdlib.h>
#include <uv.h>

enum {
    TICK_MILLISECONDS = 20,
    MOST_WARNINGS = 100,
};

#define MIB 1048576.0
#define MOST_MIB 16384.0

typedef struct child {
    const vela_child_desc *desc;
    vela_import *import;
    const vela_source *file;
    vela_error *error;

    uv_loop_t loop;
    uv_process_t process;
    uv_pipe_t input, output, errors;
    uv_timer_t timer;
    uv_write_t write;
    bool running, stopped, replying;
    int open_pipes, signal;
    int64_t status;
    double seconds, mib_given;
    uint32_t warnings;

    vela_message message, reply;
    char *body; /* NULL while the header is still arriving. */
    size_t received;
    vela_path text;
    vela_error refusal;
    char errors_text[400], errors_overflow[400];
    size_t errors_length;
    vela_source result;
} child;

/* Ends the talk, whose result or error has been set. */
static void stop(child *self)
{
    self->stopped = true;
    if (self->running)
        uv_process_kill(&self->process, SIGKILL);
    else
        uv_stop(&self->loop);
}

#define give_up(self, ...) (vela_error_set((self)->error, __VA_ARGS__), stop(self))

static void fail_protocol(child *self)
{
    give_up(self, VELA_ERROR_FORMAT, "the converter sent a message that makes no sense");
}

static void listen_to_output(child *self);

static void on_replied(uv_write_t *request, int status)
{
    child *self = request->handle->loop->data;
    self->replying = false;
    if (status == 0 && self->running)
        listen_to_output(self);
}

static void send_reply(child *self, vela_message_kind kind, const void *bytes, size_t size)
{
    self->reply = (vela_message){kind, (uint32_t)size};
    self->replying = true;
    uv_read_stop((uv_stream_t *)&self->output); /* One question at a time. */
    self->mib_given += size / MIB;
    uv_buf_t pieces[] = {uv_buf_init((char *)&self->reply, sizeof self->reply),
                         uv_buf_init((char *)bytes, (unsigned)size)};
    int status = uv_write(&self->write, (uv_stream_t *)&self->input, pieces, 2, on_replied);
    if (status < 0) {
        vela_disk_fail(status, self->error);
        stop(self);
    }
}

/* A file that cannot be had is the child's to work around; a lack of memory is not. */
static void refuse(child *self)
{
    const vela_error *cause = &self->refusal;
    if (cause->code == VELA_ERROR_MEMORY || cause->code == VELA_ERROR_LIMIT ||
        cause->code == VELA_ERROR_CANCELLED)
        give_up(self, cause->code, "%s", cause->message);
    else
        send_reply(self, VELA_MESSAGE_REFUSED, cause->message, strlen(cause->message));
}

static void answer(child *self, const char *path)
{
    const vela_source *file = self->file, nothing = {0};
    if (self->message.kind == VELA_MESSAGE_READ)
        file = vela_import_read(self->import, path, &self->refusal);
    if (self->message.kind == VELA_MESSAGE_LINK)
        file = vela_import_link(self->import, VELA_ASSET_TEXTURE, path, &self->refusal).id
                   ? &nothing
                   : NULL;
    if (file)
        send_reply(self, VELA_MESSAGE_GRANTED, file->bytes, file->size);
    else
        refuse(self);
}

static void finish_message(child *self)
{
    if (self->message.kind == VELA_MESSAGE_RESULT) {
        self->result = (vela_source){(const uint8_t *)self->body, self->message.size};
        stop(self);
        return;
    }
    self->body[self->message.size] = 0;
    if (self->message.kind == VELA_MESSAGE_FAILURE)
        give_up(self, VELA_ERROR_FORMAT, "%s", self->body);
    else if (self->message.kind != VELA_MESSAGE_WARNING)
        self->replying ? fail_protocol(self) : answer(self, self->body);
    else if (++self->warnings <= MOST_WARNINGS)
        vela_import_warn(self->import, "%s%s", self->body,
                         self->warnings == MOST_WARNINGS ? " (no more warnings are shown)" : "");
}

/* The result goes straight into the import's memory, as content will point into it. */
static void start_body(child *self)
{
    vela_message message = self->message;
    if (message.kind == VELA_MESSAGE_RESULT) {
        self->body = vela_import_allocate(self->import, message.size, 1, self->error);
        if (!self->body)
            stop(self);
    } else if (message.kind && message.kind < VELA_MESSAGE_RESULT &&
               message.size < sizeof self->text.text) {
        self->body = self->text.text;
    } else {
        fail_protocol(self);
    }
}

static void give_message_room(uv_handle_t *pipe, size_t wanted, uv_buf_t *room)
{
    (void)wanted;
    child *self = pipe->loop->data;
    char *start = self->body ? self->body : (char *)&self->message;
    size_t size = self->body ? self->message.size : sizeof self->message;
    *room = uv_buf_init(start + self->received, (unsigned)(size - self->received));
}

static void end_if_silent(child *self)
{
    if (!self->running && (self->stopped || !self->open_pipes))
        uv_stop(&self->loop);
}

static void end_pipe(child *self, uv_stream_t *pipe)
{
    uv_read_stop(pipe);
    self->open_pipes--;
    end_if_silent(self);
}

static void on_output(uv_stream_t *pipe, ssize_t count, const uv_buf_t *room)
{
    (void)room;
    child *self = pipe->loop->data;
    if (count < 0 || self->stopped) {
        end_pipe(self, pipe);
        return;
    }
    self->received += (size_t)count;
    if (!self->body && self->received == sizeof self->message) {
        self->received = 0;
        start_body(self);
    }
    if (self->body && self->received == self->message.size) {
        finish_message(self);
        self->body = NULL;
        self->received = 0;
    }
}

static void listen_to_output(child *self)
{
    uv_read_start((uv_stream_t *)&self->output, give_message_room, on_output);
}

/* The start of its standard error is kept, as that is where a missing library is named. */
static void give_errors_room(uv_handle_t *pipe, size_t wanted, uv_buf_t *room)
{
    (void)wanted;
    child *self = pipe->loop->data;
    size_t left = sizeof self->errors_text - 1 - self->errors_length;
    *room = left ? uv_buf_init(self->errors_text + self->errors_length, (unsigned)left)
                 : uv_buf_init(self->errors_overflow, sizeof self->errors_overflow);
}

static void on_errors(uv_stream_t *pipe, ssize_t count, const uv_buf_t *room)
{
    child *self = pipe->loop->data;
    if (count < 0)
        end_pipe(self, pipe);
    else if (room->base != self->errors_overflow)
        self->errors_length += (size_t)count;
}

static void on_end(uv_process_t *process, int64_t status, int signal)
{
    child *self = process->loop->data;
    self->running = false;
    self->status = status;
    self->signal = signal;
    if (self->replying)
        listen_to_output(self);
    end_if_silent(self);
}

static double resident_mib(int process)
{
    char path[40], line[100] = "", *resident = line;
    snprintf(path, sizeof path, "/proc/%d/statm", process);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    if (fgets(line, sizeof line, file))
        resident += strcspn(line, " ");
    fclose(file);
    return (double)strtoull(resident, NULL, 10) * (double)sysconf(_SC_PAGESIZE) / MIB;
}

/* Time is counted in ticks, so that a spell in a debugger or asleep does not use it up. */
static void on_tick(uv_timer_t *timer)
{
    child *self = timer->loop->data;
    const vela_child_desc *desc = self->desc;
    double seconds = desc->seconds + desc->seconds_per_mib * self->mib_given;
    double mib = VELA_MIN(desc->mib + desc->mib_per_mib * self->mib_given, MOST_MIB);
    self->seconds += TICK_MILLISECONDS / 1000.0;
    if (self->stopped)
        return;
    if (vela_import_cancelled(self->import))
        give_up(self, VELA_ERROR_CANCELLED, "the load was cancelled");
    else if (self->seconds > seconds)
        give_up(self, VELA_ERROR_TIMEOUT, "the converter was stopped, as it ran for over %.0f s",
                seconds);
    else if (self->running && resident_mib(self->process.pid) > mib)
        give_up(self, VELA_ERROR_LIMIT,
                "the converter was stopped, as it took over %.0f MiB of memory", mib);
}

static char *setting(const child *self, const char *key)
{
    const char *value = vela_import_setting(self->import, key);
    return (char *)(value ? value : "");
}

static int spawn(child *self, uv_file input)
{
    char version[12];
    snprintf(version, sizeof version, "%d", VELA_CONVERTER_VERSION);
    char *arguments[] = {(char *)self->desc->program, version,
                         setting(self, "scale"),      setting(self, "up"),
                         self->import->path,          NULL};
    uv_stdio_container_t streams[] = {
        {UV_INHERIT_FD, .data.fd = input},
        {UV_CREATE_PIPE | UV_WRITABLE_PIPE, .data.stream = (uv_stream_t *)&self->output},
        {UV_CREATE_PIPE | UV_WRITABLE_PIPE, .data.stream = (uv_stream_t *)&self->errors},
    };
    uv_process_options_t options = {on_end, arguments[0], arguments, .stdio = streams,
                                    .stdio_count = VELA_COUNT_OF(streams)};
    return uv_spawn(&self->loop, &self->process, &options);
}

/* The parent keeps the reading end of the child's input open too, so that a write to a child that
 * has died cannot raise SIGPIPE in the game. */
static int talk(child *self)
{
    uv_file ends[2];
    int status = uv_pipe(ends, 0, UV_NONBLOCK_PIPE);
    if (status < 0)
        return status;
    uv_pipe_init(&self->loop, &self->input, false);
    uv_pipe_init(&self->loop, &self->output, false);
    uv_pipe_init(&self->loop, &self->errors, false);
    uv_timer_init(&self->loop, &self->timer);
    uv_pipe_open(&self->input, ends[1]);
    status = spawn(self, ends[0]);
    if (status == 0) {
        self->running = true;
        self->open_pipes = 2;
        listen_to_output(self);
        uv_read_start((uv_stream_t *)&self->errors, give_errors_room, on_errors);
        uv_timer_start(&self->timer, on_tick, TICK_MILLISECONDS, TICK_MILLISECONDS);
        uv_run(&self->loop, UV_RUN_DEFAULT);
    }
    void *handles[] = {&self->process, &self->input, &self->output, &self->errors, &self->timer};
    for (size_t i = 0; i < VELA_COUNT_OF(handles); i++)
        uv_close(handles[i], NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_fs_t request;
    uv_fs_close(NULL, &request, ends[0], NULL);
    uv_fs_req_cleanup(&request);
    return status;
}

static void explain_end(const child *self)
{
    int length = (int)strcspn(self->errors_text, "\n");
    const char *colon = length ? ": " : "";
    if (self->signal)
        vela_error_set(self->error, VELA_ERROR_FORMAT,
                       "the converter crashed on it (%s), so it may be damaged%s%.*s",
                       strsignal(self->signal), colon, length, self->errors_text);
    else
        vela_error_set(self->error, VELA_ERROR_IO,
                       "the converter ended with status %d and no result%s%.*s", (int)self->status,
                       colon, length, self->errors_text);
}

void *vela_child_import(const vela_child_desc *desc, vela_import *import, vela_source *file,
                        vela_error *error)
{
    if (!vela_check_has_content(file->bytes, file->size, error))
        return NULL;
    child self = {desc, import, file, error};
    int status = uv_loop_init(&self.loop);
    if (status == 0) {
        self.loop.data = &self;
        status = talk(&self);
        uv_loop_close(&self.loop);
    }
    if (status < 0)
        vela_error_set(error, VELA_ERROR_IO, "cannot run %s: %s", desc->program,
                       uv_strerror(status));
    else if (!self.stopped)
        explain_end(&self);
    if (!self.result.bytes)
        return NULL;
    void *prefab = vela_gltf_import(NULL, import, &self.result, error);
    if (!prefab)
        vela_error_prefix(error, "as converted to glTF");
    return prefab;
}
