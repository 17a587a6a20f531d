/* References and payloads. */
#include "assets/usd/compose/list.h"
#include "assets/usd/compose/sites/builder.h"

typedef struct mention {
    vela_site_tree *tree;
    const vela_layer_stack *stack;
    uint32_t layer;
} mention;

static bool is_same_link(const vela_site_link *a, const vela_site_link *b)
{
    return a->asset == b->asset && a->arc->prim == b->arc->prim &&
           a->arc->offset == b->arc->offset && a->arc->scale == b->arc->scale &&
           ((!a->arc->custom_data.count && !b->arc->custom_data.count) ||
            vela_usd_equal(a->arc->custom_data, b->arc->custom_data));
}

/* Links are the same if they lead to the same place, however each layer spells the way there. */
static uint32_t number_link(vela_composer *composer, void *user, const vela_usd_value *value,
                            uint32_t index)
{
    const mention *where = user;
    if (value->type != VELA_USD_ARC)
        return 0;
    vela_site_link link = {&value->arcs[index], .layer = where->layer};
    if (*link.arc->asset) {
        uint32_t source = where->stack->layers[where->layer].source;
        link.asset = vela_link_intern(composer->names, vela_source_path(composer->sources, source),
                                      link.arc->asset);
    }
    vela_site_tree *tree = where->tree;
    vela_composer_spend(composer, tree->links.count / 16);
    if (tree->links.count == VELA_MOST_SITES)
        vela_composer_refuse(composer, VELA_MOST_SITES, "arcs for one prim");
    if (!vela_composer_check(composer, link.asset != VELA_USD_NO_TOKEN) || composer->failed)
        return 0;
    for (uint32_t i = 0; i < tree->links.count; i++) {
        if (is_same_link(&tree->links.items[i], &link)) {
            tree->links.items[i] = link;
            return i + 1;
        }
    }
    return vela_composer_push(composer, &tree->links, link) ? tree->links.count : 0;
}

/* The stack that an external link leads to, or NULL. */
static const vela_layer_stack *open_stack(vela_site_builder *builder, const vela_new_arc *arc,
                                          const vela_site_link *link)
{
    vela_composer *composer = builder->composer;
    if (vela_is_expression(link->arc->asset)) {
        vela_builder_fault(
            builder, arc->parent, arc->kind, link->arc->asset, 0,
            (vela_stage_fault){VELA_ERROR_UNSUPPORTED, "variable expressions are not supported"});
        return NULL;
    }
    uint32_t source = vela_sources_require(composer->sources, link->asset);
    if (!vela_composer_check(composer, source != VELA_NO_SOURCE))
        return NULL;
    vela_layer_source found = composer->sources->all.items[source];
    if (!found.layer)
        vela_builder_fault(builder, arc->parent, arc->kind,
                           vela_source_path(composer->sources, source), 0, found.failure);
    if (!found.layer || found.is_muted)
        return NULL;
    const vela_layer_stack *stack = vela_composer_stack(composer, source + 1);
    if (stack)
        vela_builder_report_stack(builder, arc->parent, arc->kind, stack);
    return stack;
}

static void follow(vela_site_builder *builder, vela_new_arc arc, const vela_site_link *link)
{
    vela_composer *composer = builder->composer;
    vela_site site = *vela_builder_site(builder, arc.parent);
    const vela_stack_layer *author = &site.stack->layers[link->layer];
    bool is_internal = !*link->arc->asset;
    arc.stack = is_internal ? site.stack : open_stack(builder, &arc, link);
    if (!arc.stack)
        return;

    const vela_usd_layer *layer = arc.stack->layers[0].layer;
    const char *file = vela_source_path(composer->sources, arc.stack->source);
    arc.path = *link->arc->prim ? vela_usd_path_of(link->arc->prim)
                                : vela_layer_default_prim(composer, layer);
    if (!vela_path_is_plain_prim(composer->names, arc.path)) {
        vela_builder_fault(builder, arc.parent, arc.kind, file, arc.path,
                           arc.path
                               ? (vela_stage_fault){VELA_ERROR_FORMAT, "this is not a prim's path"}
                               : (vela_stage_fault){VELA_ERROR_NOT_FOUND,
                                                    "the link names no prim, and the layer "
                                                    "has no defaultPrim"});
        return;
    }

    vela_time_map time = {link->arc->offset, link->arc->scale};
    if (!vela_time_is_valid(time)) {
        vela_builder_fault(
            builder, arc.parent, arc.kind, file, arc.path,
            (vela_stage_fault){VELA_ERROR_FORMAT, "its time scale is not a positive number"});
        time = VELA_SAME_TIME;
    } else {
        time = vela_time_compose(author->time, time);
    }
    if (!is_internal)
        time.scale *= vela_layer_time_codes_per_second(author->layer) /
                      vela_layer_time_codes_per_second(layer);

    arc.mapping = vela_mapping_create(composer, arc.path, vela_composer_strip(composer, site.path),
                                      is_internal, time);
    arc.has_ancestry = vela_usd_path_step(composer->names, arc.path)->depth > 1;
    vela_builder_add(builder, arc);
}

void vela_builder_follow_links(vela_site_builder *builder, vela_site_index at, vela_arc_kind kind)
{
    vela_site_tree *tree = builder->tree;
    const vela_site *site = vela_builder_site(builder, at);
    if (!vela_site_speaks(site))
        return;
    vela_usd_token key = kind == VELA_ARC_PAYLOAD ? VELA_USD_KEY_PAYLOAD : VELA_USD_KEY_REFERENCES;
    tree->list.count = tree->links.count = 0;
    for (uint32_t i = site->spec_count; i--;) {
        mention where = {tree, site->stack, tree->specs.items[site->first_spec + i].layer};
        vela_list_apply(builder->composer, &tree->list, vela_site_record(tree, site, i), key,
                        number_link, &where);
    }
    if (kind == VELA_ARC_PAYLOAD) {
        tree->has_payload |= tree->list.count > 0;
        if (!builder->loads_payloads)
            return;
    }
    for (uint32_t rank = 0; rank < tree->list.count && !builder->composer->failed; rank++)
        follow(builder, (vela_new_arc){kind, at, at, .rank = (uint16_t)rank},
               &tree->links.items[tree->list.items[rank] - 1]);
}
