/* Edits of prims, which become edits of specs in the target layer. */
#include "assets/usd/compose/stage/stage.h"

#include <stdio.h>

/* One edit, which is undone whole if any part of it fails. */
typedef struct editing {
    vela_stage *stage;
    vela_usd_layer *layer;
    vela_usd_mark mark;
    vela_arena *arena;
    vela_error *error;
    /* Where the prim's spec belongs, and how what it says reaches the stage. */
    vela_usd_path path;
    const vela_mapping *mapping;
    vela_time_map time;
} editing;

bool vela_stage_set_target(vela_stage *stage, vela_usd_layer *layer, const char *variant,
                           vela_error *error)
{
    uint32_t source = vela_sources_find_layer(&stage->sources, layer);
    if (source == VELA_NO_SOURCE)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "the edit target is not one of the stage's layers");
    vela_usd_path path =
        variant ? vela_usd_path_parse(stage->names, variant, strlen(variant), 0, error) : 0;
    if (variant && !path)
        return false;
    if (path && vela_usd_path_step(stage->names, path)->kind != VELA_USD_VARIANT)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "<%s> is not the path of a variant", variant);
    stage->target = source;
    stage->target_variant = path;
    return true;
}

vela_usd_layer *vela_stage_target(const vela_stage *stage)
{
    return stage->sources.all.items[stage->target].layer;
}

static bool refuse(const editing *edit, vela_usd_path path, vela_error_code code, const char *cause)
{
    char text[512];
    vela_usd_path_print(edit->stage->names, path, text, sizeof text);
    return vela_fail(edit->error, code, "%s: <%s> %s", vela_usd_layer_name(edit->layer), text,
                     cause);
}

/* Finds the strongest site of the prim that has the target in its stack. A site is forgotten where
 * it has no specs, so for a prim that is new to a referenced layer, that of an ancestor serves. */
static bool choose_site(editing *edit, vela_usd_path path, bool is_for_child)
{
    vela_composer *composer = edit->stage->composer;
    const vela_site_tree *tree = vela_sites_seek(composer, path);
    for (vela_site_index at = 0; tree && at < tree->sites.count; at++) {
        const vela_site *site = &tree->sites.items[at];
        if (!vela_site_speaks(site) || (at && !site->spec_count) ||
            (is_for_child && site->is_outside))
            continue;
        for (const vela_stack_layer *layer = site->stack->layers;
             layer < site->stack->layers + site->stack->count; layer++) {
            if (layer->layer != edit->layer)
                continue;
            edit->path = site->path;
            edit->mapping = vela_site_mapping_to_root(composer, tree, at);
            edit->time = vela_time_compose(edit->mapping->time, layer->time);
            return true;
        }
    }
    vela_usd_step step = *vela_usd_path_step(composer->names, path);
    if (!tree || !step.parent || (is_for_child && tree->is_instance) ||
        !choose_site(edit, step.parent, true))
        return false;
    edit->path = vela_composer_append(composer, edit->path, VELA_USD_PRIM, step.name);
    return true;
}

/* Finds where the prim at `path`, which need not exist, is written in the target. */
static bool locate(editing *edit, vela_usd_path path)
{
    vela_composer *composer = edit->stage->composer;
    const vela_site_tree *tree = vela_sites_seek(composer, path);
    bool is_in_instance = tree && tree->sites.items[0].muted_from;
    bool found = choose_site(edit, path, false);
    vela_usd_path variant = edit->stage->target_variant;
    if (found && variant)
        edit->path = vela_composer_rebase(composer, edit->path,
                                          vela_composer_strip(composer, variant), variant);
    if (!vela_composer_end(composer, edit->error))
        return false;
    if (found)
        return true;
    return refuse(edit, path, VELA_ERROR_ARGUMENT,
                  is_in_instance ? "is inside an instance, where overrides are ignored"
                                 : "takes no opinions from this layer, which is the edit target");
}

static bool begin(editing *edit, vela_stage *stage, vela_error *error)
{
    if (!vela_stage_update(stage, error))
        return false;
    *edit = (editing){stage, vela_stage_target(stage), .arena = &stage->answers[VELA_ANSWER_EDIT],
                      .error = error};
    edit->mark = vela_usd_batch_begin(edit->layer);
    vela_arena_reset(edit->arena);
    vela_composer_begin(stage->composer);
    return true;
}

/* Every edit that has begun ends here. */
static bool finish(editing *edit, bool done)
{
    if (vela_usd_batch_end(edit->layer, edit->mark,
                           done && vela_stage_update(edit->stage, edit->error)))
        return true;
    edit->stage->composer->level_count = 0;
    return false;
}

