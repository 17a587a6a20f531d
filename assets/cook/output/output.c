#include "assets/cook/output/output.h"

#include "assets/identity/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail(const vela_output *output, int fault, vela_error *error)
{
    errno = fault;
    vela_disk_fail_errno(error);
    return vela_error_prefix(error, "cannot write %s", output->path);
}

/* Whoever held the lock before may have renamed the file, or removed it. */
static bool still_has_name(int file, const char *name)
{
    struct stat held, named;
    return fstat(file, &held) == 0 && lstat(name, &named) == 0 && held.st_ino == named.st_ino;
}

static void note(vela_output *output, bool ok)
{
    if (!ok && !output->fault)
        output->fault = errno ? errno : EIO;
}

bool vela_output_open(vela_output *output, const char *path, vela_error *error)
{
    *output = (vela_output){path};
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (!vela_path_format(&output->temporary, error, "%.*s.%s.tmp", (int)(name - path), path, name))
        return false;
    while (!output->file && !output->fault) {
        int file = open(output->temporary.text, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (file < 0)
            return fail(output, errno, error);
        if (flock(file, LOCK_EX) != 0)
            note(output, errno == EINTR);
        else if (still_has_name(file, output->temporary.text))
            note(output, ftruncate(file, 0) == 0 && (output->file = fdopen(file, "wb")));
        if (!output->file)
            close(file);
    }
    return output->file || fail(output, output->fault, error);
}

void vela_output_write(vela_output *output, const void *bytes, size_t size)
{
    if (size && !output->fault)
        note(output, fwrite(bytes, size, 1, output->file) == 1);
    output->position += size;
}

void vela_output_rewind(vela_output *output)
{
    note(output, fseek(output->file, 0, SEEK_SET) == 0);
    output->position = 0;
}

bool vela_output_commit(vela_output *output, bool durable, vela_error *error)
{
    note(output, fflush(output->file) == 0 && (!durable || fsync(fileno(output->file)) == 0));
    if (!output->fault)
        note(output, rename(output->temporary.text, output->path) == 0);
    if (output->fault) {
        vela_output_abandon(output);
        return fail(output, output->fault, error);
    }
    fclose(output->file);
    return true;
}

void vela_output_abandon(vela_output *output)
{
    unlink(output->temporary.text);
    fclose(output->file);
}
