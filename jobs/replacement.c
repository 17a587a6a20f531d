#include "jobs/replacement.h"

#include "base/containers/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

static int status_of(int result)
{
    return result < 0 ? -errno : 0;
}

int vela_write_fully(int file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return -errno;
        done += count < 0 ? 0 : (size_t)count;
    }
    return 0;
}

/* The hidden name does not hold the real one, which may be as long as a name can be. */
static int name_temporary(vela_replacement *self)
{
    const char *slash = strrchr(self->path, '/'), *name = slash ? slash + 1 : self->path;
    uint64_t token = vela_hash_bytes(name, strlen(name));
    int status =
        self->turns == VELA_TURNS_NONE ? uv_random(NULL, NULL, &token, sizeof token, 0, NULL) : 0;
    int length = snprintf(self->temporary, sizeof self->temporary, "%.*s.%016" PRIx64 ".tmp",
                          (int)(name - self->path), self->path, token);
    return length < PATH_MAX ? status : UV_ENAMETOOLONG;
}

static int create(vela_replacement *self, mode_t mode)
{
    int status = name_temporary(self);
    if (status)
        return status;
    self->file = open(self->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return status_of(self->file);
}

static int create_for_user(vela_replacement *self, const char *path)
{
    struct stat old;
    if (lstat(path, &old) != 0)
        return errno == ENOENT ? create(self, 0666) : -errno;
    /* A link that leads nowhere is an error, rather than something to replace. */
    if (stat(path, &old) != 0)
        return -errno;
    if (!S_ISREG(old.st_mode))
        return S_ISDIR(old.st_mode) ? UV_EISDIR : UV_EFTYPE;
    int status = realpath(path, self->path) ? create(self, old.st_mode & 0777) : -errno;
    if (!status) /* Undoes the umask. File systems without permissions refuse, which does no harm.
                  */
        fchmod(self->file, old.st_mode & 0777);
    return status;
}

static int create_over_leftover(vela_replacement *self)
{
    int status = create(self, 0666);
    if (status != UV_EEXIST)
        return status;
    unlink(self->temporary);
    return create(self, 0666);
}

/* Whoever held the lock before may have renamed the file, or removed it. */
static bool still_has_name(int file, const char *name)
{
    struct stat held, named;
    return fstat(file, &held) == 0 && lstat(name, &named) == 0 && held.st_ino == named.st_ino;
}

static int take_lock(vela_replacement *self)
{
    int status = name_temporary(self);
    while (!status || status == -EINTR) {
        self->file = open(self->temporary, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (self->file < 0)
            return -errno;
        status = status_of(flock(self->file, LOCK_EX));
        if (!status && still_has_name(self->file, self->temporary) &&
            !(status = status_of(ftruncate(self->file, 0))))
            return 0;
        close(self->file);
    }
    return status;
}

int vela_replacement_begin(vela_replacement *self, const char *path, vela_turns turns)
{
    *self = (vela_replacement){.turns = turns};
    if (snprintf(self->path, sizeof self->path, "%s", path) >= PATH_MAX)
        return UV_ENAMETOOLONG;
    if (turns == VELA_TURNS_NONE)
        return create_for_user(self, path);
    return turns == VELA_TURNS_LOCKED ? take_lock(self) : create_over_leftover(self);
}

void vela_replacement_write(vela_replacement *self, const void *bytes, size_t size)
{
    if (!self->status)
        self->status = vela_write_fully(self->file, bytes, size);
}

int vela_replacement_end(vela_replacement *self, bool durable)
{
    int status = self->status;
    if (!status && durable)
        status = status_of(fsync(self->file));
    /* Closing may show that a write has failed, but would also give up the lock. */
    bool locked = self->turns == VELA_TURNS_LOCKED;
    if (!locked && close(self->file) != 0 && !status)
        status = -errno;
    if (!status)
        status = self->move ? self->move(self->temporary, self->path)
                            : status_of(rename(self->temporary, self->path));
    if (status)
        unlink(self->temporary);
    if (locked)
        close(self->file);
    return status;
}