static bool begin_at(editing *edit, vela_stage *stage, vela_prim prim, vela_error *error)
{
    if (!begin(edit, stage, error))
        return false;
    uint32_t index = vela_stage_require(stage, prim, error);
    return (index && locate(edit, vela_stage_path_of(stage, index))) || finish(edit, false);
}

static vela_usd_spec ensure_prim(editing *edit)
{
    vela_usd_spec spec = vela_usd_spec_at(edit->layer, edit->path);
    if (spec)
        return spec;
    const char *text = vela_usd_path_text(edit->stage->names, edit->path);
    if (text)
        return vela_usd_spec_ensure(edit->layer, text, edit->error);
    vela_fail_memory(edit->error);
    return 0;
}

/* An override repeats the declaration that the property already has. */
static vela_usd_spec ensure_property(editing *edit, vela_prim prim, vela_usd_spec_desc desc)
{
    if (!desc.name) {
        vela_error_set(edit->error, VELA_ERROR_ARGUMENT, "the property's name is NULL");
        return 0;
    }
    vela_usd_spec owner = ensure_prim(edit);
    vela_usd_spec spec = owner ? vela_usd_spec_child(edit->layer, owner, desc.kind, desc.name) : 0;
    if (spec || !owner)
        return spec;
    vela_usd_spec_desc declared = vela_prim_property(edit->stage, prim, desc.name).desc;
    return vela_usd_spec_create(edit->layer, owner, declared.name ? &declared : &desc, edit->error);
}

static bool define(editing *edit, vela_usd_path path, const char *type_name, bool is_last)
{
    vela_stage *stage = edit->stage;
    const vela_prim_record *record = vela_stage_record(stage, vela_stage_record_at(stage, path));
    if (!is_last && record->form->opinion_count && !record->form->is_active)
        return refuse(edit, path, VELA_ERROR_ARGUMENT, "is inactive, so it can have no children");
    if (path == VELA_USD_ROOT_PATH)
        return true;
    if (!define(edit, vela_usd_path_step(stage->names, path)->parent, NULL, false))
        return false;
    if (!is_last && record->form->specifier != VELA_USD_OVER)
        return true;
    vela_usd_spec spec = locate(edit, path) ? ensure_prim(edit) : 0;
    if (!spec)
        return false;
    vela_usd_spec_desc desc = vela_usd_spec_describe(edit->layer, spec);
    if (desc.kind != VELA_USD_PRIM)
        return refuse(edit, edit->path, VELA_ERROR_ARGUMENT, "is a variant, which defines nothing");
    desc.specifier = VELA_USD_DEF;
    desc.type_name = type_name ? type_name : desc.type_name;
    return vela_usd_spec_change(edit->layer, spec, &desc, edit->error);
}

vela_prim vela_stage_define(vela_stage *stage, const char *path, const char *type_name,
                            vela_error *error)
{
    editing edit;
    path = path ? path : "";
    vela_usd_path parsed = vela_usd_path_parse(stage->names, path, strlen(path), 0, error);
    if (!parsed || !begin(&edit, stage, error))
        return (vela_prim){0};
    bool done = vela_path_is_plain_prim(stage->names, parsed)
                    ? define(&edit, parsed, type_name, true)
                    : refuse(&edit, parsed, VELA_ERROR_ARGUMENT, "is not the path of a prim");
    done = done && vela_stage_update(stage, error);
    uint32_t index = done ? vela_stage_record_at(stage, parsed) : 0;
    if (done && !index)
        refuse(&edit, parsed, VELA_ERROR_ARGUMENT,
               "would not be on the stage: is the target's variant selected?");
    if (!finish(&edit, index)) {
        if (done)
            vela_stage_update(stage, NULL);
        return (vela_prim){0};
    }
    return vela_stage_handle(stage, index);
}

vela_usd_spec vela_prim_override(vela_stage *stage, vela_prim prim, vela_error *error)
{
    editing edit;
    if (!begin_at(&edit, stage, prim, error))
        return 0;
    vela_usd_spec spec = ensure_prim(&edit);
    return finish(&edit, spec) ? spec : 0;
}

static double layer_time(const editing *edit, double time)
{
    return (time - edit->time.offset) / edit->time.scale;
}

