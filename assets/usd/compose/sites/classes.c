/* Inherits and specializes.
 *
 * A class that is used inside a referenced file is also looked for in each stack on the way back to
 * the root: it is implied there. A specializes arc is weaker than all else, so where it is written
 * there is only a placeholder, and a copy that is lifted to the root does the work. */
#include "assets/usd/compose/list.h"
#include "assets/usd/compose/share.h"
#include "assets/usd/compose/sites/builder.h"

#define FOR_EACH_CHILD(builder, child, parent)                                                     \
    for (vela_site_index child = vela_builder_site(builder, parent)->first_child;                  \
         (child) != VELA_NO_SITE; (child) = vela_builder_site(builder, child)->next_sibling)

static vela_site_index find_child(const vela_site_builder *builder, vela_site_index parent,
                                  const vela_layer_stack *stack, vela_usd_path path)
{
    FOR_EACH_CHILD(builder, child, parent)
    {
        if (vela_sites_match(vela_builder_site(builder, child), &(vela_site){stack, .path = path}))
            return child;
    }
    return VELA_NO_SITE;
}

/* The site that has the children: the lifted copy of a placeholder, or else the site itself. */
static vela_site_index working_site(const vela_site_builder *builder, vela_site_index site)
{
    if (vela_builder_site(builder, site)->arc != VELA_ARC_SPECIALIZE)
        return site;
    vela_site_index working = site;
    vela_composer_spend(builder->composer, builder->tree->sites.count / 64);
    FOR_EACH_CHILD(builder, child, 0)
    {
        if (vela_builder_site(builder, child)->origin == site &&
            vela_site_is_lifted(builder->tree, child))
            working = child;
    }
    return working;
}

static bool has_classes(const vela_site_builder *builder, vela_site_index site)
{
    FOR_EACH_CHILD(builder, child, working_site(builder, site))
    {
        if (vela_arc_is_class(vela_builder_site(builder, child)->arc))
            return true;
    }
    return false;
}

/* A chain of classes is implied whole, from the site that has it. If that is itself a class of an
 * ancestor, and the chain does not lie inside that class, the two chains go as one. */
void vela_builder_plan_implying(vela_site_builder *builder, vela_site_index site)
{
    const vela_usd_names *names = builder->composer->names;
    const vela_site_tree *tree = builder->tree;
    if (!vela_arc_is_class(vela_builder_site(builder, site)->arc) && !has_classes(builder, site))
        return;
    while (vela_arc_is_class(vela_builder_site(builder, site)->arc)) {
        vela_site_index first_class;
        site = vela_site_heir(builder->composer, tree, site, &first_class);
        if (vela_arc_is_class(vela_builder_site(builder, site)->arc) &&
            vela_usd_path_has_prefix(names, vela_builder_site(builder, first_class)->path,
                                     vela_site_first_path(names, tree, site)))
            break;
    }
    vela_builder_plan(builder, (vela_site_task){VELA_IMPLY_CLASSES, site});
}

/* If the class lies inside a prim above the heir, and every arc back to the root carries that prim,
 * returns its depth in the heir's path. */
static uint16_t touch_class(const vela_site_builder *builder, vela_site_index heir,
                            vela_usd_path path)
{
    vela_composer *composer = builder->composer;
    path = vela_composer_strip(composer, path);
    vela_usd_path common = vela_composer_strip(composer, vela_builder_site(builder, heir)->path);
    uint32_t steps = 0;
    for (vela_usd_path other = path; other && common && other != common;) {
        /* A path's number is past its parent's, so the greater cannot be where they meet. */
        vela_usd_path *lower = other > common ? &other : &common;
        steps += lower == &common;
        *lower = vela_usd_path_step(composer->names, *lower)->parent;
    }
    bool is_inside = !builder->outer && steps && common > VELA_USD_ROOT_PATH && common != path;
    for (vela_site_index at = heir; is_inside && at; at = vela_builder_site(builder, at)->parent)
        is_inside = steps <= vela_site_age(composer->names, builder->tree, at);
    if (!is_inside) {
        vela_share_touch(composer, NULL, path);
        return 0;
    }
    vela_share_touch_inside(composer, composer->level_count - 1 - steps);
    return vela_usd_path_step(composer->names, common)->depth;
}

