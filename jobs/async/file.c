/* Whole-file reads and writes. Each is one piece of work on libuv's queue, made of blocking calls,
 * so that it costs one trip between threads rather than one for every call. */
#include "jobs/async/io.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"

enum {
    CHUNK = 8 << 20 /* Between looks at whether the job has been cancelled. */
};

typedef struct file_request {
    uv_work_t work;
    vela_operation *operation;
    const vela_allocator *allocator;
    atomic_int status; /* Its release and acquire also order the file's bytes. */
} file_request;

/* Ends a blocking libuv call. */
static int finish(uv_fs_t *call, int status)
{
    uv_fs_req_cleanup(call);
    return status;
}

static int check_regular(const uv_stat_t *about)
{
    return S_ISREG(about->st_mode) ? 0 : S_ISDIR(about->st_mode) ? UV_EISDIR : UV_EFTYPE;
}

/* Reads to the end, which the size only predicts: the file may be growing. */
static int read_all(file_request *self, uv_file file, size_t expected_size, vela_buffer *buffer)
{
    for (size_t capacity = 0; !self->operation->cancelled;) {
        if (buffer->size == capacity) {
            capacity = VELA_MAX(expected_size + 1, capacity * 2);
            if (!vela_resize(self->allocator, &buffer->bytes, capacity, 1))
                return UV_ENOMEM;
        }
        uv_fs_t call;
        uv_buf_t room = uv_buf_init((char *)buffer->bytes + buffer->size,
                                    (unsigned)VELA_MIN(capacity - buffer->size, CHUNK));
        int count = finish(&call, uv_fs_read(NULL, &call, file, &room, 1, -1, NULL));
        if (count <= 0) {
            room.base[0] = 0;
            return count;
        }
        buffer->size += (size_t)count;
    }
    return UV_ECANCELED;
}

static int read_file(file_request *self, const char *path, vela_buffer *contents)
{
    uv_fs_t call;
    int flags = UV_FS_O_RDONLY | UV_FS_O_NONBLOCK; /* Or opening a pipe would hang. */
    uv_file file = finish(&call, uv_fs_open(NULL, &call, path, flags, 0, NULL));
    if (file < 0)
        return file;
    vela_buffer buffer = {0};
    int status = finish(&call, uv_fs_fstat(NULL, &call, file, NULL));
    if (!status)
        status = check_regular(&call.statbuf);
    if (!status)
        status = read_all(self, file, call.statbuf.st_size, &buffer);
    finish(&call, uv_fs_close(NULL, &call, file, NULL));
    if (status)
        vela_free(self->allocator, buffer.bytes);
    else
        *contents = buffer;
    return status;
}

static int write_all(file_request *self, uv_file file, vela_buffer contents)
{
    uv_fs_t call;
    for (size_t written = 0; written < contents.size;) {
        uv_buf_t rest = uv_buf_init((char *)contents.bytes + written,
                                    (unsigned)VELA_MIN(contents.size - written, CHUNK));
        int count = self->operation->cancelled
                        ? UV_ECANCELED
                        : finish(&call, uv_fs_write(NULL, &call, file, &rest, 1, -1, NULL));
        if (count < 0)
            return count;
        written += (size_t)count;
    }
    return finish(&call, uv_fs_fsync(NULL, &call, file, NULL));
}

/* `old` describes the file that is being replaced, if there is one. */
static int write_and_rename(file_request *self, const char *temporary, const char *path,
                            const uv_stat_t *old, vela_buffer contents)
{
    uv_fs_t call;
    int flags = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL;
    int mode = old ? (int)(old->st_mode & 0777) : 0666;
    uv_file file = finish(&call, uv_fs_open(NULL, &call, temporary, flags, mode, NULL));
    if (file < 0)
        return file;
    if (old) /* Undoes the umask. File systems without permissions refuse, which does no harm. */
        finish(&call, uv_fs_fchmod(NULL, &call, file, mode, NULL));
    int status = write_all(self, file, contents);
    int close_status = finish(&call, uv_fs_close(NULL, &call, file, NULL));
    if (!status)
        status = close_status;
    if (!status)
        status = finish(&call, uv_fs_rename(NULL, &call, temporary, path, NULL));
    if (status)
        finish(&call, uv_fs_unlink(NULL, &call, temporary, NULL));
    return status;
}

