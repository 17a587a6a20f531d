/* Finds variant sets, and the selection for each, which any site of the prim may hold. */
#include "assets/usd/compose/list.h"
#include "assets/usd/compose/share.h"
#include "assets/usd/compose/sites/builder.h"

static bool speaks_at(const vela_usd_names *names, const vela_site *site, vela_usd_path path)
{
    return !site->muted_from || site->muted_from > vela_path_length(names, path);
}

static void plan_sets(vela_site_builder *builder, vela_site_task task)
{
    vela_composer *composer = builder->composer;
    const vela_layer_stack *stack = vela_builder_site(builder, task.site)->stack;
    vela_indices *sets = &composer->variant_sets;
    sets->count = 0;
    for (uint32_t i = stack->count; i--;) {
        vela_usd_spec spec = vela_usd_spec_at(stack->layers[i].layer, task.path);
        if (spec)
            vela_list_apply(composer, sets, vela_usd_record_of(stack->layers[i].layer, spec),
                            VELA_USD_KEY_VARIANT_SETS, vela_list_token, NULL);
    }
    if (sets->count > VELA_MOST_SITES)
        vela_composer_refuse(composer, VELA_MOST_SITES, "arcs for one prim");
    for (; task.rank < sets->count && !composer->failed; task.rank++) {
        task.set = sets->items[task.rank];
        vela_builder_plan(builder, task);
    }
}

void vela_builder_plan_variants(vela_site_builder *builder, vela_site_index at, bool above_too)
{
    const vela_usd_names *names = builder->composer->names;
    const vela_site *site = vela_builder_site(builder, at);
    if (site->fields & VELA_HAS_VARIANT_SETS && vela_site_speaks(site))
        plan_sets(builder, (vela_site_task){VELA_CHOOSE_VARIANT, at, .path = site->path});

    for (vela_usd_path path = site->path; above_too;) {
        path = vela_usd_path_step(names, path)->parent;
        if (path <= VELA_USD_ROOT_PATH)
            break;
        vela_usd_kind kind = vela_usd_path_step(names, path)->kind;
        if (kind == VELA_USD_VARIANT_SET || !speaks_at(names, site, path))
            continue;
        /* Each layer is searched from its root. */
        vela_composer_spend(builder->composer,
                            vela_usd_path_step(names, path)->depth * site->stack->count / 16);
        plan_sets(builder, (vela_site_task){VELA_CHOOSE_VARIANT_ABOVE, at, .path = path});
        /* The sets above a variant were seen to by whatever selected it. */
        above_too = kind != VELA_USD_VARIANT;
    }
}

/* If the site is a variant of `set` on the prim at `path`, its name. */
static const char *chosen_at(vela_site_builder *builder, vela_site_index at, vela_usd_path path,
                             vela_usd_token set)
{
    const vela_usd_names *names = builder->composer->names;
    if (vela_builder_site(builder, at)->arc != VELA_ARC_VARIANT)
        return NULL;
    vela_usd_path owner = vela_site_first_path(names, builder->tree, at);
    const vela_usd_step *variant = vela_usd_path_step(names, owner);
    if (variant->kind != VELA_USD_VARIANT ||
        vela_usd_path_step(names, variant->parent)->name != set)
        return NULL;
    while (vela_usd_path_step(names, owner)->kind != VELA_USD_PRIM)
        owner = vela_usd_path_step(names, owner)->parent;
    return owner == path ? vela_usd_token_text(names, variant->name) : NULL;
}

/* What the site's layers select for `set` on the prim at `path`. "" is a selection too. */
static const char *written_at(vela_site_builder *builder, vela_site_index at, vela_usd_path path,
                              vela_usd_token set)
{
    vela_composer *composer = builder->composer;
    const vela_site *site = vela_builder_site(builder, at);
    if (!speaks_at(composer->names, site, path))
        return NULL;
    if (site->arc == VELA_ARC_VARIANT) {
        vela_usd_path variant = vela_site_first_path(composer->names, builder->tree, at);
        path =
            vela_composer_rebase(composer, path, vela_composer_strip(composer, variant), variant);
    }
    if (!path || (path == site->path && !(site->fields & VELA_HAS_SELECTIONS)))
        return NULL;
    for (uint32_t i = 0; i < site->stack->count; i++) {
        const vela_usd_layer *layer = site->stack->layers[i].layer;
        vela_usd_spec spec = vela_usd_spec_at(layer, path);
        const vela_usd_value *selections =
            spec ? vela_usd_field_value(vela_usd_record_of(layer, spec), VELA_USD_KEY_VARIANTS,
                                        VELA_USD_EXPLICIT)
                 : NULL;
        const char *name = vela_usd_token_text(composer->names, set);
        const char *selection =
            selections ? vela_usd_text(vela_usd_lookup(*selections, name), 0, NULL) : NULL;
        if (selection)
            return selection;
    }
    return NULL;
}

