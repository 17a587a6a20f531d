#include "assets/usd/compose/share.h"

#include "assets/usd/compose/form.h"

#include <stdlib.h>

/* A touch is a stack's number and a path, or one of these and a path or a depth. */
#define ANY_STACK UINT32_MAX
#define INSIDE (UINT32_MAX - 1)
#define IN_SETTING UINT32_MAX

typedef struct kept_family {
    vela_family *family;
    uint32_t touch_count;
    uint64_t touches[]; /* Sorted, so those of classes come last. */
} kept_family;

/* Stands under a key whose families are kept by the shape of the setting too. */
static const kept_family by_setting;

void vela_share_touch(vela_composer *composer, const vela_layer_stack *stack, vela_usd_path path)
{
    if (composer->ignores_touches)
        return;
    if (!stack)
        path = vela_composer_strip(composer, path);
    vela_composer_push(composer, &composer->touches,
                       (uint64_t)(stack ? stack->number : ANY_STACK) << 32 | path);
}

void vela_share_touch_inside(vela_composer *composer, uint32_t depth)
{
    vela_composer_push(composer, &composer->touches, (uint64_t)INSIDE << 32 | depth);
}

/* To reorder children counts as having some. */
static bool has_children(const vela_site_tree *tree, const vela_site *site)
{
    for (uint32_t i = 0; vela_site_speaks(site) && !site->is_outside && i < site->spec_count; i++) {
        const vela_usd_layer *layer =
            site->stack->layers[tree->specs.items[site->first_spec + i].layer].layer;
        const vela_usd_record *record = vela_site_record(tree, site, i);
        if (vela_usd_field_value(record, VELA_USD_KEY_NAME_CHILDREN, VELA_USD_REORDER))
            return true;
        for (vela_usd_spec child = record->first; child;
             child = vela_usd_record_of(layer, child)->next)
            if (vela_usd_record_of(layer, child)->is.kind == VELA_USD_PRIM)
                return true;
    }
    return false;
}

typedef enum prospect {
    CHILDLESS,
    UNIQUE, /* Some children are written at the prim's own path. */
    SHAREABLE
} prospect;

/* Leaves in `tree->list` each site's place among those that decide, or IN_SETTING. */
static prospect split_sites(vela_composer *composer, vela_site_tree *tree)
{
    if (!vela_composer_reserve(composer, &tree->list, tree->sites.count))
        return CHILDLESS;
    const vela_site *sites = tree->sites.items;
    uint32_t *places = tree->list.items, deciding = 0;
    for (uint32_t at = 0; at < tree->sites.count; at++) {
        places[at] = IN_SETTING;
        if ((at && places[sites[at].parent] != IN_SETTING) || has_children(tree, &sites[at])) {
            uint32_t owner = at;
            while (sites[owner].arc == VELA_ARC_VARIANT)
                owner = sites[owner].parent;
            if (!owner)
                return UNIQUE;
            places[at] = deciding++;
        }
    }
    return deciding ? SHAREABLE : CHILDLESS;
}

static void add_to_key(vela_composer *composer, const void *bytes, size_t size)
{
    vela_indices *key = &composer->key;
    if (!vela_composer_reserve(composer, key, key->count + size / sizeof(uint32_t)))
        return;
    memcpy(key->items + key->count, bytes, size);
    key->count += (uint32_t)(size / sizeof(uint32_t));
}

static void add_shape(vela_composer *composer, const vela_site_tree *tree, vela_site_index at,
                      uint32_t parent)
{
    const vela_site *site = &tree->sites.items[at];
    uint32_t shape[] = {site->stack->number, parent,
                        (uint32_t)site->arc | (uint32_t)site->is_spent << 8 |
                            (uint32_t)(site->muted_from || site->is_outside) << 9 |
                            vela_site_age(composer->names, tree, at) << 16};
    add_to_key(composer, shape, sizeof shape);
}

static vela_interned *take_key(vela_composer *composer)
{
    size_t size = composer->key.count * sizeof(uint32_t);
    composer->key.count = 0;
    return composer->failed ? NULL : vela_composer_intern(composer, composer->key.items, size);
}

/* Keys share a table with other things, none of which starts as they do. */
static const uint32_t key_tags[2][2] = {{UINT32_MAX, UINT32_MAX}, {UINT32_MAX - 1, UINT32_MAX}};

static vela_interned *deciding_key(vela_composer *composer, const vela_site_tree *tree)
{
    uint32_t loads = vela_load_rule(composer->loading, composer->names, tree->sites.items[0].path);
    add_to_key(composer, key_tags[0], sizeof key_tags[0]);
    add_to_key(composer, &loads, sizeof loads);
    for (uint32_t at = 1; at < tree->sites.count; at++) {
        const vela_site *site = &tree->sites.items[at];
        if (tree->list.items[at] == IN_SETTING)
            continue;
        uint32_t parent = tree->list.items[site->parent];
        add_shape(composer, tree, at, parent);
        add_to_key(composer, &site->path, sizeof site->path);
        if (parent == IN_SETTING) {
            vela_time_map time = vela_site_time(tree, at);
            add_to_key(composer, &time, sizeof time);
        } else {
            add_to_key(composer, &site->mapping, sizeof site->mapping);
        }
    }
    return take_key(composer);
}

/* Such a class is at the same path wherever the prim is, so the key can hold that path. */
static bool is_root_class(const vela_usd_names *names, const vela_site_tree *tree,
                          vela_site_index at)
{
    const vela_site *site = &tree->sites.items[at];
    return (site->arc == VELA_ARC_INHERIT || site->arc == VELA_ARC_SPECIALIZE) &&
           vela_usd_path_step(names, site->path)->depth == 1;
}

