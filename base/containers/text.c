#include "base/containers/text.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Returns where `length` more bytes go, and ends the text after them. */
static char *extend(vela_text *text, size_t length)
{
    size_t needed = text->length + length + 1;
    if (!text->failed && needed > text->capacity) {
        text->failed = !vela_resize(&text->allocator, &text->bytes, needed, 2);
        if (!text->failed)
            text->capacity = needed * 2;
    }
    if (text->failed)
        return NULL;
    text->length += length;
    text->bytes[text->length] = 0;
    return text->bytes + text->length - length;
}

void vela_text_append_bytes(vela_text *text, const char *bytes, size_t length)
{
    char *end = extend(text, length);
    if (end && length)
        memcpy(end, bytes, length);
}

void vela_text_append(vela_text *text, const char *string)
{
    vela_text_append_bytes(text, string, strlen(string));
}

void vela_text_printf(vela_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    text->failed |= length < 0;
    char *end = extend(text, (size_t)length);
    if (!end)
        return;
    va_start(arguments, format);
    vsnprintf(end, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

void vela_text_free(vela_text *text)
{
    vela_free(&text->allocator, text->bytes);
    *text = (vela_text){.allocator = text->allocator};
}

int vela_character_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text, lead = *bytes;
    int length = lead < 0x80 ? 1 : lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    /* The second byte's range rules out long forms, surrogates, and all beyond U+10FFFF. */
    int low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    int high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (int i = 1; i < length; i++, low = 0x80, high = 0xbf)
        if (bytes[i] < low || bytes[i] > high)
            return 0;
    return lead < 0xf5 ? length : 0;
}

void vela_format_number(char text[VELA_NUMBER_SIZE], double number, bool is_float)
{
    for (int digits = is_float ? 6 : 15; digits <= 17; digits++) {
        /* The sum makes -0 into 0. */
        if (snprintf(text, VELA_NUMBER_SIZE, "%.*g", digits, number + 0.0) >= VELA_NUMBER_SIZE)
            break;
        double read = strtod(text, NULL);
        if (is_float ? fabs(read) <= FLT_MAX && (float)read == (float)number : read == number)
            break;
    }
    char *point = text + strspn(text, "-0123456789");
    if (*point && *point != 'e' &&
        isfinite(number)) { /* The locale's, which may be several bytes. */
        const char *rest = point + strcspn(point, "0123456789");
        memmove(point + 1, rest, strlen(rest) + 1);
        *point = '.';
    }
}
