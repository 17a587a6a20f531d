/* Whole-file reads and writes. Each is one piece of work on libuv's queue, made of blocking calls,
 * so that it costs one trip between threads rather than one for every call. */
#include "jobs/async/io.h"

#include <sys/stat.h>

#include "jobs/replacement.h"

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

static int write_file(file_request *self, const char *path, vela_buffer contents)
{
    vela_replacement file;
    int status = vela_replacement_begin(&file, path, VELA_TURNS_NONE);
    if (status)
        return status;
    for (size_t written = 0; written < contents.size && !file.status; written += CHUNK) {
        if (self->operation->cancelled)
            file.status = UV_ECANCELED;
        vela_replacement_write(&file, (const char *)contents.bytes + written,
                               VELA_MIN(contents.size - written, CHUNK));
    }
    return vela_replacement_end(&file, true);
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
