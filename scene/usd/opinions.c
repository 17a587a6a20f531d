/* Which attributes of a prim set a component's field: who says so, and taking that back. */
#include "assets/usd/layer/batch.h"
#include "assets/usd/schema/write/writer.h"
#include "scene/usd/live.h"

/* USD's own attributes, beside those that are named after the fields. */
static const struct {
    const char *component, *field, *attribute;
} ALIASES[] = {
    {"vela.transform", "position", "xformOp:translate"},
    {"vela.transform", "position", "xformOp:transform"},
    {"vela.transform", "rotation", "xformOp:orient"},
    {"vela.transform", "rotation", "xformOp:rotateX"},
    {"vela.transform", "rotation", "xformOp:rotateY"},
    {"vela.transform", "rotation", "xformOp:rotateZ"},
    {"vela.transform", "rotation", "xformOp:rotateXYZ"},
    {"vela.transform", "rotation", "xformOp:rotateZYX"},
    {"vela.transform", "rotation", "xformOp:transform"},
    {"vela.transform", "scale", "xformOp:scale"},
    {"vela.transform", "scale", "xformOp:transform"},
    {"vela.mesh", "material", "material:binding"},
    {"vela.camera", "field_of_view", "focalLength"},
    {"vela.camera", "near_distance", "clippingRange"},
    {"vela.camera", "far_distance", "clippingRange"},
    {"vela.light", "color", "inputs:color"},
    {"vela.light", "intensity", "inputs:intensity"},
    {"vela.light", "outer_cone", "inputs:shaping:cone:angle"},
    {"vela.visibility", "disabled", "visibility"},
};

typedef struct search {
    const vela_live_stage *live;
    vela_prim prim;
    bool (*visit)(struct search *self, const char *attribute); /* Returns whether to go on. */
    vela_error *error;
    const vela_usd_layer *layer;
    vela_opinion found;
    vela_text name, attribute;
} search;

static bool visit_value(search *work, const char *component, const char *field, uint32_t item)
{
    vela_text_restart(&work->name);
    vela_text_restart(&work->attribute);
    vela_text_printf(&work->name, "%s%s%s", component, field ? "." : "", field ? field : "");
    if (!work->name.failed)
        vela_value_name_encode(&work->attribute, work->name.bytes, item);
    return work->name.failed || work->attribute.failed ? vela_fail_memory(work->error)
                                                       : work->visit(work, work->attribute.bytes);
}

static bool visit_field(search *work, const char *component, const vela_field *field)
{
    bool is_itemised = field->type == VELA_FIELD_VERTEX || field->type == VELA_FIELD_ASSET ||
                       field->type == VELA_FIELD_UUID;
    for (uint32_t item = 0; item < (is_itemised ? field->count : 1); item++)
        if (!visit_value(work, component, field->name, item))
            return false;
    for (size_t i = 0; i < VELA_COUNT_OF(ALIASES); i++)
        if (strcmp(ALIASES[i].component, component) == 0 &&
            strcmp(ALIASES[i].field, field->name) == 0 && !work->visit(work, ALIASES[i].attribute))
            return false;
    return true;
}

static bool visit_attributes(search *work, vela_component component, const char *field)
{
    const vela_component_desc *desc = vela_component_describe(work->live->scene->graph, component);
    if (!desc || !work->prim.id)
        return vela_fail(work->error, VELA_ERROR_HANDLE, "there is no such prim or component");
    work->name.allocator = work->attribute.allocator = *vela_live_allocator(work->live);
    bool ok = true;
    for (uint32_t i = 0; ok && i < desc->field_count; i++)
        if (!field || strcmp(field, desc->fields[i].name) == 0)
            ok = visit_field(work, desc->name, &desc->fields[i]);
    /* The component's own name says that it is there, or else sets its only field. */
    ok = ok && ((field && desc->field_count > 1) || visit_value(work, desc->name, NULL, 0));
    vela_text_free(&work->name);
    vela_text_free(&work->attribute);
    return ok;
}

static vela_opinion opinion_of(const search *work, const char *attribute,
                               const vela_usd_layer *layer)
{
    for (uint32_t i = 0;; i++) {
        vela_opinion said = vela_prim_opinion(work->live->stage, work->prim, attribute, i);
        if (!said.layer || !layer || said.layer == layer)
            return said;
    }
}

/* Opinions on different attributes are ordered as those on the prim that holds them are. */
static uint32_t rank_of(const search *work, vela_opinion opinion)
{
    for (uint32_t i = 0; opinion.layer; i++) {
        vela_opinion said = vela_prim_opinion(work->live->stage, work->prim, NULL, i);
        if (!said.layer || (said.layer == opinion.layer &&
                            said.spec == vela_usd_spec_parent(opinion.layer, opinion.spec)))
            return i;
    }
    return UINT32_MAX;
}

static bool keep_strongest(search *work, const char *attribute)
{
    vela_opinion said = opinion_of(work, attribute, work->layer);
    if (rank_of(work, said) < rank_of(work, work->found))
        work->found = said;
    return true;
}

vela_opinion vela_live_stage_opinion(const vela_live_stage *live, vela_node node,
                                     vela_component component, const char *field,
                                     const vela_usd_layer *layer)
{
    search work = {live, vela_live_stage_prim(live, node), keep_strongest, .layer = layer};
    visit_attributes(&work, component, field);
    return work.found;
}

static bool revert(search *work, const char *attribute)
{
    return !opinion_of(work, attribute, work->layer).layer ||
           vela_prim_revert(work->live->stage, work->prim, attribute, work->error);
}

/* The target's order goes with the last of its ops, and until then lists none that is gone. */
static bool mend_order(search *work)
{
    vela_stage *stage = work->live->stage;
    vela_property order = vela_prim_property(stage, work->prim, "xformOpOrder");
    const char *kept[8];
    if (order.source.layer != work->layer || order.value.count > VELA_COUNT_OF(kept))
        return true;
    uint32_t count = 0;
    bool is_needed = false;
    for (uint32_t i = 0; i < order.value.count; i++) {
        const char *op = vela_usd_text(order.value, i, "");
        is_needed |= *op == '!' || opinion_of(work, op, work->layer).layer;
        if (*op == '!' || opinion_of(work, op, NULL).layer)
            kept[count++] = op;
    }
    if (!is_needed)
        return revert(work, "xformOpOrder");
    return count == order.value.count ||
           vela_prim_set(stage, work->prim, "xformOpOrder", VELA_DEFAULT_TIME,
                         vela_usd_array(VELA_USD_TOKEN, kept, count), work->error);
}

bool vela_live_stage_revert(vela_live_stage *live, vela_node node, vela_component component,
                            const char *field, vela_error *error)
{
    vela_usd_layer *target = vela_stage_target(live->stage);
    bool moves = component.id == live->scene->builtins.transform.id &&
                 vela_live_stage_opinion(live, node, component, field, target).layer;
    vela_usd_mark begun = vela_usd_batch_begin(target);
    search work = {live, vela_live_stage_prim(live, node), revert, error, target};
    bool ok = visit_attributes(&work, component, field) && (!moves || mend_order(&work)) &&
              vela_live_stage_sync(live, error);
    if (!vela_usd_batch_end(target, begun, ok))
        vela_live_stage_sync(live, NULL);
    return ok;
}
