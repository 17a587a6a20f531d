#include "assets/usd/compose/sites/builder.h"

uint32_t vela_composing_field(vela_usd_token key)
{
    static const uint16_t bits[VELA_USD_KEY_COUNT] = {
        [VELA_USD_KEY_REFERENCES] = VELA_HAS_REFERENCES,
        [VELA_USD_KEY_PAYLOAD] = VELA_HAS_PAYLOAD,
        [VELA_USD_KEY_INHERITS] = VELA_HAS_INHERITS,
        [VELA_USD_KEY_SPECIALIZES] = VELA_HAS_SPECIALIZES,
        [VELA_USD_KEY_VARIANT_SETS] = VELA_HAS_VARIANT_SETS,
        [VELA_USD_KEY_VARIANTS] = VELA_HAS_SELECTIONS,
        [VELA_USD_KEY_ACTIVE] = VELA_HAS_ACTIVE,
        [VELA_USD_KEY_INSTANCEABLE] = VELA_HAS_INSTANCEABLE,
        [VELA_USD_KEY_CLIPS] = VELA_HAS_CLIPS,
        [VELA_USD_KEY_RELOCATES] = VELA_HAS_RELOCATES,
    };
    return key < VELA_USD_KEY_COUNT ? bits[key] : 0;
}

const vela_usd_record *vela_site_record(const vela_site_tree *tree, const vela_site *site,
                                        uint32_t index)
{
    vela_site_spec spec = tree->specs.items[site->first_spec + index];
    return vela_usd_record_of(site->stack->layers[spec.layer].layer, spec.spec);
}

/* There must be room. */
static void add_spec(vela_site_tree *tree, vela_site *site, uint32_t layer, vela_usd_spec spec)
{
    if (!spec)
        return;
    tree->specs.items[tree->specs.count++] = (vela_site_spec){layer, spec};
    const vela_usd_record *record = vela_site_record(tree, site, site->spec_count++);
    for (uint32_t i = 0; i < record->is.field_count; i++)
        site->fields |= vela_composing_field(vela_usd_token_of(record->is.fields[i].key));
}

static bool make_room(vela_composer *composer, vela_site_tree *tree, uint32_t sites, uint32_t specs)
{
    if (tree->sites.count + sites > VELA_MOST_SITES)
        vela_composer_refuse(composer, VELA_MOST_SITES, "arcs for one prim");
    vela_composer_spend(composer, sites);
    return !composer->failed &&
           vela_composer_reserve(composer, &tree->sites, tree->sites.count + sites) &&
           vela_composer_reserve(composer, &tree->specs, (size_t)tree->specs.count + specs + 1);
}

vela_site_index vela_sites_add(vela_composer *composer, vela_site_tree *tree,
                               const vela_layer_stack *stack, vela_usd_path path)
{
    if (!make_room(composer, tree, 1, stack->count))
        return VELA_NO_SITE;
    vela_site *site = &tree->sites.items[tree->sites.count];
    *site = (vela_site){stack,
                        &vela_same_mapping,
                        path,
                        tree->specs.count,
                        .parent = VELA_NO_SITE,
                        .first_child = VELA_NO_SITE,
                        .next_sibling = VELA_NO_SITE,
                        .origin = VELA_NO_SITE};
    for (uint32_t layer = 0; layer < stack->count; layer++)
        add_spec(tree, site, layer, vela_usd_spec_at(stack->layers[layer].layer, path));
    return (vela_site_index)tree->sites.count++;
}

static vela_site_index shifted(vela_site_index site, uint32_t by)
{
    return site == VELA_NO_SITE ? site : (vela_site_index)(site + by);
}

vela_site_index vela_sites_graft(vela_composer *composer, vela_site_tree *tree,
                                 const vela_site_tree *branch)
{
    if (!make_room(composer, tree, branch->sites.count, branch->specs.count))
        return VELA_NO_SITE;
    uint32_t first = tree->sites.count;
    for (uint32_t i = 0; i < branch->sites.count; i++) {
        vela_site site = branch->sites.items[i];
        site.first_spec += tree->specs.count;
        site.parent = shifted(site.parent, first);
        site.first_child = shifted(site.first_child, first);
        site.next_sibling = shifted(site.next_sibling, first);
        site.origin = shifted(site.origin, first);
        tree->sites.items[tree->sites.count++] = site;
    }
    memcpy(tree->specs.items + tree->specs.count, branch->specs.items,
           branch->specs.count * sizeof(vela_site_spec));
    tree->specs.count += branch->specs.count;
    tree->has_payload |= branch->has_payload;
    return (vela_site_index)first;
}

/* In place, this relies on the specs lying in the order of their sites, as they do until the tree
 * is tidied. */
