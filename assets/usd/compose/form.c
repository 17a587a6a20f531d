#include "assets/usd/compose/form.h"

#include "assets/usd/compose/list.h"
#include "assets/usd/compose/share.h"

#include <stdlib.h>

/* The types that derive from Xformable in OpenUSD 25.11, in the order of strcmp. */
static const char *const xformable_types[] = {
    "BasisCurves",    "Camera",        "Capsule",       "Capsule_1",    "Cone",
    "Cube",           "Cylinder",      "CylinderLight", "Cylinder_1",   "DiskLight",
    "DistantLight",   "DomeLight",     "DomeLight_1",   "Field3DAsset", "GenerativeProcedural",
    "GeometryLight",  "HermiteCurves", "LightFilter",   "Mesh",         "NurbsCurves",
    "NurbsPatch",     "OpenVDBAsset",  "Plane",         "PluginLight",  "PluginLightFilter",
    "PointInstancer", "Points",        "PortalLight",   "RectLight",    "SkelRoot",
    "Skeleton",       "SpatialAudio",  "Sphere",        "SphereLight",  "TetMesh",
    "Volume",         "Xform",
};

static int compare_type(const void *name, const void *entry)
{
    return strcmp(name, *(const char *const *)entry);
}

static bool is_inherited_directly(const vela_site_tree *tree, vela_site_index at)
{
    for (; at; at = tree->sites.items[at].parent)
        if (tree->sites.items[at].arc == VELA_ARC_INHERIT && !tree->sites.items[at].is_ancestral)
            return true;
    return false;
}

static const vela_time_map *keep_time(vela_composer *composer, vela_time_map time)
{
    if (time.offset == 0 && time.scale == 1)
        return NULL;
    const vela_interned *interned = vela_composer_intern(composer, &time, sizeof time);
    return interned ? (const vela_time_map *)(const void *)interned->bytes : NULL;
}

static void gather_opinions(vela_composer *composer, const vela_site_tree *tree, vela_form *form)
{
    bool is_specified = false;
    for (uint32_t at = 0; at < tree->sites.count; at++) {
        const vela_site *site = &tree->sites.items[at];
        if (!vela_site_speaks(site) || !site->spec_count)
            continue;
        vela_time_map time = vela_site_time(tree, at);
        for (uint32_t i = 0; i < site->spec_count; i++) {
            vela_site_spec spec = tree->specs.items[site->first_spec + i];
            const vela_stack_layer *layer = &site->stack->layers[spec.layer];
            form->opinions[form->opinion_count++] = (vela_form_opinion){
                layer->layer, keep_time(composer, vela_time_compose(time, layer->time)), spec.spec,
                site->arc};
            const vela_usd_state *is = &vela_usd_record_of(layer->layer, spec.spec)->is;
            if (is->kind != VELA_USD_PRIM)
                continue;
            if (!form->type_name)
                form->type_name = is->type_name;
            /* To inherit a class does not make one, if anything else defines the prim. */
            if (!is_specified && is->specifier != VELA_USD_OVER) {
                form->specifier = is->specifier;
                is_specified = is->specifier == VELA_USD_DEF || !is_inherited_directly(tree, at);
            }
        }
    }
}

static bool gives_children(const vela_site *site)
{
    return vela_site_speaks(site) && !site->is_outside;
}

/* Children come weakest first, and each spec may then reorder all that there are so far. */
static void name_children(vela_composer *composer, vela_site_tree *tree)
{
    tree->list.count = 0;
    for (uint32_t at = tree->sites.count; at--;) {
        const vela_site *site = &tree->sites.items[at];
        if (!gives_children(site))
            continue;
        for (uint32_t i = site->spec_count; i--;) {
            const vela_usd_layer *layer =
                site->stack->layers[tree->specs.items[site->first_spec + i].layer].layer;
            const vela_usd_record *record = vela_site_record(tree, site, i);
            for (vela_usd_spec child = record->first; child;) {
                const vela_usd_record *own = vela_usd_record_of(layer, child);
                if (own->is.kind == VELA_USD_PRIM)
                    vela_composer_push(composer, &composer->edit, own->is.name);
                child = own->next;
            }
            vela_list_edit(composer, &tree->list, VELA_USD_ADD);
            if (record->is.field_count)
                vela_list_apply(composer, &tree->list, record, VELA_USD_KEY_NAME_CHILDREN,
                                vela_list_token, NULL);
        }
    }
}

