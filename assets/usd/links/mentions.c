#include "assets/usd/links/mentions.h"
#include "assets/usd/text/scanner.h"

static bool names_one_file(const char *path)
{
    return *path && *path != '`' && !strstr(path, "://") && !strstr(path, "<UDIM>") &&
           !strstr(path, "##") && !strstr(path, ".usdz[");
}

size_t vela_link_file_length(const char *link)
{
    static const char word[] = "abcdefghijklmnopqrstuvwxyz_0123456789-";
    bool has_extension = false;
    const char *at = link;
    for (; *at; at++) {
        if (*at == '#' && has_extension && at[1 + strspn(at + 1, word)] == '/')
            break;
        if (*at == '.' || *at == '/' || *at == '\\')
            has_extension = *at == '.' && (at[1] | 32) >= 'a' && (at[1] | 32) <= 'z';
    }
    return (size_t)(at - link);
}

/* Whether `= "uuid:..."` comes next. */
static bool read_pin(const char *at, vela_uuid *pin)
{
    char digits[sizeof(vela_uuid_text)] = "";
    const size_t before = strlen("\"" VELA_UUID_SCHEME), length = sizeof digits - 1;
    at = vela_usd_skip(at, false);
    if (*at != '=')
        return false;
    at = vela_usd_skip(at + 1, false);
    if (strncmp(at, "\"" VELA_UUID_SCHEME, before) != 0 || strnlen(at + before, length) < length)
        return false;
    memcpy(digits, at + before, length);
    return vela_uuid_parse(digits, pin);
}

/* NULL if memory is short. */
static vela_mention *mention_of(vela_mentions *mentions, vela_hash_index *index, const char *text)
{
    const vela_allocator *allocator = &mentions->memory.allocator;
    uint32_t hash = (uint32_t)vela_hash_bytes(text, strlen(text));
    vela_hash_probe probe = vela_hash_index_probe(index, hash);
    for (uint32_t id; (id = vela_hash_index_next(index, &probe));)
        if (strcmp(mentions->paths.items[id - 1].text, text) == 0)
            return &mentions->paths.items[id - 1];
    if (!vela_hash_index_reserve(allocator, index, 1) ||
        !vela_array_push(allocator, &mentions->paths, (vela_mention){text}))
        return NULL;
    vela_hash_index_insert(index, hash, mentions->paths.count);
    return &mentions->paths.items[mentions->paths.count - 1];
}

static bool add_place(vela_mentions *mentions, vela_hash_index *index, const char *source,
                      const char *at, const char *end)
{
    vela_uuid pin;
    bool is_link = *at == '@';
    if (!is_link && !(*at == '"' && read_pin(end, &pin)))
        return true;
    char *text = vela_usd_unquote(&mentions->memory, at);
    if (!text)
        return false;
    size_t length = vela_link_file_length(text);
    const char *part = text[length] ? text + length + 1 : NULL;
    text[length] = 0;
    if (!names_one_file(text))
        return true;
    vela_mention *mention = mention_of(mentions, index, text);
    if (!mention)
        return false;
    mention->is_link |= is_link;
    mention->pin = is_link ? mention->pin : pin;
    vela_mention_place place = {(uint32_t)(at - source), (uint32_t)(end - source),
                                (uint32_t)(mention - mentions->paths.items), part};
    return vela_array_push(&mentions->memory.allocator, &mentions->places, place);
}

bool vela_mentions_find(vela_mentions *mentions, const char *source)
{
    vela_hash_index index = {0};
    bool ok = true;
    for (const char *at = strchr(source, '@') ? source : "", *end;
         ok && (at = strpbrk(at, "\"'@#/")) && (end = vela_usd_pass_piece(at)); at = end)
        ok = add_place(mentions, &index, source, at, end);
    vela_hash_index_free(&mentions->memory.allocator, &index);
    return ok;
}

bool vela_mention_redirect(vela_mentions *mentions, vela_mention *mention, const char *from,
                           const char *to)
{
    vela_text path = {mentions->memory.allocator};
    if (*mention->text == '/')
        vela_text_append(&path, to);
    else /* Without the dot, other tools would search for it. */
        vela_path_append_relative(&path, from, to, true);
    mention->replacement =
        path.failed ? NULL : vela_arena_copy_text(&mentions->memory, path.bytes, path.length);
    vela_text_free(&path);
    return mention->replacement;
}

void vela_mentions_replace(const vela_mentions *mentions, const char *source, size_t size,
                           vela_text *out)
{
    vela_text link = {out->allocator};
    size_t done = 0;
    for (uint32_t i = 0; i < mentions->places.count; i++) {
        vela_mention_place place = mentions->places.items[i];
        const char *replacement = mentions->paths.items[place.mention].replacement;
        if (!replacement)
            continue;
        vela_text_append_bytes(out, source + done, place.start - done);
        link.length = 0;
        vela_text_printf(&link, "%s%s%s", replacement, place.part ? "#" : "",
                         place.part ? place.part : "");
        if (!(out->failed |= link.failed))
            (source[place.start] == '@' ? vela_usd_write_asset : vela_usd_write_string)(out,
                                                                                        link.bytes);
        done = place.end;
    }
    vela_text_append_bytes(out, source + done, size - done);
    vela_text_free(&link);
}

void vela_mentions_free(vela_mentions *mentions)
{
    vela_array_free(&mentions->memory.allocator, &mentions->paths);
    vela_array_free(&mentions->memory.allocator, &mentions->places);
    vela_arena_free(&mentions->memory);
}