static vela_interned *setting_key(vela_composer *composer, const vela_site_tree *tree,
                                  const vela_interned *deciding)
{
    add_to_key(composer, key_tags[1], sizeof key_tags[1]);
    add_to_key(composer, &deciding, sizeof deciding);
    for (uint32_t at = 0; at < tree->sites.count; at++) {
        const vela_site *site = &tree->sites.items[at];
        uint32_t order[] = {(uint32_t)site->origin << 16 | site->rank,
                            (uint32_t)site->depth << 16 |
                                vela_usd_path_step(composer->names, site->path)->depth,
                            site->mapping->keeps_others, tree->list.items[at],
                            is_root_class(composer->names, tree, at) ? site->path : 0};
        add_shape(composer, tree, at, site->parent);
        add_to_key(composer, order, sizeof order);
        add_to_key(composer, &site->mapping->time, sizeof(vela_time_map));
    }
    return take_key(composer);
}

static bool meets_mapping(const vela_usd_names *names, const vela_mapping *mapping,
                          vela_usd_path path, bool is_from_known)
{
    for (uint32_t i = 0; i < mapping->count; i++)
        if ((!is_from_known && vela_paths_overlap(names, path, mapping->pairs[i][VELA_FROM])) ||
            vela_paths_overlap(names, path, mapping->pairs[i][VELA_TO]))
            return true;
    return false;
}

static bool meets_setting(vela_composer *composer, const vela_site_tree *tree,
                          const uint64_t *touches, uint32_t count)
{
    const vela_usd_names *names = composer->names;
    uint32_t depth = (uint32_t)(tree - composer->levels);
    for (uint32_t at = 0; count && at < tree->sites.count; at++) {
        const vela_site *site = &tree->sites.items[at];
        bool is_setting = tree->list.items[at] == IN_SETTING;
        if (!is_setting && tree->list.items[site->parent] != IN_SETTING)
            continue;
        bool is_keyed = is_root_class(names, tree, (vela_site_index)at);
        vela_usd_path own = is_keyed ? 0 : vela_composer_strip(composer, site->path);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t stack = (uint32_t)(touches[i] >> 32);
            vela_usd_path path = (vela_usd_path)touches[i];
            bool meets;
            if (stack == INSIDE) /* What an instance hides can still be reached as a class. */
                meets = path < depth ||
                        (is_setting && site->spec_count && (site->muted_from || site->is_outside));
            else if (stack == ANY_STACK)
                meets = (is_setting && vela_paths_overlap(names, path, own)) ||
                        meets_mapping(names, site->mapping, path, is_keyed);
            else
                meets = is_setting && !is_keyed && stack == site->stack->number &&
                        vela_paths_overlap(names, path, site->path);
            if (meets)
                return true;
        }
    }
    return false;
}

static int compare_touches(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static void keep(vela_composer *composer, vela_site_tree *tree, vela_interned *key,
                 vela_family *family, uint32_t first_touch)
{
    uint32_t given = composer->touches.count - first_touch, count = 0;
    uint64_t *touches = given ? composer->touches.items + first_touch : NULL;
    if (given)
        qsort(touches, given, sizeof *touches, compare_touches);
    for (uint32_t i = 0; i < given; i++)
        if (!count || touches[i] != touches[count - 1])
            touches[count++] = touches[i];
    composer->touches.count = first_touch + count;

    /* Naming the children used the list. */
    if (split_sites(composer, tree) != SHAREABLE || meets_setting(composer, tree, touches, count))
        return;
    if (key->value == &by_setting || (count && touches[count - 1] >> 32 >= INSIDE)) {
        key->value = &by_setting;
        key = setting_key(composer, tree, key);
    }
    kept_family *kept = vela_composer_allocate(composer, sizeof *kept + count * sizeof *touches);
    if (!key || !kept)
        return;
    *kept = (kept_family){family, count};
    if (count)
        memcpy(kept->touches, touches, count * sizeof *touches);
    key->value = kept;
}

static void number_forms(vela_composer *composer, vela_family *family)
{
    for (uint32_t i = 0; family && i < family->count && !family->members[i]->shared_number; i++) {
        family->members[i]->shared_number = ++composer->shared_form_count;
        number_forms(composer, family->members[i]->children);
    }
}

static vela_family *reuse(vela_composer *composer, const kept_family *kept, uint32_t depth)
{
    if (depth + kept->family->height > VELA_USD_MOST_DEPTH)
        vela_composer_refuse(composer, VELA_USD_MOST_DEPTH, "levels of prims");
    for (uint32_t i = 0; i < kept->touch_count; i++)
        vela_composer_push(composer, &composer->touches, kept->touches[i]);
    composer->fault_hits += kept->family->has_faults;
    number_forms(composer, kept->family);
    return kept->family;
}

vela_family *vela_share_children(vela_composer *composer, uint32_t depth)
{
    vela_site_tree *tree = &composer->levels[depth];
    prospect outlook = split_sites(composer, tree);
    if (outlook == CHILDLESS)
        return NULL;
    if (outlook == UNIQUE || vela_path_mark(composer->loading, tree->sites.items[0].path))
        return vela_family_compose(composer, depth, NULL, NULL);

    vela_interned *key = deciding_key(composer, tree);
    const vela_interned *found =
        key && key->value == &by_setting ? setting_key(composer, tree, key) : key;
    if (!found)
        return NULL;
    const kept_family *kept = found->value;
    if (kept && !meets_setting(composer, tree, kept->touches, kept->touch_count))
        return reuse(composer, kept, depth);

    uint32_t first_touch = composer->touches.count;
    vela_family *family = vela_family_compose(composer, depth, NULL, NULL);
    if (family && !kept)
        keep(composer, tree, key, family, first_touch);
    return family;
}
