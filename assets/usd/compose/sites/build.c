/* Adds arcs, and does the tasks that find more. */
#include "assets/usd/compose/share.h"
#include "assets/usd/compose/sites/builder.h"

void vela_builder_plan(vela_site_builder *builder, vela_site_task task)
{
    vela_site_tree *tree = builder->tree;
    bool may_repeat = task.kind == VELA_IMPLY_CLASSES || task.kind == VELA_LIFT_SPECIALIZES;
    for (uint32_t i = 0; may_repeat && i < tree->tasks.count; i++)
        if (tree->tasks.items[i].kind == task.kind && tree->tasks.items[i].site == task.site)
            return;
    vela_composer_push(builder->composer, &tree->tasks, task);
}

static void plan_written_arcs(vela_site_builder *builder, vela_site_index at)
{
    const vela_site *site = vela_builder_site(builder, at);
    /* The first fields' bits are in the order of the first tasks. */
    for (vela_site_task_kind kind = 0; kind <= VELA_FOLLOW_SPECIALIZES; kind++)
        if (site->fields >> kind & 1 && vela_site_speaks(site))
            vela_builder_plan(builder, (vela_site_task){kind, at});
    if (!builder->outer)
        vela_builder_plan_variants(builder, at, false);
}

static bool comes_first(const vela_site_builder *builder, const vela_site_task *a,
                        const vela_site_task *b)
{
    const vela_usd_names *names = builder->composer->names;
    const vela_site_tree *tree = builder->tree;
    if (a->kind != b->kind)
        return a->kind < b->kind;
    if (a->site == b->site && a->path != b->path)
        return vela_usd_path_step(names, a->path)->depth <
               vela_usd_path_step(names, b->path)->depth;
    if (a->site == b->site)
        return a->rank < b->rank;
    if (a->kind == VELA_IMPLY_CLASSES) {
        /* Classes are carried up the tree, so from the bottom. */
        if (b->site && vela_site_is_within(tree, a->site, b->site))
            return true;
        if (a->site && vela_site_is_within(tree, b->site, a->site))
            return false;
    } else if (a->kind != VELA_CHOOSE_VARIANT && a->kind != VELA_CHOOSE_VARIANT_ABOVE) {
        return a->site < b->site;
    }
    return vela_site_is_stronger(builder->composer, tree, a->site, b->site);
}

static void do_task(vela_site_builder *builder, vela_site_task task)
{
    switch (task.kind) {
    case VELA_FOLLOW_REFERENCES:
        vela_builder_follow_links(builder, task.site, VELA_ARC_REFERENCE);
        break;
    case VELA_FOLLOW_PAYLOADS:
        vela_builder_follow_links(builder, task.site, VELA_ARC_PAYLOAD);
        break;
    case VELA_FOLLOW_INHERITS:
        vela_builder_follow_classes(builder, task.site, VELA_ARC_INHERIT);
        break;
    case VELA_FOLLOW_SPECIALIZES:
        vela_builder_follow_classes(builder, task.site, VELA_ARC_SPECIALIZE);
        break;
    case VELA_LIFT_SPECIALIZES:
        vela_builder_lift_specializes(builder, task.site);
        break;
    case VELA_IMPLY_CLASSES:
        vela_builder_imply_classes(builder, task.site);
        break;
    case VELA_CHOOSE_VARIANT_ABOVE:
    case VELA_CHOOSE_VARIANT:
        vela_builder_choose_variant(builder, task);
        break;
    case VELA_AWAIT_VARIANT_ABOVE:
    case VELA_AWAIT_VARIANT:
        break;
    }
}

/* Follows the arcs that the tree's present sites have, and all that they lead to. */
static void complete(vela_site_builder *builder)
{
    vela_site_tree *tree = builder->tree;
    for (uint32_t at = 0; at < tree->sites.count; at++)
        if (tree->sites.items[at].fields)
            plan_written_arcs(builder, (vela_site_index)at);
    while (tree->tasks.count && !builder->composer->failed) {
        vela_site_task *tasks = tree->tasks.items, *first = tasks;
        for (uint32_t i = 1; i < tree->tasks.count; i++)
            if (comes_first(builder, &tasks[i], first))
                first = &tasks[i];
        vela_site_task task = *first;
        /* These are put in order by strength, which costs far more to compare. */
        vela_composer_spend(builder->composer,
                            tree->tasks.count / (task.kind >= VELA_IMPLY_CLASSES ? 2 : 16));
        *first = tasks[--tree->tasks.count];
        do_task(builder, task);
    }
}

static void start_tree(vela_composer *composer, vela_site_tree *tree, const vela_layer_stack *stack,
                       vela_usd_path path)
{
    tree->sites.count = tree->specs.count = tree->tasks.count = 0;
    tree->is_instance = tree->has_payload = false;
    vela_sites_add(composer, tree, stack, path);
}