static bool set_value(editing *edit, vela_usd_spec spec, double time, vela_usd_value value)
{
    if (vela_usd_record_of(edit->layer, spec)->is.type == VELA_USD_TIMECODE &&
        vela_usd_type_describe(value.type)->components == 1 && value.count &&
        !isnan(vela_usd_number(value, 0, NAN))) {
        double *codes = vela_arena_allocate(edit->arena, value.count, sizeof *codes);
        if (!codes)
            return vela_fail_memory(edit->error);
        for (uint32_t i = 0; i < value.count; i++)
            codes[i] = layer_time(edit, vela_usd_number(value, i, 0));
        value = (vela_usd_value){VELA_USD_TIMECODE, value.is_array, value.count, {codes}};
    }
    if (isnan(time))
        return vela_usd_spec_set(edit->layer, spec, "default", VELA_USD_EXPLICIT, value,
                                 edit->error);
    return vela_usd_spec_set_sample(edit->layer, spec, layer_time(edit, time), value, edit->error);
}

bool vela_prim_set(vela_stage *stage, vela_prim prim, const char *name, double time,
                   vela_usd_value value, vela_error *error)
{
    editing edit;
    if (!begin_at(&edit, stage, prim, error))
        return false;
    char type_name[32];
    snprintf(type_name, sizeof type_name, "%s%s", vela_usd_type_describe(value.type)->name,
             value.is_array ? "[]" : "");
    if (!vela_usd_type_find(vela_usd_type_describe(value.type)->name) &&
        !vela_prim_property(stage, prim, name).desc.name)
        return finish(&edit,
                      refuse(&edit, edit.path, VELA_ERROR_ARGUMENT,
                             "has no such attribute, and the value gives no type for a new one"));
    vela_usd_spec spec =
        ensure_property(&edit, prim, (vela_usd_spec_desc){VELA_USD_ATTRIBUTE, name, type_name});
    return finish(&edit, spec && set_value(&edit, spec, time, value));
}

/* The text of a path on the stage, as the target must write it. */
static const char *path_in_layer(editing *edit, const char *text)
{
    vela_composer *composer = edit->stage->composer;
    text = text ? text : "";
    vela_usd_path path = vela_usd_path_parse(composer->names, text, strlen(text), 0, edit->error);
    if (!path)
        return NULL;
    vela_usd_path inner = vela_mapping_apply(composer, edit->mapping, path, VELA_TO);
    const char *written = inner ? vela_usd_path_text(composer->names, inner) : NULL;
    vela_composer_check(composer, written || !inner);
    if (vela_composer_end(composer, edit->error) && !inner)
        refuse(edit, path, VELA_ERROR_ARGUMENT, "is outside what this layer can point to");
    return written;
}

bool vela_prim_set_targets(vela_stage *stage, vela_prim prim, const char *name,
                           const char *const *paths, uint32_t count, vela_error *error)
{
    editing edit;
    if (!begin_at(&edit, stage, prim, error))
        return false;
    const char **written = vela_arena_allocate(edit.arena, count, sizeof *written);
    if (!written)
        return finish(&edit, vela_fail_memory(error));
    for (uint32_t i = 0; i < count; i++) {
        written[i] = path_in_layer(&edit, paths[i]);
        if (!written[i])
            return finish(&edit, false);
    }
    vela_usd_spec spec =
        ensure_property(&edit, prim, (vela_usd_spec_desc){VELA_USD_RELATIONSHIP, name});
    bool connects = spec && vela_usd_record_of(edit.layer, spec)->is.kind == VELA_USD_ATTRIBUTE;
    return finish(&edit,
                  spec && vela_usd_spec_set(edit.layer, spec, connects ? "connect" : "targets",
                                            VELA_USD_EXPLICIT,
                                            vela_usd_array(VELA_USD_PATH, written, count), error));
}

/* Removes an `over` that says nothing, and then those above it. */
static bool prune(editing *edit, vela_usd_spec spec)
{
    while (spec > VELA_USD_ROOT) {
        const vela_usd_record *record = vela_usd_record_of(edit->layer, spec);
        vela_usd_state is = record->is;
        if (is.kind != VELA_USD_PRIM || is.specifier != VELA_USD_OVER || is.type_name ||
            is.field_count || record->first)
            break;
        if (!vela_usd_spec_remove(edit->layer, spec, edit->error))
            return false;
        spec = is.parent;
    }
    return true;
}

bool vela_prim_set_field(vela_stage *stage, vela_prim prim, const char *key, vela_usd_value value,
                         vela_error *error)
{
    editing edit;
    if (!begin_at(&edit, stage, prim, error))
        return false;
    if (!value.type && !vela_usd_spec_at(edit.layer, edit.path))
        return finish(&edit, true);
    vela_usd_spec spec = ensure_prim(&edit);
    return finish(
        &edit, spec && vela_usd_spec_set(edit.layer, spec, key, VELA_USD_EXPLICIT, value, error) &&
                   prune(&edit, spec));
}