/* If the prim before it in its layer is the last, then no stronger spec adds a name. */
vela_usd_token vela_family_predecessor(const vela_composer *composer, uint32_t depth,
                                       const vela_usd_layer *layer, vela_usd_spec spec)
{
    const vela_site_tree *tree = &composer->levels[depth];
    const vela_usd_state *is = &vela_usd_record_of(layer, spec)->is;
    bool counts = false;
    for (uint32_t at = 0; at < tree->sites.count; at++) {
        const vela_site *site = &tree->sites.items[at];
        for (uint32_t i = 0; gives_children(site) && i < site->spec_count; i++) {
            const vela_usd_record *record = vela_site_record(tree, site, i);
            counts |= record == vela_usd_record_of(layer, is->parent);
            for (uint32_t field = 0; field < record->is.field_count; field++)
                if (vela_usd_token_of(record->is.fields[field].key) == VELA_USD_KEY_NAME_CHILDREN)
                    return 0;
        }
    }
    while (counts && is->previous)
        if ((is = &vela_usd_record_of(layer, is->previous)->is)->kind == VELA_USD_PRIM)
            return is->name;
    return 0;
}

static void count_member(vela_composer *composer, vela_family *family, const vela_family *below)
{
    uint64_t total = (uint64_t)family->total + 1 + (below ? below->total : 0);
    if (total > composer->max_prims)
        vela_composer_refuse(composer, composer->max_prims, "prims");
    family->total = (uint32_t)total;
    family->wide_total += (family->count > VELA_NARROW_FAMILY) + (below ? below->wide_total : 0);
    family->height = VELA_MAX(family->height, 1 + (below ? below->height : 0));
}

vela_family *vela_family_compose(vela_composer *composer, uint32_t depth,
                                 vela_known_child_function *known, void *user)
{
    vela_site_tree *tree = &composer->levels[depth];
    name_children(composer, tree);
    uint32_t count = tree->list.count, fault_hits = composer->fault_hits;
    vela_family *family =
        count ? vela_composer_allocate(composer, sizeof *family + count * sizeof(vela_form *))
              : NULL;
    if (!family)
        return NULL;
    *family = (vela_family){count};
    for (uint32_t i = 0; i < count && !composer->failed; i++) {
        vela_usd_token name = tree->list.items[i];
        vela_form *member = known ? known(user, name) : NULL;
        bool is_new = !member;
        uint32_t hits = composer->fault_hits;
        if (is_new && vela_sites_descend(composer, depth, name))
            member = vela_form_compose(composer, depth + 1, hits);
        composer->level_count = depth + 1;
        count_member(composer, family, member && is_new ? member->children : NULL);
        family->members[i] = member;
    }
    family->has_faults = composer->fault_hits != fault_hits;
    return composer->failed ? NULL : family;
}

vela_form *vela_form_compose(vela_composer *composer, uint32_t depth, uint32_t fault_hits)
{
    const vela_site_tree *tree = &composer->levels[depth];
    vela_form *form = vela_composer_allocate(
        composer, sizeof *form + tree->specs.count * sizeof(vela_form_opinion));
    if (!form)
        return NULL;
    vela_usd_path path = tree->sites.items[0].path;
    *form = (vela_form){
        .name = vela_usd_path_step(composer->names, path)->name,
        .is_active = !depth || vela_sites_flag(tree, VELA_USD_KEY_ACTIVE, true),
        .is_instance = tree->is_instance,
        .has_payload = tree->has_payload,
        .loads_payload =
            tree->has_payload &&
            vela_load_rule(composer->loading, composer->names, path) & VELA_LOADS_ITSELF,
        .has_faults = composer->fault_hits != fault_hits,
    };
    gather_opinions(composer, tree, form);
    form->is_xformable =
        form->type_name &&
        bsearch(vela_usd_token_text(composer->names, form->type_name), xformable_types,
                VELA_COUNT_OF(xformable_types), sizeof *xformable_types, compare_type);
    if (!depth) {
        form->specifier = VELA_USD_DEF;
        form->opinion_count = 1; /* The metadata of sublayers is not the stage's. */
    }
    if (form->is_active)
        form->children = vela_share_children(composer, depth);
    return composer->failed ? NULL : form;
}

bool vela_forms_differ(const vela_form *a, const vela_form *b)
{
    if (a->type_name != b->type_name || a->specifier != b->specifier ||
        a->is_active != b->is_active || a->is_instance != b->is_instance ||
        a->has_payload != b->has_payload || a->opinion_count != b->opinion_count)
        return true;
    for (uint32_t i = 0; i < a->opinion_count; i++) {
        const vela_form_opinion *first = &a->opinions[i], *second = &b->opinions[i];
        vela_time_map one = first->time ? *first->time : VELA_SAME_TIME;
        vela_time_map other = second->time ? *second->time : VELA_SAME_TIME;
        if (first->layer != second->layer || first->spec != second->spec ||
            first->arc != second->arc || one.offset != other.offset || one.scale != other.scale)
            return true;
    }
    return false;
}
