/* Writing UUIDs beside links. They go in the custom data of the spec, not of the reference: only
 * references have any, and there it would stop a stronger layer's `delete` from matching.
 *
 * A copy of the layer takes them, so that saving is no edit and ends nobody's history. */
#include "assets/identity/mount.h"
#include "assets/store.h"
#include "assets/usd/layer/layer.h"
#include "assets/usd/links/links.h"
#include "assets/usd/links/mentions.h"
#include "assets/usd/text/text.h"

typedef struct pinning {
    const vela_assets *assets;
    const vela_usd_layer *layer;
    const vela_text *text;
    vela_error *error;
    vela_path path;       /* The layer's asset path. */
    vela_usd_layer *copy; /* Made at the first link. */
    vela_arena memory;
    VELA_ARRAY(vela_usd_entry)
    known; /* Every path that was looked up, with its pin if it has one. */
    vela_hash_index index;
    VELA_ARRAY(vela_usd_entry) pins; /* Of the present spec. */
    vela_usd_value old_pins;
} pinning;

bool vela_usd_path_of_file(const vela_assets *assets, const char *file, vela_path *path,
                           vela_error *error)
{
    const char *slash = strrchr(file, '/');
    vela_path folder, real;
    if (!vela_path_format(&folder, error, "%.*s.", slash ? (int)(slash + 1 - file) : 0, file) ||
        !vela_disk_real_path(folder.text, &real, error))
        return false;
    for (const vela_mount *mount = assets->mounts; mount; mount = mount->below) {
        size_t length = mount->folder ? strlen(mount->folder) : 0;
        if (length && strncmp(real.text, mount->folder, length) == 0 &&
            (!real.text[length] || real.text[length] == '/'))
            return vela_path_format(path, error, "%s/%s", real.text + length,
                                    slash ? slash + 1 : file);
    }
    return vela_path_format(path, error, VELA_FILE_SYSTEM_ROOT "%s/%s",
                            real.text[1] ? real.text : "", slash ? slash + 1 : file);
}

/* False if memory is short. */
static bool identify(pinning *self, const char *link, vela_usd_value *pin)
{
    vela_location found;
    vela_sidecar identity = {0};
    vela_error cause;
    vela_path file;
    if (!vela_path_format(&file, &cause, "%.*s", (int)vela_link_file_length(link), link) ||
        !vela_mounts_resolve(self->assets->mounts, self->path.text, file.text, &found, &cause) ||
        !vela_location_identify(&self->memory.allocator, &found, &identity, &cause))
        return cause.code != VELA_ERROR_MEMORY;
    vela_text_free(&identity.settings);
    const char **text = vela_arena_allocate(
        &self->memory, 1, sizeof *text + strlen(VELA_UUID_SCHEME) + sizeof(vela_uuid_text));
    if (!text)
        return false;
    *text = (char *)(text + 1);
    stpcpy(stpcpy((char *)(text + 1), VELA_UUID_SCHEME), vela_uuid_format(identity.uuid).digits);
    *pin = vela_usd_single(VELA_USD_STRING, text);
    return true;
}

static bool add_pin(pinning *self, const char *link)
{
    const vela_allocator *allocator = &self->memory.allocator;
    uint32_t hash = (uint32_t)vela_hash_bytes(link, strlen(link)), id;
    vela_hash_probe probe = vela_hash_index_probe(&self->index, hash);
    while ((id = vela_hash_index_next(&self->index, &probe)) &&
           strcmp(self->known.items[id - 1].key, link) != 0)
        continue;
    vela_usd_entry pin = id ? self->known.items[id - 1] : (vela_usd_entry){link};
    if (!id) {
        if (!identify(self, link, &pin.value) ||
            !vela_hash_index_reserve(allocator, &self->index, 1) ||
            !vela_array_push(allocator, &self->known, pin))
            return false;
        vela_hash_index_insert(&self->index, hash, self->known.count);
    }
    if (!pin.value.type) /* A link that is broken now needs its old pin the more. */
        pin.value = vela_usd_lookup(self->old_pins, link);
    return !pin.value.type || vela_array_push(allocator, &self->pins, pin);
}

