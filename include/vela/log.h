/* Messages that are not the result of a call: warnings about a file, driver output. */
#ifndef VELA_LOG_H
#define VELA_LOG_H

#include <vela/common.h>

VELA_BEGIN_DECLARATIONS

/* How serious a message is. */
typedef enum vela_log_level {
    VELA_LOG_INFO,
    VELA_LOG_WARNING,
    VELA_LOG_ERROR,
} vela_log_level;

/* A zeroed logger writes warnings and errors to standard error. `write` may be called from several
 * threads at once; `message` has no final newline and lasts for the call. */
typedef struct vela_logger {
    void (*write)(void *user, vela_log_level level, const char *message);
    void *user;
} vela_logger;

/* Any thread. */
void vela_log(const vela_logger *logger, vela_log_level level, const char *format, ...)
    VELA_PRINTF(3, 4);

VELA_END_DECLARATIONS

#endif