static vela_site_index lift(vela_site_builder *builder, vela_site_index at)
{
    vela_site site = *vela_builder_site(builder, at);
    vela_site_index lifted = find_child(builder, 0, site.stack, site.path);
    if (lifted != VELA_NO_SITE)
        return lifted;
    vela_composer *composer = builder->composer;
    lifted = vela_builder_add(
        builder,
        (vela_new_arc){VELA_ARC_SPECIALIZE, 0, at, site.stack, site.path,
                       vela_site_mapping_to_root(composer, builder->tree, at), site.rank,
                       .has_ancestry = vela_usd_path_step(composer->names, site.path)->depth > 1,
                       .known_depth = touch_class(builder, site.parent, site.path),
                       .skips_duplicates = true});
    if (lifted != VELA_NO_SITE)
        vela_builder_site(builder, lifted)->is_ancestral = site.is_ancestral;
    return lifted;
}

void vela_builder_lift_specializes(vela_site_builder *builder, vela_site_index top)
{
    for (vela_site_index at = top; at != VELA_NO_SITE; at = vela_sites_next(builder->tree, at, top))
        if (vela_builder_site(builder, at)->arc == VELA_ARC_SPECIALIZE)
            lift(builder, at);
}

static vela_site_index add_placeholder(vela_site_builder *builder, vela_new_arc arc)
{
    arc.is_mute = arc.is_placeholder = true;
    vela_site_index placeholder = vela_builder_add(builder, arc);
    if (builder->outer || placeholder == VELA_NO_SITE)
        return placeholder;
    vela_site_index lifted = lift(builder, placeholder);
    if (lifted != VELA_NO_SITE && vela_builder_site(builder, lifted)->origin != placeholder)
        vela_builder_plan_implying(builder, placeholder);
    return lifted;
}

/* Mappings know nothing of variants, so those of the heir's path are put back afterwards. */
static vela_usd_path class_path(vela_composer *composer, const vela_mapping *mapping,
                                vela_usd_path heir)
{
    vela_usd_path path =
        vela_mapping_apply(composer, mapping, vela_composer_strip(composer, heir), VELA_TO);
    const vela_usd_step *step = vela_usd_path_step(composer->names, heir);
    if (!step->has_variants)
        return path;
    while (step->kind != VELA_USD_VARIANT)
        step = vela_usd_path_step(composer->names, heir = step->parent);
    return vela_composer_rebase(composer, path, vela_composer_strip(composer, heir), heir);
}

/* Returns the site for the class, which may have been there already. */
static vela_site_index add_class(vela_site_builder *builder, vela_new_arc arc)
{
    const vela_usd_names *names = builder->composer->names;
    vela_site_tree *tree = builder->tree;
    bool is_implied = arc.origin != arc.parent;
    arc.stack = vela_builder_site(builder, arc.parent)->stack;
    arc.path =
        class_path(builder->composer, arc.mapping, vela_builder_site(builder, arc.parent)->path);
    arc.known_depth = touch_class(builder, arc.parent, arc.path);
    if (!arc.path)
        return VELA_NO_SITE;

    vela_site_index found = find_child(builder, arc.parent, arc.stack, arc.path);
    if (found != VELA_NO_SITE) {
        if (arc.kind != VELA_ARC_SPECIALIZE || arc.parent != 0 || !is_implied ||
            !vela_site_is_stronger(builder->composer, tree, arc.origin,
                                   vela_builder_site(builder, found)->origin))
            return found;
        for (vela_site_index at = found; at != VELA_NO_SITE; at = vela_sites_next(tree, at, found))
            vela_site_mute(names, vela_builder_site(builder, at));
    }
    if (arc.kind == VELA_ARC_SPECIALIZE && (arc.parent != 0 || builder->outer))
        return add_placeholder(builder, arc);

    /* A class that maps to itself would only repeat opinions, but must still be carried on up. */
    vela_site site = {arc.stack, .path = arc.path};
    arc.is_mute = vela_sites_match(&site, vela_builder_site(builder, arc.parent)) ||
                  (is_implied && vela_sites_match(&site, vela_builder_site(builder, arc.origin)));
    arc.skips_duplicates = !arc.is_mute;
    arc.has_ancestry = !arc.is_mute && vela_usd_path_step(names, arc.path)->depth > 1;
    return vela_builder_add(builder, arc);
}

