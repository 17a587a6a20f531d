/* The order of cooking. How a texture is cooked depends on the materials that use it, so files go
 * in waves: all but textures, then whatever those turn out to link to, and textures last. */
#include "assets/cook/needs.h"
#include "assets/importer.h"

static bool is_output(const vela_cooker *cooker, const char *path)
{
    const char *folder = cooker->mount->folder;
    size_t length = folder[1] ? strlen(folder) : 0;
    const char *outputs[] = {cooker->pack.text, cooker->cache.folder.text};
    for (size_t i = 0; i < VELA_COUNT_OF(outputs); i++)
        if (strncmp(outputs[i], folder, length) == 0 && strcmp(outputs[i] + length, path) == 0)
            return true;
    return false;
}

static void enlist(vela_cooker *cooker, uint32_t number, vela_asset_type wanted)
{
    vela_cook_file *file = &cooker->files[number];
    const char *path = vela_cooker_path(cooker, number), *keep = cooker->desc->keep;
    file->keep_source |= keep && vela_has_extension(path, keep);
    file->importer = vela_importer_choose(cooker->assets, path, wanted);
    if (file->importer.run) {
        file->state = VELA_COOK_WAITING;
        cooker->total++;
    }
}

static void survey(vela_cooker *cooker)
{
    for (uint32_t number = 1; number < cooker->catalog.entries.count; number++) {
        const vela_catalog_entry *entry = &cooker->catalog.entries.items[number];
        vela_error cause;
        if (!entry->kind || cooker->files[entry->parent].state == VELA_COOK_EXCLUDED ||
            is_output(cooker, vela_cooker_path(cooker, number)))
            cooker->files[number].state = VELA_COOK_EXCLUDED;
        else if (!vela_catalog_check(&cooker->catalog, entry, &cause))
            vela_cook_blame(cooker, number, &cause);
        else if (entry->kind == VELA_ENTRY_FILE)
            enlist(cooker, number, VELA_ASSET_NONE);
    }
}

static bool follow_link(vela_cooker *cooker, const vela_need *link, uint32_t number,
                        vela_error *error)
{
    vela_cook_file *file = &cooker->files[number];
    vela_asset_type type = vela_asset_type_find(cooker->assets, link->type);
    if (file->state == VELA_COOK_UNUSED)
        enlist(cooker, number, type);
    if (file->state == VELA_COOK_WAITING)
        file->use = vela_texture_use_join(file->use, link->use);
    return file->state == VELA_COOK_FAILED || (type && file->importer.type == type) ||
           vela_fail(error, VELA_ERROR_FORMAT, "%s is not a %s", link->path, link->type);
}

static void follow_needs(vela_cooker *cooker, uint32_t number)
{
    vela_cook_file *file = &cooker->files[number];
    file->keep_source |= file->uncooked;
    vela_tagged rest = file->needs;
    for (vela_need need; vela_need_next(&rest, &need);) {
        if (need.target)
            continue;
        uint32_t other = vela_cooker_find(cooker, need.path);
        vela_error cause;
        cooker->files[other].needed = true;
        if (other && !need.type)
            cooker->files[other].keep_source |= file->uncooked;
        if (other && need.type && *need.type && !follow_link(cooker, &need, other, &cause)) {
            vela_error_prefix(&cause, "%s", vela_cooker_path(cooker, number));
            vela_cook_blame(cooker, number, &cause);
            return;
        }
    }
}

static void look_up_range(void *user, uint32_t first, uint32_t end)
{
    vela_cooker *cooker = user;
    for (uint32_t i = first; i < end; i++)
        vela_cook_look_up(cooker, cooker->wave.items[i]);
}

static void cook_range(void *user, uint32_t first, uint32_t end)
{
    vela_cooker *cooker = user;
    for (uint32_t i = first; i < end && !cooker->halted; i++)
        if (cooker->files[cooker->wave.items[i]].state == VELA_COOK_WAITING)
            vela_cook_afresh(cooker, cooker->wave.items[i]);
}

static uint32_t gather(vela_cooker *cooker, bool textures)
{
    cooker->wave.count = 0;
    for (uint32_t number = 0; number < cooker->catalog.entries.count; number++) {
        const vela_cook_file *file = &cooker->files[number];
        if (file->state == VELA_COOK_WAITING &&
            (file->importer.type == VELA_ASSET_TEXTURE) == textures)
            cooker->wave.items[cooker->wave.count++] = number;
    }
    return cooker->wave.count;
}

bool vela_cook_waves(vela_cooker *cooker, vela_error *error)
{
    uint32_t count = cooker->catalog.entries.count;
    cooker->files = vela_allocate_zeroed(cooker->allocator, count, sizeof *cooker->files);
    if (!cooker->files || !vela_array_reserve(cooker->allocator, &cooker->wave, count))
        return vela_fail_memory(error);
    survey(cooker);
    while (!cooker->halted && (gather(cooker, false) || gather(cooker, true))) {
        /* All lookups come first, so that which of two equal files is cached is no race. */
        vela_parallel_for(cooker->assets->jobs, cooker->wave.count, 0, look_up_range, cooker);
        vela_parallel_for(cooker->assets->jobs, cooker->wave.count, 1, cook_range, cooker);
        for (uint32_t i = 0; i < cooker->wave.count; i++)
            if (cooker->files[cooker->wave.items[i]].state != VELA_COOK_FAILED)
                follow_needs(cooker, cooker->wave.items[i]);
    }
    return !cooker->halted || vela_fail(error, cooker->cause.code, "%s", cooker->cause.message);
}
