/* Replaces the paths among a glTF's URIs, and no other byte of its JSON. */
#include "assets/import/gltf/gltf.h"

#include <ctype.h>

enum {
    LONGEST_URI = 3 * 4096 /* The longest path, with every byte escaped. */
};

/* Past the closing quote. The JSON is known to be valid. */
static const char *pass_string(const char *at)
{
    for (at++; *at != '"'; at++)
        at += *at == '\\';
    return at + 1;
}

/* The string that is the value of the key that ends at `at`, or NULL. */
static const char *string_after_key(const char *at)
{
    while (isspace((unsigned char)*at))
        at++;
    if (*at++ != ':')
        return NULL;
    while (isspace((unsigned char)*at))
        at++;
    return *at == '"' ? at : NULL;
}

static void write_uri(vela_text *json, const char *path)
{
    vela_text_append(json, "\"");
    while (*path) {
        int length = vela_character_length(path);
        if (length > 1 || (length && (isalnum((unsigned char)*path) || strchr("-._~/", *path))))
            vela_text_append_bytes(json, path, (size_t)length);
        else
            vela_text_printf(json, "%%%02X", (unsigned char)*path);
        path += VELA_MAX(length, 1);
    }
    vela_text_append(json, "\"");
}

/* NULL if the URI can stay. */
static const char *new_path(vela_gltf *gltf, vela_relink *relink, const char *start,
                            const char *end)
{
    const vela_json *uri =
        vela_json_parse(&gltf->scratch, start, (size_t)(end - start), gltf->error);
    gltf->failed |= !uri;
    if (!uri || uri->count >= LONGEST_URI || vela_gltf_is_data_uri(uri))
        return NULL;
    char decoded[LONGEST_URI];
    decoded[vela_gltf_decode_percents(uri->text, uri->count, (uint8_t *)decoded)] = 0;
    return vela_relink_path(relink, decoded);
}

static void replace_uris(vela_gltf *gltf, vela_relink *relink, vela_gltf_bytes old, vela_text *json)
{
    const char *copied = (const char *)old.bytes, *end = copied + old.size;
    for (const char *at = copied; (at = memchr(at, '"', (size_t)(end - at)));) {
        const char *key = at;
        at = pass_string(key);
        const char *value =
            at - key == 5 && !memcmp(key, "\"uri\"", 5) ? string_after_key(at) : NULL;
        const char *path = value ? new_path(gltf, relink, value, at = pass_string(value)) : NULL;
        if (path) {
            vela_text_append_bytes(json, copied, (size_t)(value - copied));
            write_uri(json, path);
            copied = at;
        }
    }
    vela_text_append_bytes(json, copied, (size_t)(end - copied));
}

static void write_word(vela_relink *relink, size_t word)
{
    const uint8_t bytes[] = {word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24 & 255};
    vela_relink_write(relink, bytes, sizeof bytes);
}

/* The JSON chunk comes first, and is padded with spaces to a multiple of four bytes. */
static void write_container(vela_relink *relink, const vela_source *file, vela_text *json)
{
    vela_text_append_bytes(json, "   ", -json->length % 4);
    size_t old_length = vela_gltf_word(file->bytes + VELA_GLB_HEADER_SIZE);
    size_t rest = VELA_GLB_HEADER_SIZE + VELA_GLB_CHUNK_HEADER_SIZE + old_length;
    vela_relink_write(relink, file->bytes, 8);
    write_word(relink, vela_gltf_word(file->bytes + 8) - old_length + json->length);
    write_word(relink, json->length);
    vela_relink_write(relink, "JSON", 4);
    vela_relink_write(relink, json->bytes, json->length);
    vela_relink_write(relink, file->bytes + rest, file->size - rest);
}

bool vela_gltf_relink(void *user, vela_relink *relink, const vela_source *file, vela_error *error)
{
    (void)user;
    vela_gltf gltf = {NULL, {.allocator = *vela_relink_allocator(relink)}, .error = error};
    vela_source source = *file;
    vela_gltf_bytes old;
    vela_text json = {gltf.scratch.allocator};
    bool ok = vela_gltf_read_document(&gltf, &source, &old);
    if (ok) {
        replace_uris(&gltf, relink, old, &json);
        if (old.bytes == file->bytes)
            vela_relink_write(relink, json.bytes, json.length);
        else
            write_container(relink, file, &json);
        ok = !gltf.failed && (!json.failed || vela_fail_memory(error));
    }
    vela_text_free(&json);
    vela_arena_free(&gltf.scratch);
    return ok;
}
