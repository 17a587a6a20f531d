#include "assets/usd/compose/sources.h"

#include <stdio.h>

enum {
    LONGEST_PATH = 4100 /* A longer one is cut short, to what is still too long to be opened. */
};

static bool is_slash(char character)
{
    return character == '/' || character == '\\';
}

/* Appends steps to a path that is empty or ends with a slash, as it does afterwards. */
static size_t append_steps(char *path, size_t length, const char *steps, const char *end)
{
    while (steps < end && length < LONGEST_PATH) {
        size_t size = 0;
        while (steps + size < end && !is_slash(steps[size]))
            size++;
        size_t last = length ? length - 1 : 0;
        while (last && path[last - 1] != '/')
            last--;
        bool goes_up = size == 2 && memcmp(steps, "..", 2) == 0;
        bool has_name = length > last + 1 && strncmp(path + last, "../", 3) != 0;
        if (goes_up && has_name) {
            length = last;
        } else if (size && !(size == 1 && *steps == '.')) {
            size = VELA_MIN(size, LONGEST_PATH - 1 - length);
            memcpy(path + length, steps, size);
            length += size;
            path[length++] = '/';
        }
        steps += size + 1;
    }
    return length;
}

static size_t resolve(const char *from, const char *link, char *path)
{
    bool is_absolute = is_slash(*link);
    size_t length = 0;
    if (is_absolute || is_slash(*from))
        path[length++] = '/';
    const char *folder_end = strrchr(from, '/');
    if (folder_end && !is_absolute)
        length = append_steps(path, length, from, folder_end);
    length = append_steps(path, length, link, link + strlen(link));
    length -= length > 1;
    path[length] = '\0';
    return length;
}

size_t vela_link_resolve(const char *from, const char *link, char *path, size_t size)
{
    char whole[LONGEST_PATH];
    resolve(from, link, whole);
    return (size_t)snprintf(path, size, "%s", whole);
}

vela_usd_token vela_link_intern(vela_usd_names *names, const char *from, const char *link)
{
    char path[LONGEST_PATH];
    return vela_usd_intern(names, path, resolve(from, link, path));
}

vela_usd_layer *vela_sources_open(vela_layer_sources *sources, vela_usd_token path,
                                  vela_error *error)
{
    const char *text = vela_usd_token_text(sources->names, path);
    vela_usd_layer_desc desc = {.names = sources->names, .name = text};
    vela_usd_layer *layer = sources->open ? sources->open(sources->user, text, &desc, error)
                                          : vela_usd_layer_open(&desc, text, error);
    if (layer && layer->names != sources->names) {
        vela_usd_layer_destroy(layer);
        vela_error_set(error, VELA_ERROR_ARGUMENT,
                       "%s: the stage's open function must pass its desc on to the layer", text);
        return NULL;
    }
    sources->spec_count += layer ? layer->specs.count : 0;
    return layer;
}

bool vela_sources_add(vela_layer_sources *sources, vela_usd_token path, vela_usd_layer *layer)
{
    const vela_allocator *allocator = &sources->names->allocator;
    if (!vela_hash_index_reserve(allocator, &sources->index, 1) ||
        !vela_array_push(allocator, &sources->all, (vela_layer_source){layer, .path = path}))
        return false;
    vela_hash_index_insert(&sources->index, vela_hash_integer(path), sources->all.count);
    if (layer)
        layer->watchers++;
    return true;
}

uint32_t vela_sources_find(const vela_layer_sources *sources, vela_usd_token path)
{
    vela_hash_probe probe = vela_hash_index_probe(&sources->index, vela_hash_integer(path));
    for (uint32_t number; (number = vela_hash_index_next(&sources->index, &probe));)
        if (sources->all.items[number - 1].path == path)
            return number - 1;
    return VELA_NO_SOURCE;
}

uint32_t vela_sources_find_layer(const vela_layer_sources *sources, const vela_usd_layer *layer)
{
    for (uint32_t source = 0; layer && source < sources->all.count; source++)
        if (sources->all.items[source].layer == layer)
            return source;
    return VELA_NO_SOURCE;
}

uint32_t vela_sources_require(vela_layer_sources *sources, vela_usd_token path)
{
    uint32_t source = vela_sources_find(sources, path);
    if (source != VELA_NO_SOURCE)
        return source;

    vela_error error = {VELA_ERROR_NOT_FOUND, "it could not be opened"};
    vela_usd_layer *layer = vela_sources_open(sources, path, &error);
    vela_usd_token message = 0;
    if (!layer && error.code != VELA_ERROR_MEMORY)
        message = vela_usd_intern(sources->names, error.message, strlen(error.message));
    if ((!layer && error.code == VELA_ERROR_MEMORY) || message == VELA_USD_NO_TOKEN ||
        !vela_sources_add(sources, path, layer)) {
        vela_usd_layer_destroy(layer);
        return VELA_NO_SOURCE;
    }
    source = sources->all.count - 1;
    sources->all.items[source].failure =
        (vela_stage_fault){error.code, vela_usd_token_text(sources->names, message)};
    return source;
}

void vela_sources_free(vela_layer_sources *sources)
{
    for (uint32_t source = 0; source < sources->all.count; source++)
        vela_usd_layer_destroy(sources->all.items[source].layer);
    vela_array_free(&sources->names->allocator, &sources->all);
    vela_hash_index_free(&sources->names->allocator, &sources->index);
    vela_usd_names_release(sources->names);
}
