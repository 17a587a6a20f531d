#include "assets/import/converter/parent.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void send_message(vela_message_kind kind, const blob *pieces, size_t count)
{
    vela_message message = {kind};
    for (size_t i = 0; i < count; i++)
        message.size += (uint32_t)pieces[i].size;
    fwrite(&message, sizeof message, 1, stdout);
    for (size_t i = 0; i < count; i++)
        fwrite(pieces[i].bytes, 1, pieces[i].size, stdout);
    if (fflush(stdout) != 0)
        _exit(1);
}

VELA_PRINTF(2, 0) static void send_text(vela_message_kind kind, const char *format, va_list values)
{
    char text[1000];
    vsnprintf(text, sizeof text, format, values);
    send_message(kind, &(blob){text, strlen(text)}, 1);
}

bool ask(vela_message_kind kind, const char *path, blob *reply)
{
    send_message(kind, &(blob){(char *)path, strlen(path)}, 1);
    vela_message message;
    if (fread(&message, sizeof message, 1, stdin) != 1)
        _exit(1);
    *reply = (blob){allocate((size_t)message.size + 1, 1), message.size};
    if (fread(reply->bytes, 1, reply->size, stdin) != reply->size)
        _exit(1);
    return message.kind == VELA_MESSAGE_GRANTED;
}

void warn(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    send_text(VELA_MESSAGE_WARNING, format, values);
    va_end(values);
}

void fail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    send_text(VELA_MESSAGE_FAILURE, format, values);
    va_end(values);
    _exit(1);
}

void succeed(const blob *pieces, size_t count)
{
    send_message(VELA_MESSAGE_RESULT, pieces, count);
    _exit(0);
}

void *allocate(size_t count, size_t size)
{
    void *block = calloc(VELA_MAX(count, 1), size);
    if (!block)
        fail("out of memory");
    return block;
}

char *formatted_list(const char *format, va_list values)
{
    char *text;
    if (vasprintf(&text, format, values) < 0)
        fail("out of memory");
    return text;
}

char *formatted(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = formatted_list(format, values);
    va_end(values);
    return text;
}

blob blob_of(const vela_text *text)
{
    if (text->failed)
        fail("out of memory");
    return (blob){text->bytes ? text->bytes : "", text->length};
}
