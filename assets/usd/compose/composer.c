#include "assets/usd/compose/composer.h"

vela_composer *vela_composer_create(vela_layer_sources *sources, const vela_path_marks *loading,
                                    uint32_t max_prims)
{
    vela_composer *composer = vela_allocate_zeroed(&sources->names->allocator, 1, sizeof *composer);
    if (!composer)
        return NULL;
    composer->allocator = composer->arena.allocator = sources->names->allocator;
    composer->names = sources->names;
    composer->sources = sources;
    composer->loading = loading;
    composer->max_prims = max_prims;
    return composer;
}

static void free_trees(const vela_allocator *allocator, vela_site_tree *trees, size_t count)
{
    for (vela_site_tree *tree = trees; tree < trees + count; tree++) {
        vela_array_free(allocator, &tree->sites);
        vela_array_free(allocator, &tree->specs);
        vela_array_free(allocator, &tree->tasks);
        vela_array_free(allocator, &tree->links);
        vela_array_free(allocator, &tree->list);
    }
}

void vela_composer_destroy(vela_composer *composer)
{
    if (!composer)
        return;
    vela_allocator allocator = composer->allocator;
    vela_arena_free(&composer->arena);
    vela_array_free(&allocator, &composer->interned);
    vela_hash_index_free(&allocator, &composer->interned_index);
    vela_array_free(&allocator, &composer->stacks);
    vela_array_free(&allocator, &composer->targets);
    vela_array_free(&allocator, &composer->faults);
    free_trees(&allocator, composer->levels, VELA_COUNT_OF(composer->levels));
    free_trees(&allocator, composer->nested, VELA_COUNT_OF(composer->nested));
    vela_array_free(&allocator, &composer->spare_sites);
    vela_array_free(&allocator, &composer->variant_sets);
    vela_array_free(&allocator, &composer->touches);
    vela_array_free(&allocator, &composer->key);
    vela_array_free(&allocator, &composer->stamps);
    vela_array_free(&allocator, &composer->edit);
    vela_array_free(&allocator, &composer->spare);
    vela_free(&allocator, composer);
}

void vela_composer_begin(vela_composer *composer)
{
    composer->failed = false;
    composer->work = composer->touches.count = 0;
}

bool vela_composer_end(vela_composer *composer, vela_error *error)
{
    if (!composer->failed)
        return true;
    composer->level_count = 0;
    if (error)
        *error = composer->error;
    return false;
}

void vela_composer_refuse(vela_composer *composer, uint64_t limit, const char *what)
{
    if (composer->failed)
        return;
    char path[512] = "/";
    if (composer->level_count)
        vela_usd_path_print(composer->names,
                            composer->levels[composer->level_count - 1].sites.items[0].path, path,
                            sizeof path);
    composer->failed = !vela_fail(
        &composer->error, VELA_ERROR_LIMIT, "%s: <%s> takes the stage past its limit of %llu %s",
        vela_source_path(composer->sources, 0), path, (unsigned long long)limit, what);
}

/* What is shared costs no work, so this stops only files that multiply in ways that defeat sharing.
 * The allowance grows with the input, so that large plain files never meet it. */
void vela_composer_spend(vela_composer *composer, uint32_t steps)
{
    uint64_t limit = composer->max_prims / 4 + 64 * composer->sources->spec_count;
    composer->work += steps;
    if (composer->work > limit)
        vela_composer_refuse(composer, limit, "steps of composition");
}

void *vela_composer_allocate(vela_composer *composer, size_t size)
{
    void *block = vela_arena_allocate(&composer->arena, 1, size);
    vela_composer_check(composer, block);
    composer->arena_bytes += size;
    return block;
}

vela_interned *vela_composer_intern(vela_composer *composer, const void *bytes, size_t size)
{
    uint32_t hash = (uint32_t)vela_hash_bytes(bytes, size);
    vela_hash_index *index = &composer->interned_index;
    vela_hash_probe probe = vela_hash_index_probe(index, hash);
    for (uint32_t number; (number = vela_hash_index_next(index, &probe));) {
        vela_interned *found = composer->interned.items[number - 1];
        if (found->size == size && memcmp(found->bytes, bytes, size) == 0)
            return found;
    }
    vela_interned *made = vela_composer_allocate(composer, sizeof *made + size);
    if (!made ||
        !vela_composer_check(composer, vela_hash_index_reserve(&composer->allocator, index, 1)) ||
        !vela_composer_push(composer, &composer->interned, made))
        return NULL;
    *made = (vela_interned){.size = size};
    memcpy(made->bytes, bytes, size);
    vela_hash_index_insert(index, hash, composer->interned.count);
    return made;
}

bool vela_path_marks_cover(vela_path_marks *marks, const vela_usd_names *names)
{
    if (!vela_array_reserve(&names->allocator, marks, names->steps.count))
        return false;
    memset(marks->items + marks->count, 0, names->steps.count - marks->count);
    marks->count = names->steps.count;
    return true;
}

uint8_t vela_load_rule(const vela_path_marks *loading, const vela_usd_names *names,
                       vela_usd_path path)
{
    for (vela_usd_path at = path; at; at = vela_usd_path_step(names, at)->parent) {
        uint8_t rule = vela_path_mark(loading, at);
        if (rule && at == path)
            return rule & (VELA_LOADS_ITSELF | VELA_LOADS_BELOW);
        if (rule)
            return rule & VELA_LOADS_BELOW ? VELA_LOADS_ITSELF | VELA_LOADS_BELOW : 0;
    }
    return 0;
}

static vela_usd_path checked(vela_composer *composer, vela_usd_path path)
{
    vela_composer_check(composer, path);
    return path;
}

vela_usd_path vela_composer_append(vela_composer *composer, vela_usd_path parent,
                                   vela_usd_kind kind, vela_usd_token name)
{
    return parent ? checked(composer, vela_usd_path_append(composer->names, parent, kind, name))
                  : 0;
}

vela_usd_path vela_composer_rebase(vela_composer *composer, vela_usd_path path, vela_usd_path from,
                                   vela_usd_path to)
{
    if (from == to || !path || !from || !vela_usd_path_has_prefix(composer->names, path, from))
        return path;
    return to ? checked(composer, vela_usd_path_replace_prefix(composer->names, path, from, to))
              : 0;
}

vela_usd_path vela_composer_strip(vela_composer *composer, vela_usd_path path)
{
    if (!vela_usd_path_step(composer->names, path)->has_variants)
        return path;
    return checked(composer, vela_usd_path_strip_variants(composer->names, path));
}

bool vela_paths_overlap(const vela_usd_names *names, vela_usd_path a, vela_usd_path b)
{
    return a && b &&
           (vela_usd_path_has_prefix(names, a, b) || vela_usd_path_has_prefix(names, b, a));
}

uint32_t vela_path_prim_depth(const vela_usd_names *names, vela_usd_path path)
{
    uint32_t depth = 0;
    const vela_usd_step *step = vela_usd_path_step(names, path);
    for (; step->has_variants; step = vela_usd_path_step(names, step->parent))
        depth += step->kind == VELA_USD_PRIM;
    return depth + step->depth;
}

bool vela_path_is_plain_prim(const vela_usd_names *names, vela_usd_path path)
{
    const vela_usd_step *step = vela_usd_path_step(names, path);
    return path > VELA_USD_ROOT_PATH && step->kind == VELA_USD_PRIM && !step->has_variants;
}
