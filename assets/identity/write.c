#include "assets/identity/write.h"
#include "jobs/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool vela_disk_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return lstat(a, &first) == 0 && lstat(b, &second) == 0 && first.st_ino == second.st_ino &&
           first.st_dev == second.st_dev;
}

static int rename_unless_taken(const char *from, const char *to)
{
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return 0;
    if (errno != EINVAL && errno != EEXIST)
        return -errno;
    /* NFS lacks the flag, but a link is refused just the same if its name is taken. */
    if (errno == EINVAL && link(from, to) == 0)
        return unlink(from) == 0 ? 0 : -errno;
    /* Where the file system ignores case, a new spelling is taken by the file itself. */
    struct stat status;
    if (lstat(to, &status) == 0 && !vela_disk_same_file(from, to))
        return -EEXIST;
    return rename(from, to) == 0 ? 0 : -errno;
}

bool vela_disk_rename(const char *from, const char *to, vela_error *error)
{
    int status = rename_unless_taken(from, to);
    return !status || vela_disk_fail(status, error);
}

bool vela_disk_check_writable(const char *file, vela_error *error)
{
    struct stat status;
    return stat(file, &status) != 0 || status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH) ||
           vela_fail(error, VELA_ERROR_IO, "the file is read-only");
}

bool vela_disk_write(const char *path, const vela_bytes *pieces, size_t count, vela_write_mode mode,
                     vela_error *error)
{
    vela_replacement file;
    int status = vela_replacement_begin(&file, path,
                                        mode == VELA_WRITE_SHARED   ? VELA_TURNS_LOCKED
                                        : mode == VELA_WRITE_SOURCE ? VELA_TURNS_NONE
                                                                    : VELA_TURNS_CALLERS);
    if (status)
        return vela_disk_fail(status, error);
    file.move = mode == VELA_WRITE_NEW ? rename_unless_taken : NULL;
    for (size_t i = 0; i < count; i++)
        vela_replacement_write(&file, pieces[i].bytes, pieces[i].size);
    status = vela_replacement_end(&file, mode == VELA_WRITE_REPLACE || mode == VELA_WRITE_SOURCE);
    return !status || vela_disk_fail(status, error);
}

int vela_disk_lock(const char *folder, bool exclusive, vela_error *error)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0) {
        vela_disk_fail_errno(error);
        vela_error_prefix(error, "%s", folder);
    }
    while (lock >= 0 && flock(lock, exclusive ? LOCK_EX : LOCK_SH) != 0 && errno == EINTR)
        continue;
    return lock;
}

void vela_disk_unlock(int lock)
{
    flock(lock, LOCK_UN); /* A child that was forked meanwhile would keep it. */
    close(lock);
}
