/* Errors are values.
 *
 * A call that can fail returns false, NULL or a null handle, changes nothing, and describes the
 * cause in its last argument. That argument may be NULL, and a call that succeeds leaves it alone.
 * So several calls may share one, which then holds the last failure. These functions may be called
 * from any thread. */
#ifndef VELA_ERROR_H
#define VELA_ERROR_H

#include <vela/common.h>

VELA_BEGIN_DECLARATIONS

typedef enum vela_error_code {
    VELA_OK,
    VELA_ERROR_MEMORY,      /* The allocator refused. */
    VELA_ERROR_ARGUMENT,    /* The call itself is wrong. */
    VELA_ERROR_HANDLE,      /* A handle is null, stale, or belongs to another object. */
    VELA_ERROR_NOT_FOUND,   /* No such file, path or id. */
    VELA_ERROR_EXISTS,      /* The name or id is taken. */
    VELA_ERROR_CYCLE,       /* Something would come to depend on itself. */
    VELA_ERROR_IO,          /* The operating system refused. */
    VELA_ERROR_FORMAT,      /* A file is damaged or inconsistent. */
    VELA_ERROR_UNSUPPORTED, /* Valid, but beyond Vela or this machine. */
    VELA_ERROR_LIMIT,       /* Past a stated limit. */
    VELA_ERROR_CANCELLED,
    VELA_ERROR_TIMEOUT,
    VELA_ERROR_HELP, /* No fault: the command line asked for the usage, which is the message. */
} vela_error_code;

typedef struct vela_error {
    vela_error_code code;
    char message[1020]; /* UTF-8. One that does not fit loses its middle, and keeps the cause. */
} vela_error;

/* Fills `error`, if there is one. Returns false, so that a function can end with it. */
bool vela_error_set(vela_error *error, vela_error_code code, const char *format, ...)
    VELA_PRINTF(3, 4);

/* Puts context such as a file name, then ": ", before the message. Returns false. */
bool vela_error_prefix(vela_error *error, const char *format, ...) VELA_PRINTF(2, 3);

/* Writes the message to standard error. Returns 1, so that `main` can end with it. Help goes to
 * standard output, and returns 0. */
int vela_error_print(const vela_error *error);

VELA_END_DECLARATIONS

#endif