typedef const char *selection_function(vela_site_builder *builder, vela_site_index at,
                                       vela_usd_path path, vela_usd_token set);

/* Asks each site from `at` down, strongest first, with the path as that site knows it. */
static const char *search(vela_site_builder *builder, selection_function *ask, vela_site_index at,
                          vela_usd_path path, vela_usd_token set)
{
    const char *selection = ask(builder, at, path, set);
    for (vela_site_index child = vela_builder_site(builder, at)->first_child;
         !selection && child != VELA_NO_SITE;
         child = vela_builder_site(builder, child)->next_sibling) {
        vela_usd_path inner = vela_mapping_apply(
            builder->composer, vela_builder_site(builder, child)->mapping, path, VELA_TO);
        if (inner)
            selection = search(builder, ask, child, inner, set);
    }
    return selection;
}

static const char *find_selection(vela_site_builder *builder, const vela_site_task *task)
{
    vela_composer *composer = builder->composer;
    vela_site_index top = task->site;
    vela_usd_path path = vela_composer_strip(composer, task->path);
    for (; top; top = vela_builder_site(builder, top)->parent) {
        if (task->kind == VELA_CHOOSE_VARIANT_ABOVE &&
            vela_builder_site(builder, top)->is_ancestral)
            vela_share_touch(composer, NULL, path);
        vela_usd_path outer =
            vela_mapping_apply(composer, vela_builder_site(builder, top)->mapping, path, VELA_FROM);
        if (!outer)
            break;
        path = outer;
    }
    if (task->kind == VELA_CHOOSE_VARIANT_ABOVE && !top)
        vela_share_touch(composer, NULL, path);
    vela_composer_spend(composer, builder->tree->sites.count / 4);
    /* Every site of a prim takes the same variant of a set, even if a stronger opinion turns up. */
    const char *chosen = search(builder, chosen_at, top, path, task->set);
    return chosen ? chosen : search(builder, written_at, top, path, task->set);
}

static bool is_in_new_class(const vela_site_builder *builder, vela_site_index at)
{
    for (; at; at = vela_builder_site(builder, at)->parent) {
        const vela_site *site = vela_builder_site(builder, at);
        if (vela_arc_is_class(site->arc) && !site->muted_from &&
            !vela_site_age(builder->composer->names, builder->tree, at))
            return true;
    }
    return false;
}

void vela_builder_choose_variant(vela_site_builder *builder, vela_site_task task)
{
    vela_composer *composer = builder->composer;
    vela_site site = *vela_builder_site(builder, task.site);
    if (!speaks_at(composer->names, &site, task.path))
        return;
    const char *selection = find_selection(builder, &task);
    if (selection && vela_is_expression(selection)) {
        vela_builder_fault(builder, task.site, VELA_ARC_LOCAL, NULL, 0,
                           (vela_stage_fault){VELA_ERROR_UNSUPPORTED,
                                              "a variant is selected by a variable expression, and "
                                              "those are not supported"});
        return;
    }
    if (!selection || !*selection) {
        task.kind++;
        vela_builder_plan(builder, task);
        return;
    }

    vela_usd_token name = vela_usd_intern(composer->names, selection, strlen(selection));
    if (!vela_composer_check(composer, name != VELA_USD_NO_TOKEN))
        return;
    vela_usd_path set = vela_composer_append(composer, task.path, VELA_USD_VARIANT_SET, task.set);
    vela_usd_path variant = vela_composer_append(composer, set, VELA_USD_VARIANT, name);
    bool is_above = task.kind == VELA_CHOOSE_VARIANT_ABOVE;
    vela_new_arc arc = {VELA_ARC_VARIANT,
                        task.site,
                        task.site,
                        site.stack,
                        vela_composer_rebase(composer, site.path, task.path, variant),
                        &vela_same_mapping,
                        task.rank,
                        (uint16_t)vela_path_prim_depth(composer->names, task.path),
                        .has_ancestry = is_above,
                        .skips_duplicates = is_above && is_in_new_class(builder, task.site)};
    if (vela_builder_add(builder, arc) == VELA_NO_SITE)
        return;

    vela_site_tree *tree = builder->tree;
    for (vela_site_task *other = tree->tasks.items; other < tree->tasks.items + tree->tasks.count;
         other++)
        if (other->kind == VELA_AWAIT_VARIANT || other->kind == VELA_AWAIT_VARIANT_ABOVE)
            other->kind--;
}