void vela_sites_step(vela_composer *composer, const vela_site_tree *parent, vela_site_tree *tree,
                     vela_usd_token name)
{
    uint32_t site_count = parent->sites.count, spec_count = parent->specs.count;
    tree->sites.count = tree->specs.count = tree->tasks.count = 0;
    tree->is_instance = tree->has_payload = false;
    if (!make_room(composer, tree, site_count, spec_count))
        return;
    for (uint32_t i = 0; i < site_count; i++) {
        vela_site site = parent->sites.items[i];
        const vela_site_spec *specs = parent->specs.items + site.first_spec;
        const vela_site_spec *end = specs + site.spec_count;
        if (site.is_outside)
            vela_site_mute(composer->names, &site);
        site.is_outside = false;
        site.is_ancestral = i > 0;
        site.path = vela_composer_append(composer, site.path, VELA_USD_PRIM, name);
        site.first_spec = tree->specs.count;
        site.spec_count = site.fields = 0;
        for (; specs < end; specs++)
            add_spec(tree, &site, specs->layer,
                     vela_usd_child(site.stack->layers[specs->layer].layer, specs->spec,
                                    VELA_USD_PRIM, name));
        tree->sites.items[tree->sites.count++] = site;
    }
}

vela_site_index vela_sites_next(const vela_site_tree *tree, vela_site_index site,
                                vela_site_index top)
{
    const vela_site *sites = tree->sites.items;
    if (sites[site].first_child != VELA_NO_SITE)
        return sites[site].first_child;
    for (; site != top; site = sites[site].parent)
        if (sites[site].next_sibling != VELA_NO_SITE)
            return sites[site].next_sibling;
    return VELA_NO_SITE;
}

uint16_t vela_path_length(const vela_usd_names *names, vela_usd_path path)
{
    return (uint16_t)((vela_usd_path_step(names, path)->depth + vela_path_prim_depth(names, path)) /
                      2);
}

void vela_site_mute(const vela_usd_names *names, vela_site *site)
{
    if (!site->muted_from)
        site->muted_from = VELA_MAX(vela_path_length(names, site->path), 1);
}

uint32_t vela_site_age(const vela_usd_names *names, const vela_site_tree *tree,
                       vela_site_index site)
{
    const vela_site *own = &tree->sites.items[site];
    if (own->parent == VELA_NO_SITE)
        return 0;
    uint32_t depth = vela_path_prim_depth(names, tree->sites.items[own->parent].path);
    return depth > own->depth ? depth - own->depth : 0;
}

vela_usd_path vela_site_first_path(const vela_usd_names *names, const vela_site_tree *tree,
                                   vela_site_index site)
{
    vela_usd_path path = tree->sites.items[site].path;
    for (uint32_t age = vela_site_age(names, tree, site); age && path > VELA_USD_ROOT_PATH;) {
        const vela_usd_step *step = vela_usd_path_step(names, path);
        age -= step->kind == VELA_USD_PRIM;
        path = step->parent;
    }
    return path;
}

const vela_mapping *vela_site_mapping_to_root(vela_composer *composer, const vela_site_tree *tree,
                                              vela_site_index site)
{
    const vela_site *own = &tree->sites.items[site];
    if (own->parent == VELA_NO_SITE)
        return &vela_same_mapping;
    return vela_mapping_compose(composer, vela_site_mapping_to_root(composer, tree, own->parent),
                                own->mapping);
}

vela_time_map vela_site_time(const vela_site_tree *tree, vela_site_index site)
{
    vela_time_map time = VELA_SAME_TIME;
    for (; site; site = tree->sites.items[site].parent)
        time = vela_time_compose(tree->sites.items[site].mapping->time, time);
    return time;
}

bool vela_sites_flag(const vela_site_tree *tree, vela_usd_token key, bool otherwise)
{
    uint32_t bit = vela_composing_field(key);
    for (vela_site_index at = 0; at != VELA_NO_SITE; at = vela_sites_next(tree, at, 0)) {
        const vela_site *site = &tree->sites.items[at];
        for (uint32_t i = 0; site->fields & bit && vela_site_speaks(site) && i < site->spec_count;
             i++) {
            const vela_usd_value *value =
                vela_usd_field_value(vela_site_record(tree, site, i), key, VELA_USD_EXPLICIT);
            if (value)
                return vela_usd_number(*value, 0, otherwise) != 0;
        }
    }
    return otherwise;
}

/* What instances can have in common comes by an arc of the prim itself, even a placeholder. */
static bool is_common(const vela_site_tree *tree, vela_site_index at)
{
    const vela_site *sites = tree->sites.items;
    if (sites[at].is_spent || !sites[at].spec_count)
        return false;
    while (at && sites[at].is_ancestral)
        at = sites[at].parent;
    return at != 0;
}