/* The temporary name does not hold the real one, which may be as long as a name can be. */
static int replace(file_request *self, const char *path, const uv_stat_t *old, vela_buffer contents)
{
    uint64_t token;
    int status = uv_random(NULL, NULL, &token, sizeof token, 0, NULL);
    if (status)
        return status;
    const char *slash = strrchr(path, '/');
    vela_text temporary = {.allocator = *self->allocator};
    vela_text_printf(&temporary, "%.*s.vela-%016" PRIx64 ".tmp",
                     slash ? (int)(slash + 1 - path) : 0, path, token);
    status =
        temporary.failed ? UV_ENOMEM : write_and_rename(self, temporary.bytes, path, old, contents);
    vela_text_free(&temporary);
    return status;
}

static int write_file(file_request *self, const char *path, vela_buffer contents)
{
    uv_fs_t old, real;
    int status = finish(&old, uv_fs_stat(NULL, &old, path, NULL));
    /* A link that leads nowhere is an error, rather than something to replace. */
    if (status == UV_ENOENT && finish(&real, uv_fs_lstat(NULL, &real, path, NULL)) == UV_ENOENT)
        return replace(self, path, NULL, contents);
    if (!status)
        status = check_regular(&old.statbuf);
    if (status)
        return status;
    status = uv_fs_realpath(NULL, &real, path, NULL);
    return finish(&real, status ? status : replace(self, real.ptr, &old.statbuf, contents));
}

static void transfer(uv_work_t *work)
{
    file_request *self = VELA_CONTAINER(work, file_request, work);
    if (self->status)
        return;
    const vela_job *job = &self->operation->job;
    vela_buffer *contents = job->user;
    vela_span span = vela_span_begin(self->operation->scope->jobs, job->path);
    int status = job->kind == VELA_JOB_READ ? read_file(self, job->path, contents)
                                            : write_file(self, job->path, *contents);
    vela_span_end(span);
    self->status = status;
}

static void complete(uv_work_t *work, int queue_status)
{
    file_request *self = VELA_CONTAINER(work, file_request, work);
    int status = queue_status ? queue_status : self->status;
    vela_operation *operation = self->operation;
    vela_free(self->allocator, self);
    vela_error error = {VELA_ERROR_CANCELLED};
    if (status && status != UV_ECANCELED)
        vela_fail_system(&error, status, operation->job.path);
    vela_complete((vela_completion *)operation, status ? &error : NULL);
}

void vela_file_begin(vela_completion *completion, void *user)
{
    const vela_buffer *contents = user;
    vela_operation *operation = vela_operation_of(completion);
    file_request *self = vela_io_allocate_request(operation, sizeof *self);
    if (!self)
        return;
    self->operation = operation;
    self->allocator = &operation->scope->jobs->allocator;
    bool lacks_bytes = operation->job.kind == VELA_JOB_WRITE && contents->size && !contents->bytes;
    self->status = lacks_bytes ? UV_EINVAL : 0;
    uv_queue_work(vela_io_loop(operation->lane), &self->work, transfer, complete);
}

/* Work that has begun cannot be taken back, and sees the cancellation by itself. */
void vela_file_cancel(vela_completion *completion, void *user)
{
    (void)user;
    file_request *self = vela_operation_of(completion)->request;
    uv_cancel((uv_req_t *)&self->work);
}

void vela_buffer_free(vela_jobs *jobs, vela_buffer *buffer)
{
    vela_free(&jobs->allocator, buffer->bytes);
    *buffer = (vela_buffer){0};
}
