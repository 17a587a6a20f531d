#include "assets/usd/schema/naming.h"

#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

#define ENGINE "vela"
#define GAME "userProperties:"

enum {
    ESCAPE_LENGTH = sizeof "_x2E_" - 1
};

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* The letters of the blocks up to Hangul, which every release of USD with UTF-8 names allows. */
static bool is_letter(int32_t character)
{
    const utf8proc_property_t *about = utf8proc_get_property(character);
    utf8proc_category_t category = about->category;
    return character <= 0xd7a3 && !about->decomp_type &&
           (category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LL ||
            category == UTF8PROC_CATEGORY_LO || character == 0x30fc /* Japanese long vowel. */);
}

/* The bytes at `at` that can stand as they are, or zero. An underscore cannot if it might begin an
 * escape or a repeat. */
static size_t plain_length(const char *at, const char *end, bool is_first)
{
    if (*at == '_')
        return !(end - at > 2 &&
                 ((at[1] == 'n' && is_digit(at[2])) ||
                  (at[1] == 'x' && (is_digit(at[2]) || (at[2] >= 'A' && at[2] <= 'F')))));
    if (!(*at & 0x80))
        return ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z') || (is_digit(*at) && !is_first);
    int32_t character;
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)at, end - at, &character);
    return length > 0 && is_letter(character) ? (size_t)length : 0;
}

/* The closing underscore of an escape could begin another with the text after it, but a reader
 * has taken it by then. */
void vela_name_encode(vela_text *out, const char *name, size_t length, uint32_t repeat)
{
    for (const char *at = name, *end = name + length; at < end;) {
        const char *run = at;
        for (size_t step; at < end && (step = plain_length(at, end, at == name));)
            at += step;
        vela_text_append_bytes(out, run, (size_t)(at - run));
        if (at < end)
            vela_text_printf(out, "_x%02X_", (unsigned char)*at++);
    }
    if (repeat || !length)
        vela_text_printf(out, "_n%u_", repeat + 1);
}

static int hex_digit(char byte)
{
    return is_digit(byte) ? byte - '0' : byte >= 'A' && byte <= 'F' ? byte - 'A' + 10 : -256;
}

static uint32_t unescape(vela_text *out, const char *at, const char *end)
{
    while (at < end) {
        size_t left = (size_t)(end - at);
        int byte = left >= ESCAPE_LENGTH && at[0] == '_' && at[1] == 'x' && at[4] == '_'
                       ? hex_digit(at[2]) * 16 + hex_digit(at[3])
                       : -1;
        if (left > 3 && at[0] == '_' && at[1] == 'n' && is_digit(at[2]) && end[-1] == '_')
            return (uint32_t)strtoul(at + 2, NULL, 10) - 1;
        vela_text_append_bytes(out, byte > 0 ? &(char){(char)byte} : at, 1);
        at += byte > 0 ? ESCAPE_LENGTH : 1;
    }
    return 0;
}

uint32_t vela_name_decode(vela_text *out, const char *identifier, size_t length)
{
    size_t start = out->length;
    if (memmem(identifier, length, "_x", 2) || memmem(identifier, length, "_n", 2)) {
        vela_text_append_bytes(out, "", 0);
        uint32_t repeat = unescape(out, identifier, identifier + length);
        vela_text again = {out->allocator};
        if (!out->failed)
            vela_name_encode(&again, out->bytes + start, out->length - start, repeat);
        bool agrees =
            again.bytes && again.length == length && memcmp(again.bytes, identifier, length) == 0;
        out->failed |= again.failed;
        vela_text_free(&again);
        if (agrees)
            return repeat;
    }
    out->length = start;
    vela_text_append_bytes(out, identifier, length);
    return 0;
}

uint32_t vela_name_find_free(bool (*is_taken)(void *user, uint32_t number), void *user)
{
    uint32_t low = 0, high = 0;
    for (; is_taken(user, high); high = 2 * high + 1)
        low = high + 1;
    if (low == high)
        return high;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (is_taken(user, middle))
            low = middle + 1;
        else
            high = middle;
    }
    is_taken(user, high);
    return high;
}

void vela_value_name_encode(vela_text *out, const char *name, uint32_t first)
{
    if (strncmp(name, ENGINE ".", sizeof ENGINE) != 0)
        vela_text_append(out, GAME);
    for (size_t length;; name += length + 1) {
        length = strcspn(name, ".");
        vela_name_encode(out, name, length, name[length] ? 0 : first);
        if (!name[length])
            return;
        vela_text_append(out, ":");
    }
}

bool vela_value_name_decode(vela_text *out, const char *attribute, uint32_t *first)
{
    if (strncmp(attribute, GAME, strlen(GAME)) == 0)
        attribute += strlen(GAME);
    else if (strncmp(attribute, ENGINE ":", sizeof ENGINE) != 0)
        return false;
    for (size_t length;; attribute += length + 1) {
        length = strcspn(attribute, ":");
        *first = vela_name_decode(out, attribute, length);
        if (!attribute[length])
            return true;
        vela_text_append(out, ".");
    }
}