bool vela_sites_are_instance(const vela_site_tree *tree)
{
    if (tree->sites.count < 2 || !vela_sites_flag(tree, VELA_USD_KEY_INSTANCEABLE, false))
        return false;
    for (uint32_t at = 1; at < tree->sites.count; at++)
        if (is_common(tree, (vela_site_index)at))
            return true;
    return false;
}

void vela_sites_make_instance(vela_site_tree *tree, bool is_instance)
{
    tree->is_instance = is_instance;
    vela_site *sites = tree->sites.items;
    for (vela_site_index at = 0; is_instance && at != VELA_NO_SITE;
         at = vela_sites_next(tree, at, 0))
        sites[at].is_outside = !at || (sites[sites[at].parent].is_outside && !is_common(tree, at));
}

static const vela_site *next_inside(const vela_site_tree *tree, const vela_site *site)
{
    while (++site < tree->sites.items + tree->sites.count)
        if (!site->is_outside && site->spec_count && vela_site_speaks(site))
            return site;
    return NULL;
}

bool vela_instances_match(const vela_site_tree *a, const vela_site_tree *b)
{
    const vela_site *one = next_inside(a, a->sites.items), *other = next_inside(b, b->sites.items);
    for (; one && other; one = next_inside(a, one), other = next_inside(b, other))
        if (one->arc != other->arc || !vela_sites_match(one, other))
            return false;
    return one == other;
}

/* OpenUSD keeps the root stack's inherits of classes that are not root prims, even when they have
 * no specs. They then stop the same class from being implied again. */
static bool is_local_class(const vela_usd_names *names, const vela_site_tree *tree,
                           vela_site_index at)
{
    const vela_site *sites = tree->sites.items;
    if (sites[at].arc != VELA_ARC_INHERIT || sites[at].stack != sites[0].stack)
        return false;
    while (sites[at].origin != sites[at].parent)
        at = sites[at].origin;
    return vela_usd_path_step(names, vela_site_first_path(names, tree, at))->depth != 1;
}

/* Strength is judged by origins, so a site that stays needs its own, with all that led there. */
static void keep_site(const vela_site *sites, uint32_t *places, vela_site_index at)
{
    for (; !places[at]; at = sites[at].parent) {
        places[at] = 1;
        if (sites[at].origin != sites[at].parent)
            keep_site(sites, places, sites[at].origin);
    }
}

/* Sets `is_spent`, and gives each site that must stay a place other than zero. */
static void choose_survivors(const vela_usd_names *names, vela_site_tree *tree, uint32_t *places)
{
    vela_site *sites = tree->sites.items;
    memset(places, 0, tree->sites.count * sizeof *places);
    /* A child always lies after its parent. */
    for (vela_site_index at = (vela_site_index)(tree->sites.count - 1); at; at--) {
        vela_site *site = &sites[at];
        if (!site->is_spent && !places[at] && !(site->spec_count && vela_site_speaks(site)))
            site->is_spent = vela_site_age(names, tree, at) && !is_local_class(names, tree, at);
        places[at] |= !site->is_spent;
        places[site->parent] |= places[at];
    }
    places[0] = 1;
    for (uint32_t at = 1; at < tree->sites.count; at++)
        if (places[at])
            keep_site(sites, places, sites[at].origin);
}

void vela_sites_tidy(vela_composer *composer, vela_site_tree *tree)
{
    vela_sites *kept = &composer->spare_sites;
    if (tree->sites.count == 1 || !vela_composer_reserve(composer, kept, tree->sites.count) ||
        !vela_composer_reserve(composer, &tree->list, tree->sites.count))
        return;
    uint32_t *places = tree->list.items;
    choose_survivors(composer->names, tree, places);

    kept->count = 0;
    for (vela_site_index at = 0; at != VELA_NO_SITE; at = vela_sites_next(tree, at, 0)) {
        if (places[at])
            kept->items[kept->count] = tree->sites.items[at];
        places[at] = places[at] ? kept->count++ : VELA_NO_SITE;
    }
    vela_site *sites = tree->sites.items;
    tree->sites.count = kept->count;
    for (uint32_t at = 0; at < kept->count; at++) {
        sites[at] = kept->items[at];
        sites[at].first_child = VELA_NO_SITE;
    }
    for (vela_site_index at = (vela_site_index)(kept->count - 1); at; at--) {
        vela_site *site = &sites[at];
        site->parent = (vela_site_index)places[site->parent];
        site->origin = (vela_site_index)places[site->origin];
        site->next_sibling = sites[site->parent].first_child;
        sites[site->parent].first_child = at;
    }
}
