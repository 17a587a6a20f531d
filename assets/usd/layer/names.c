#include "assets/usd/layer/names.h"

#include <stdio.h>
#include <utf8proc.h>

static bool add_fixed_tokens(vela_usd_names *names)
{
#define TEXT(constant, text) text,
    static const char *const keys[] = {"", VELA_USD_KEYS(TEXT)};
#undef TEXT
    bool ok = true;
    for (size_t i = 0; ok && i < VELA_COUNT_OF(keys); i++)
        ok = vela_usd_intern(names, keys[i], strlen(keys[i])) != VELA_USD_NO_TOKEN;
    for (vela_usd_type type = 0; ok && type < VELA_USD_TYPE_COUNT; type++) {
        char name[32];
        size_t length =
            (size_t)snprintf(name, sizeof name, "%s[]", vela_usd_type_describe(type)->name);
        ok = vela_usd_intern(names, name, length - 2) != VELA_USD_NO_TOKEN &&
             vela_usd_intern(names, name, length) != VELA_USD_NO_TOKEN;
    }
    return ok;
}

vela_usd_names *vela_usd_names_create(const vela_allocator *allocator, vela_error *error)
{
    vela_usd_names *names = vela_allocate(allocator, 1, sizeof *names);
    if (names) {
        *names = (vela_usd_names){*allocator, 1, {*allocator}};
        if (vela_hash_index_reserve(allocator, &names->token_index, 256) &&
            add_fixed_tokens(names) && vela_array_reserve(allocator, &names->steps, 2)) {
            names->steps.items[0] = names->steps.items[VELA_USD_ROOT_PATH] = (vela_usd_step){0};
            names->steps.count = 2;
            return names;
        }
    }
    vela_usd_names_release(names);
    vela_fail_memory(error);
    return NULL;
}

void vela_usd_names_release(vela_usd_names *names)
{
    if (!names || --names->users)
        return;
    vela_allocator allocator = names->allocator;
    vela_arena_free(&names->arena);
    vela_array_free(&allocator, &names->texts);
    vela_array_free(&allocator, &names->steps);
    vela_hash_index_free(&allocator, &names->token_index);
    vela_hash_index_free(&allocator, &names->path_index);
    vela_free(&allocator, names);
}

/* What lies before an interned text. */
typedef struct header {
    uint32_t length;
    vela_usd_path path;
    vela_usd_token token;
} header;

VELA_ALWAYS_INLINE vela_usd_token find(const vela_usd_names *names, const char *text, size_t length,
                                       uint32_t hash)
{
    vela_hash_probe probe = vela_hash_index_probe(&names->token_index, hash);
    for (uint32_t value; (value = vela_hash_index_next(&names->token_index, &probe));) {
        const char *known = names->texts.items[value - 1];
        if (((const header *)(const void *)known)[-1].length == length &&
            memcmp(known, text, length) == 0)
            return value - 1;
    }
    return VELA_USD_NO_TOKEN;
}

vela_usd_token vela_usd_token_find(const vela_usd_names *names, const char *text, size_t length)
{
    return find(names, text, length, (uint32_t)vela_hash_bytes(text, length));
}

vela_usd_token vela_usd_intern(vela_usd_names *names, const char *text, size_t length)
{
    uint32_t hash = (uint32_t)vela_hash_bytes(text, length);
    vela_usd_token token = find(names, text, length, hash);
    if (token != VELA_USD_NO_TOKEN)
        return token;
    token = names->texts.count;
    header *before = vela_arena_allocate(&names->arena, 1, sizeof *before + length + 1);
    if (!before || !vela_hash_index_reserve(&names->allocator, &names->token_index, 1) ||
        !vela_array_push(&names->allocator, &names->texts, (const char *)(before + 1)))
        return VELA_USD_NO_TOKEN;
    *before = (header){(uint32_t)length, 0, token};
    char *copy = memcpy(before + 1, text, length);
    copy[length] = 0;
    vela_hash_index_insert(&names->token_index, hash, token + 1);
    return token;
}

/* Unicode's identifier characters, by their categories. Returns the character's length, or zero. */
static size_t wide_letter_length(const char *text, bool is_first)
{
    utf8proc_int32_t code;
    utf8proc_ssize_t length =
        utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)strnlen(text, 4), &code);
    if (length < 0)
        return 0;
    utf8proc_category_t category = utf8proc_category(code);
    bool starts = (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) ||
                  category == UTF8PROC_CATEGORY_NL;
    bool continues = category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC ||
                     category == UTF8PROC_CATEGORY_ND || category == UTF8PROC_CATEGORY_PC ||
                     code == 0xb7;
    return starts || (continues && !is_first) ? (size_t)length : 0;
}

VELA_ALWAYS_INLINE size_t letter_length(const char *text, bool is_first)
{
    unsigned byte = (unsigned char)*text;
    if (VELA_LIKELY((byte | 32) - 'a' < 26))
        return 1;
    if (VELA_UNLIKELY(byte >= 0x80))
        return wide_letter_length(text, is_first);
    return byte == '_' || (!is_first && byte - '0' < 10);
}

size_t vela_usd_name_length(const char *text, vela_usd_kind kind)
{
    const char *at = text;
    if (kind == VELA_USD_VARIANT)
        at += *at == '.';
    else if (!letter_length(at, true))
        return 0;
    for (;; at++) {
        for (size_t length; (length = letter_length(at, false));)
            at += length;
        bool goes_on = kind >= VELA_USD_VARIANT_SET
                           ? *at == '-' || *at == '|'
                           : kind != VELA_USD_PRIM && *at == ':' && letter_length(at + 1, true);
        if (!goes_on)
            return (size_t)(at - text);
    }
}