static bool has_variant(const vela_stage *stage, vela_prim prim, const char *set,
                        const char *variant)
{
    const vela_form *form = vela_stage_form(stage, prim);
    for (uint32_t i = 0; i < form->opinion_count; i++) {
        const vela_usd_layer *layer = form->opinions[i].layer;
        vela_usd_spec spec =
            vela_usd_spec_child(layer, form->opinions[i].spec, VELA_USD_VARIANT_SET, set);
        if (spec && (!*variant || vela_usd_spec_child(layer, spec, VELA_USD_VARIANT, variant)))
            return true;
    }
    return false;
}

bool vela_prim_select(vela_stage *stage, vela_prim prim, const char *set, const char *variant,
                      vela_error *error)
{
    editing edit;
    if (!begin_at(&edit, stage, prim, error))
        return false;
    if (!set || (variant && !has_variant(stage, prim, set, variant))) {
        char cause[256];
        snprintf(cause, sizeof cause, "has no variant {%s=%s}", set ? set : "",
                 variant ? variant : "");
        return finish(&edit, refuse(&edit, edit.path, VELA_ERROR_NOT_FOUND, cause));
    }
    if (!variant && !vela_usd_spec_at(edit.layer, edit.path))
        return finish(&edit, true);
    vela_usd_spec spec = ensure_prim(&edit);
    vela_usd_value value =
        variant ? vela_usd_single(VELA_USD_STRING, &variant) : (vela_usd_value){0};
    bool done = spec && vela_usd_spec_set_entry(edit.layer, spec, "variants", set, value, error);
    if (done && !vela_usd_spec_get(edit.layer, spec, "variants", VELA_USD_EXPLICIT).count)
        done = vela_usd_spec_set(edit.layer, spec, "variants", VELA_USD_EXPLICIT,
                                 (vela_usd_value){0}, error);
    return finish(&edit, done && prune(&edit, spec));
}

bool vela_prim_add_link(vela_stage *stage, vela_prim prim, vela_arc_kind kind, vela_usd_arc link,
                        vela_error *error)
{
    if (kind != VELA_ARC_REFERENCE && kind != VELA_ARC_PAYLOAD)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "a link is a reference or a payload");
    editing edit;
    if (!begin_at(&edit, stage, prim, error))
        return false;
    vela_usd_spec spec = ensure_prim(&edit);
    if (!spec)
        return finish(&edit, false);
    const char *key = kind == VELA_ARC_PAYLOAD ? "payload" : "references";
    bool is_explicit = vela_usd_spec_get(edit.layer, spec, key, VELA_USD_EXPLICIT).type;
    vela_usd_operation operation = is_explicit ? VELA_USD_EXPLICIT : VELA_USD_PREPEND;
    vela_usd_value before = vela_usd_spec_get(edit.layer, spec, key, operation);
    vela_usd_arc *links = vela_arena_allocate(edit.arena, before.count + 1, sizeof *links);
    if (!links)
        return finish(&edit, vela_fail_memory(error));

    link.asset = link.asset ? link.asset : "";
    link.prim = link.prim ? link.prim : "";
    link.scale = link.scale != 0 ? link.scale : 1;
    uint32_t count = 0;
    links[count++] = link;
    for (uint32_t i = 0; i < before.count; i++) {
        const vela_usd_arc *other = &before.arcs[i];
        if (strcmp(other->asset, link.asset) != 0 || strcmp(other->prim, link.prim) != 0 ||
            other->offset != link.offset || other->scale != link.scale)
            links[count++] = *other;
    }
    return finish(&edit, vela_usd_spec_set(edit.layer, spec, key, operation,
                                           vela_usd_array(VELA_USD_ARC, links, count), error));
}

bool vela_prim_revert(vela_stage *stage, vela_prim prim, const char *property, vela_error *error)
{
    editing edit;
    if (!begin_at(&edit, stage, prim, error))
        return false;
    vela_usd_spec spec = vela_usd_spec_at(edit.layer, edit.path);
    if (spec && property)
        spec = vela_usd_spec_child(edit.layer, spec, VELA_USD_ATTRIBUTE, property);
    if (!spec)
        return finish(&edit, true);
    vela_usd_spec parent = vela_usd_spec_parent(edit.layer, spec);
    return finish(&edit, vela_usd_spec_remove(edit.layer, spec, error) && prune(&edit, parent));
}