void vela_builder_follow_classes(vela_site_builder *builder, vela_site_index at, vela_arc_kind kind)
{
    vela_composer *composer = builder->composer;
    vela_site_tree *tree = builder->tree;
    vela_site site = *vela_builder_site(builder, at);
    if (!vela_site_speaks(&site))
        return;
    vela_usd_token key =
        kind == VELA_ARC_INHERIT ? VELA_USD_KEY_INHERITS : VELA_USD_KEY_SPECIALIZES;
    tree->list.count = 0;
    for (uint32_t i = site.spec_count; i--;)
        vela_list_apply(composer, &tree->list, vela_site_record(tree, &site, i), key,
                        vela_list_path, NULL);

    for (uint32_t rank = 0; rank < tree->list.count && !composer->failed; rank++) {
        vela_usd_path path = tree->list.items[rank];
        if (!vela_path_is_plain_prim(composer->names, path)) {
            vela_builder_fault(builder, at, kind, NULL, path,
                               (vela_stage_fault){VELA_ERROR_FORMAT, "this is not a prim's path"});
            continue;
        }
        const vela_mapping *mapping = vela_mapping_create(
            composer, path, vela_composer_strip(composer, site.path), true, VELA_SAME_TIME);
        add_class(builder,
                  (vela_new_arc){kind, at, at, .mapping = mapping, .rank = (uint16_t)rank});
    }
}

static vela_site_index imply_class(vela_site_builder *builder, vela_site_index class_site,
                                   vela_site_index parent, const vela_mapping *mapping)
{
    FOR_EACH_CHILD(builder, child, parent)
    {
        const vela_site *site = vela_builder_site(builder, child);
        if (site->origin == class_site && site->mapping == mapping &&
            !vela_site_is_lifted(builder->tree, child))
            return child;
    }
    const vela_site *site = vela_builder_site(builder, class_site);
    touch_class(builder, site->parent, site->path);
    return add_class(builder, (vela_new_arc){site->arc, parent, class_site, .mapping = mapping,
                                             .rank = site->rank});
}

/* The mapping of a class arc, as it looks from the far side of `transfer`. */
static const vela_mapping *implied_mapping(vela_composer *composer, const vela_mapping *transfer,
                                           const vela_mapping *own)
{
    const vela_mapping *inward =
        vela_mapping_compose(composer, own, vela_mapping_invert(composer, transfer));
    return vela_mapping_keep_others(composer, vela_mapping_compose(composer, transfer, inward));
}

/* Gives `to` a counterpart of each class of `from`, and of their classes in turn. */
static void imply_below(vela_site_builder *builder, vela_site_index from, vela_site_index to,
                        const vela_mapping *transfer, bool is_top)
{
    vela_composer *composer = builder->composer;
    vela_site_tree *tree = builder->tree;
    bool is_class = vela_arc_is_class(vela_builder_site(builder, from)->arc);
    uint32_t first_new = tree->sites.count;
    FOR_EACH_CHILD(builder, child, working_site(builder, from))
    {
        if (child >= first_new || !vela_arc_is_class(vela_builder_site(builder, child)->arc))
            continue;
        /* That is the same chain going on, which `to` already has through `from`. */
        if (is_top && is_class &&
            vela_site_age(composer->names, tree, from) ==
                vela_site_age(composer->names, tree, child))
            continue;
        vela_composer_spend(composer, 1);
        if (composer->failed)
            return;
        const vela_mapping *own = vela_builder_site(builder, child)->mapping;
        const vela_mapping *mapping = implied_mapping(composer, transfer, own);
        vela_site_index implied = imply_class(builder, child, to, mapping);
        if (implied == VELA_NO_SITE || !has_classes(builder, child))
            continue;
        /* Up from the class, across, and down into its counterpart. */
        const vela_mapping *across =
            vela_mapping_compose(composer, vela_mapping_invert(composer, mapping),
                                 vela_mapping_compose(composer, transfer, own));
        imply_below(builder, child, working_site(builder, implied), across, false);
    }
}

void vela_builder_imply_classes(vela_site_builder *builder, vela_site_index at)
{
    vela_site site = *vela_builder_site(builder, at);
    /* Unlike any other path, a class's may lie outside the prim that a reference brings. */
    if (at)
        imply_below(builder, at, site.parent,
                    vela_mapping_keep_others(builder->composer, site.mapping), true);
}