static bool holds_links(vela_usd_value value)
{
    return value.type == VELA_USD_ASSET || value.type == VELA_USD_ARC ||
           (value.type == VELA_USD_SAMPLES && value.count && holds_links(value.samples[0].value));
}

static bool add_pins(pinning *self, vela_usd_value value)
{
    bool ok = true;
    for (uint32_t i = 0; ok && holds_links(value) && i < value.count; i++) {
        if (value.type == VELA_USD_SAMPLES) {
            ok = add_pins(self, value.samples[i].value);
        } else {
            const char *link = value.type == VELA_USD_ARC ? value.arcs[i].asset : value.texts[i];
            ok = !*link || add_pin(self, link);
        }
    }
    return ok;
}

static bool has_edited_links(const vela_usd_state *is)
{
    for (uint32_t i = 0; i < is->field_count; i++)
        if (holds_links(is->fields[i].value) &&
            (!is->fields[i].origin || is->fields[i].origin & VELA_USD_REWRITE))
            return true;
    return false;
}

static vela_usd_spec twin_of(const pinning *self, vela_usd_spec spec)
{
    if (spec == VELA_USD_ROOT)
        return spec;
    const vela_usd_state *is = &vela_usd_record_of(self->layer, spec)->is;
    return vela_usd_spec_child(self->copy, twin_of(self, is->parent), is->kind,
                               vela_usd_token_text(self->layer->names, is->name));
}

static bool pin_spec(pinning *self, vela_usd_spec spec)
{
    const char *key = spec == VELA_USD_ROOT ? "customLayerData" : "customData";
    const vela_usd_state *is = &vela_usd_record_of(self->layer, spec)->is;
    self->pins.count = 0;
    self->old_pins = vela_usd_lookup(vela_usd_spec_get(self->layer, spec, key, VELA_USD_EXPLICIT),
                                     VELA_USD_PINS);
    for (uint32_t i = 0; i < is->field_count; i++)
        if (!add_pins(self, is->fields[i].value))
            return vela_fail_memory(self->error);
    if (!self->pins.count)
        return true;
    vela_usd_layer_desc desc = {self->layer->allocator, .name = vela_usd_layer_name(self->layer)};
    if (!self->copy && !(self->copy = vela_usd_layer_parse(&desc, self->text->bytes,
                                                           self->text->length, self->error)))
        return false;
    return vela_usd_spec_set_entry(
        self->copy, twin_of(self, spec), key, VELA_USD_PINS,
        vela_usd_array(VELA_USD_DICTIONARY, self->pins.items, self->pins.count), self->error);
}

static bool pin_tree(pinning *self, vela_usd_spec spec)
{
    const vela_usd_record *record = vela_usd_record_of(self->layer, spec);
    if (record->is.origin && !record->edits)
        return true;
    bool ok = !has_edited_links(&record->is) || pin_spec(self, spec);
    for (vela_usd_spec child = record->first; ok && child;
         child = vela_usd_record_of(self->layer, child)->next)
        ok = pin_tree(self, child);
    return ok;
}

bool vela_usd_links_pin(const vela_assets *assets, const vela_usd_layer *layer, const char *file,
                        vela_text *text, vela_error *error)
{
    pinning self = {assets, layer, text, error, .memory.allocator = layer->allocator};
    bool ok = !vela_usd_path_of_file(assets, file, &self.path, NULL) ||
              vela_path_root_length(self.path.text) || pin_tree(&self, VELA_USD_ROOT);
    if (ok && self.copy) {
        text->length = 0;
        vela_usd_write(self.copy, text);
        ok = !text->failed || vela_fail_memory(error);
    }
    vela_usd_layer_destroy(self.copy);
    vela_array_free(&layer->allocator, &self.known);
    vela_array_free(&layer->allocator, &self.pins);
    vela_hash_index_free(&layer->allocator, &self.index);
    vela_arena_free(&self.memory);
    return ok;
}