/* Builds down to `path` from the root, or from the last variant in it: what lies above that variant
 * was brought by the site that selected it. */
static void build_nested(vela_site_builder *builder, vela_usd_path path)
{
    vela_composer *composer = builder->composer;
    vela_usd_step step = *vela_usd_path_step(composer->names, path);
    if (path == VELA_USD_ROOT_PATH || step.kind == VELA_USD_VARIANT) {
        start_tree(composer, builder->tree, builder->arc->stack, path);
    } else {
        build_nested(builder, step.parent);
        if (composer->failed)
            return;
        vela_sites_make_instance(builder->tree, vela_sites_are_instance(builder->tree));
        vela_sites_step(composer, builder->tree, builder->tree, step.name);
    }
    /* No prim on the stage stands for those above, so nothing could load their payloads. */
    builder->loads_payloads = path != builder->arc->path || builder->outer->loads_payloads;
    bool is_known = vela_path_prim_depth(composer->names, path) <= builder->arc->known_depth;
    composer->ignores_touches += is_known;
    if (path != VELA_USD_ROOT_PATH)
        complete(builder);
    composer->ignores_touches -= is_known;
}

/* A nested tree is built from an ancestor down. This is what a path in it will have become. */
static vela_usd_path path_once_grafted(const vela_site_builder *builder, vela_usd_path path)
{
    return vela_composer_rebase(builder->composer, builder->arc->path,
                                vela_builder_site(builder, 0)->path, path);
}

static bool makes_cycle(const vela_site_builder *builder, const vela_new_arc *arc)
{
    vela_composer *composer = builder->composer;
    vela_usd_path path = arc->path;
    uint32_t length = 0;
    for (vela_site_index at = arc->parent;; builder = builder->outer) {
        if (!builder->outer && !arc->known_depth)
            vela_share_touch(composer, arc->stack, path);
        for (; at != VELA_NO_SITE; at = vela_builder_site(builder, at)->parent) {
            const vela_site *site = vela_builder_site(builder, at);
            if (++length > VELA_MOST_CHAINED_ARCS)
                vela_composer_refuse(composer, VELA_MOST_CHAINED_ARCS, "arcs one after another");
            vela_composer_spend(composer, length % 16 == 0);
            if (site->stack == arc->stack && vela_paths_overlap(composer->names, site->path, path))
                return true;
        }
        if (!builder->outer)
            return false;
        path = path_once_grafted(builder, path);
        at = builder->arc->parent;
    }
}

static bool is_duplicate(const vela_site_builder *builder, const vela_new_arc *arc)
{
    for (vela_usd_path path = arc->path;; builder = builder->outer) {
        const vela_sites *sites = &builder->tree->sites;
        vela_composer_spend(builder->composer, sites->count / 16);
        for (const vela_site *site = sites->items; site < sites->items + sites->count; site++)
            if (site->path == path && site->stack == arc->stack && vela_site_speaks(site))
                return true;
        if (!builder->outer)
            return false;
        path = path_once_grafted(builder, path);
    }
}

/* An edit at such a path, or a change of arcs above it, can reach prims at other paths. */
static void mark_target(vela_composer *composer, vela_usd_path path)
{
    path = vela_composer_strip(composer, path);
    if (!vela_composer_check(composer, vela_path_marks_cover(&composer->targets, composer->names)))
        return;
    composer->targets.items[path] |= VELA_IS_TARGET;
    while ((path = vela_usd_path_step(composer->names, path)->parent))
        composer->targets.items[path] |= VELA_IS_ABOVE_TARGET;
}

static vela_site_index add_sites(vela_site_builder *builder, const vela_new_arc *arc)
{
    vela_composer *composer = builder->composer;
    if (!arc->has_ancestry)
        return vela_sites_add(composer, builder->tree, arc->stack, arc->path);
    if (builder->nesting == VELA_MOST_NESTED_TREES) {
        vela_composer_refuse(composer, VELA_MOST_NESTED_TREES, "nested links to sub-prims");
        return VELA_NO_SITE;
    }
    vela_site_builder nested = {composer, &composer->nested[builder->nesting], builder, arc,
                                builder->nesting + 1};
    build_nested(&nested, arc->path);
    return vela_sites_graft(composer, builder->tree, nested.tree);
}

/* A nested tree has followed its own arcs, but has left to the outermost what depends on the whole:
 * variants, and the place of specializes arcs. */
static void plan_graft(vela_site_builder *builder, vela_site_index top)
{
    for (vela_site_index at = top; !builder->outer && at != VELA_NO_SITE;
         at = vela_sites_next(builder->tree, at, top)) {
        if (vela_builder_site(builder, at)->arc == VELA_ARC_SPECIALIZE)
            vela_builder_plan(builder, (vela_site_task){VELA_LIFT_SPECIALIZES, top});
        vela_builder_plan_variants(builder, at, true);
    }
}

