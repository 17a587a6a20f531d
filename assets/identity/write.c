#include "assets/identity/write.h"
#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_fully(int file, vela_bytes piece, vela_error *error)
{
    for (size_t done = 0; done < piece.size;) {
        ssize_t count = write(file, (const char *)piece.bytes + done, piece.size - done);
        if (count < 0 && errno != EINTR)
            return vela_disk_fail_errno(error);
        done += (size_t)VELA_MAX(count, 0);
    }
    return true;
}

bool vela_disk_write(const char *path, const vela_bytes *pieces, size_t count, vela_write_mode mode,
                     vela_error *error)
{
    /* The name follows from the target's, so a second try clears up after one that was killed. */
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    vela_path temporary;
    if (!vela_path_format(&temporary, error, "%.*s.%016" PRIx64 ".tmp", (int)(name - path), path,
                          vela_hash_bytes(name, strlen(name))))
        return false;
    unlink(temporary.text);
    int file = open(temporary.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return vela_disk_fail_errno(error);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = write_fully(file, pieces[i], error);
    ok = ok && (mode != VELA_WRITE_REPLACE || fsync(file) == 0 || vela_disk_fail_errno(error));
    if (close(file) != 0 && ok)
        ok = vela_disk_fail_errno(error);
    ok = ok && (mode == VELA_WRITE_NEW
                    ? vela_disk_rename(temporary.text, path, error)
                    : rename(temporary.text, path) == 0 || vela_disk_fail_errno(error));
    if (!ok)
        unlink(temporary.text);
    return ok;
}

bool vela_disk_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return lstat(a, &first) == 0 && lstat(b, &second) == 0 && first.st_ino == second.st_ino &&
           first.st_dev == second.st_dev;
}

bool vela_disk_rename(const char *from, const char *to, vela_error *error)
{
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return true;
    if (errno != EINVAL && errno != EEXIST)
        return vela_disk_fail_errno(error);
    /* NFS lacks the flag, but a link is refused just the same if its name is taken. */
    if (errno == EINVAL && link(from, to) == 0)
        return unlink(from) == 0 || vela_disk_fail_errno(error);
    /* Where the file system ignores case, a new spelling is taken by the file itself. */
    struct stat status;
    if (lstat(to, &status) == 0 && !vela_disk_same_file(from, to))
        return vela_disk_fail(-EEXIST, error);
    return rename(from, to) == 0 || vela_disk_fail_errno(error);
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
