#include <vela/error.h>

#include "base/containers/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Messages are composed at this length, which holds two of the longest file paths. */
enum {
    LONGEST_MESSAGE = 10000
};

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Messages quote damaged files, and are passed on to scripts, JSON and fonts, which need UTF-8. */
static void mend_encoding(char *message)
{
    for (; *message; message += vela_character_length(message))
        if (!vela_character_length(message))
            *message = '?';
}

/* A message starts with what failed and ends with why, so the middle is what can go. */
static void store(vela_error *error, const char *message)
{
    size_t length = strlen(message), room = sizeof error->message;
    if (length < room) {
        memcpy(error->message, message, length + 1);
        return;
    }
    int head = (int)room / 2 - 4;
    const char *tail = message + length - room / 2;
    while (head > 0 && continues_character(message[head]))
        head--;
    while (continues_character(*tail))
        tail++;
    snprintf(error->message, room, "%.*s...%.*s", head, message, (int)room / 2, tail);
}

bool vela_error_set(vela_error *error, vela_error_code code, const char *format, ...)
{
    if (!error)
        return false;
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error->code = code;
    mend_encoding(message);
    store(error, message);
    return false;
}

bool vela_error_prefix(vela_error *error, const char *format, ...)
{
    if (!error)
        return false;
    char context[LONGEST_MESSAGE - sizeof error->message - 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    return vela_error_set(error, error->code, "%s: %s", context, error->message);
}

int vela_error_print(const vela_error *error)
{
    if (error->code == VELA_ERROR_HELP)
        return puts(error->message) < 0;
    fprintf(stderr, "error: %s\n", error->message);
    return 1;
}
