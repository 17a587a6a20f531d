#include <vela/log.h>

#include <stdarg.h>
#include <stdio.h>

void vela_log(const vela_logger *logger, vela_log_level level, const char *format, ...)
{
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (logger->write)
        logger->write(logger->user, level, message);
    else if (level != VELA_LOG_INFO)
        fprintf(stderr, "%s: %s\n", level == VELA_LOG_ERROR ? "error" : "warning", message);
}