vela_site_index vela_builder_add(vela_site_builder *builder, vela_new_arc arc)
{
    vela_composer *composer = builder->composer;
    if (composer->failed)
        return VELA_NO_SITE;
    if (arc.kind != VELA_ARC_VARIANT) {
        if (arc.stack->number == VELA_STAGE_STACK)
            mark_target(composer, arc.path);
        if (makes_cycle(builder, &arc)) {
            vela_builder_fault(builder, arc.parent, arc.kind,
                               vela_source_path(composer->sources, arc.stack->source), arc.path,
                               (vela_stage_fault){VELA_ERROR_CYCLE, "this makes a cycle"});
            return VELA_NO_SITE;
        }
    }
    arc.skips_duplicates |= builder->outer && builder->arc->skips_duplicates;
    if (arc.skips_duplicates && is_duplicate(builder, &arc))
        return VELA_NO_SITE;

    vela_site_index added = add_sites(builder, &arc);
    if (added == VELA_NO_SITE)
        return added;
    vela_site *site = vela_builder_site(builder, added);
    vela_usd_path parent_path = vela_builder_site(builder, arc.parent)->path;
    site->arc = (uint8_t)arc.kind;
    site->parent = arc.parent;
    site->origin = arc.origin;
    site->mapping = arc.mapping;
    site->rank = arc.rank;
    site->depth =
        arc.depth ? arc.depth : (uint16_t)vela_path_prim_depth(composer->names, parent_path);
    if (arc.is_mute)
        site->muted_from = 1;
    vela_sites_join(composer, builder->tree, added);

    if (!arc.is_placeholder)
        vela_builder_plan_implying(builder, added);
    if (arc.has_ancestry)
        plan_graft(builder, added);
    else
        plan_written_arcs(builder, added);
    return added;
}

/* No arc makes a cycle here, but each such instance would hold another. It is left empty. */
static void stop_recursion(vela_site_builder *builder, uint32_t parent_depth)
{
    vela_composer *composer = builder->composer;
    for (uint32_t depth = parent_depth; depth; depth--) {
        const vela_site_tree *above = &composer->levels[depth];
        if (!above->is_instance || !vela_instances_match(above, builder->tree))
            continue;
        vela_builder_fault(builder, 0, VELA_ARC_LOCAL, NULL, 0,
                           (vela_stage_fault){VELA_ERROR_CYCLE, "this instance contains itself"});
        vela_share_touch_inside(composer, depth);
        for (uint32_t at = 0; at < builder->tree->sites.count; at++)
            builder->tree->sites.items[at].is_outside = true;
        return;
    }
}

vela_site_tree *vela_sites_descend(vela_composer *composer, uint32_t depth, vela_usd_token name)
{
    composer->level_count = depth + 1;
    if (depth == VELA_USD_MOST_DEPTH)
        vela_composer_refuse(composer, VELA_USD_MOST_DEPTH, "levels of prims");
    if (composer->failed)
        return NULL;
    vela_site_tree *tree = &composer->levels[depth + 1];
    vela_sites_step(composer, tree - 1, tree, name);
    if (composer->failed)
        return NULL;
    composer->level_count++;

    uint32_t inherited = tree->sites.count;
    uint8_t rule = vela_load_rule(composer->loading, composer->names, tree->sites.items[0].path);
    vela_site_builder builder = {composer, tree, .loads_payloads = rule & VELA_LOADS_ITSELF};
    complete(&builder);
    if (composer->failed)
        return NULL;
    vela_builder_review(&builder, inherited);
    vela_sites_tidy(composer, tree);
    vela_sites_make_instance(tree, vela_sites_are_instance(tree));
    if (tree->is_instance)
        stop_recursion(&builder, depth);
    return composer->failed ? NULL : tree;
}

vela_site_tree *vela_sites_seek(vela_composer *composer, vela_usd_path path)
{
    vela_usd_step step = *vela_usd_path_step(composer->names, path);
    if (composer->failed)
        return NULL;
    if (step.depth < composer->level_count &&
        composer->levels[step.depth].sites.items[0].path == path)
        return &composer->levels[step.depth];
    if (step.depth)
        return vela_sites_seek(composer, step.parent)
                   ? vela_sites_descend(composer, step.depth - 1u, step.name)
                   : NULL;

    const vela_layer_stack *stack = vela_composer_stack(composer, VELA_STAGE_STACK);
    if (stack)
        start_tree(composer, composer->levels, stack, path);
    if (!stack || composer->failed)
        return NULL;
    composer->level_count = 1;
    vela_builder_report_stack(&(vela_site_builder){composer, composer->levels}, 0, VELA_ARC_LOCAL,
                              stack);
    return composer->levels;
}
