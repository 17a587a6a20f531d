#include "assets/cook/needs.h"

#include "assets/pack/encode.h"
#include "base/containers/hash.h"

enum {
    TAG_NEED = 1,
    TAG_PATH,
    TAG_TYPE,
    TAG_USE,
    TAG_TARGET,
};

void vela_need_put(vela_text *needs, const vela_need *need)
{
    size_t begun = vela_field_begin(needs, TAG_NEED, VELA_ENCODING_PLAIN);
    vela_field_put_text(needs, TAG_PATH, need->path);
    if (need->type) {
        vela_field_put_text(needs, TAG_TYPE, need->type);
        vela_field_put(needs, TAG_USE, &need->use, sizeof need->use);
    }
    if (need->target)
        vela_field_put_text(needs, TAG_TARGET, need->target);
    vela_field_end(needs, begun);
}

bool vela_need_next(vela_tagged *rest, vela_need *need)
{
    vela_tagged record;
    if (!vela_field_next_tagged(rest, TAG_NEED, &record))
        return false;
    *need = (vela_need){vela_field_text(vela_field_find(record, TAG_PATH)),
                        vela_field_text(vela_field_find(record, TAG_TYPE)),
                        .target = vela_field_text(vela_field_find(record, TAG_TARGET))};
    vela_field_value(vela_field_find(record, TAG_USE), &need->use, sizeof need->use);
    return need->path;
}

/* It is in an earlier mount, lies behind a link to a folder, or has a name that scans pass over. */
static bool locate_outside(vela_cooker *cooker, const char *path, vela_location *location)
{
    location->path.text[0] = 0;
    bool found = vela_mounts_resolve(cooker->mount, "/", path, location, NULL);
    if (found || cooker->mount->below || strstr(path, "/.") || strstr(location->path.text, "/."))
        cooker->looked_outside = true;
    return found;
}

static vela_uuid state_outside(vela_cooker *cooker, const vela_need *need)
{
    vela_location location;
    vela_uuid state = {0};
    vela_sidecar identity;
    vela_source source;
    if (!locate_outside(cooker, need->path, &location))
        return state;
    if (need->type && location.mount != cooker->mount &&
        vela_location_identify(cooker->allocator, &location, &identity, NULL)) {
        state = identity.uuid;
        vela_text_free(&identity.settings);
    }
    if (!need->type && vela_location_read(cooker->allocator, &location, &source, NULL)) {
        state = vela_hash_bytes_128(source.bytes, source.size, 0);
        vela_free(cooker->allocator, (void *)source.bytes);
    }
    return state;
}

vela_uuid vela_need_state(vela_cooker *cooker, const vela_need *need)
{
    uint32_t number = vela_cooker_find(cooker, need->path);
    const vela_catalog_entry *entry = &cooker->catalog.entries.items[number];
    return !number ? state_outside(cooker, need) : need->type ? entry->uuid : entry->content;
}

static bool leads_to_target(vela_cooker *cooker, const vela_need *detour)
{
    vela_location location;
    uint32_t number = vela_cooker_find(cooker, detour->path);
    if (number)
        return strcmp(vela_cooker_path(cooker, number), detour->target) == 0;
    return locate_outside(cooker, detour->path, &location) &&
           strcmp(location.path.text, detour->target) == 0;
}

bool vela_needs_hold(vela_cooker *cooker, vela_tagged needs)
{
    for (vela_need need; vela_need_next(&needs, &need);)
        if (need.target && !leads_to_target(cooker, &need))
            return false;
    return true;
}

vela_uuid vela_needs_key(vela_cooker *cooker, vela_uuid key, vela_tagged needs)
{
    key = vela_key_extend(key, needs.bytes, needs.size);
    for (vela_need need; vela_need_next(&needs, &need);) {
        if (need.target)
            continue;
        /* Cooked bytes spell a link as its file does, and that may change in case alone. */
        const char *spelling = vela_cooker_path(cooker, vela_cooker_find(cooker, need.path));
        vela_uuid state = vela_need_state(cooker, &need);
        key = vela_key_extend(vela_key_add(key, state), spelling, strlen(spelling));
    }
    return key;
}
