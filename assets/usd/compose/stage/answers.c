/* What has to be put together from all of a prim's opinions: lists and dictionaries. */
#include "assets/usd/compose/list.h"
#include "assets/usd/compose/stage/stage.h"

#include <stdlib.h>

static vela_arena *begin_answer(vela_stage *stage, vela_answer answer)
{
    vela_composer_begin(stage->composer);
    stage->list.count = 0;
    vela_arena_reset(&stage->answers[answer]);
    return &stage->answers[answer];
}

static void *allocate(vela_stage *stage, vela_arena *arena, size_t count, size_t size)
{
    void *items = vela_arena_allocate(arena, count, size);
    vela_composer_check(stage->composer, items);
    return items;
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Answers with `stage->list`, which holds paths if `type` says so, and otherwise tokens. */
static bool answer_list(vela_stage *stage, vela_arena *arena, vela_usd_type type, bool sorted,
                        vela_usd_value *value, vela_error *error)
{
    const vela_indices *list = &stage->list;
    const char **texts = allocate(stage, arena, list->count, sizeof *texts);
    for (uint32_t i = 0; texts && i < list->count; i++) {
        texts[i] = type == VELA_USD_PATH ? vela_usd_path_text(stage->names, list->items[i])
                                         : vela_usd_token_text(stage->names, list->items[i]);
        vela_composer_check(stage->composer, texts[i]);
    }
    if (!vela_composer_end(stage->composer, error) || !texts)
        return false;
    if (sorted)
        qsort(texts, list->count, sizeof *texts, compare_texts);
    *value = vela_usd_array(type, texts, list->count);
    return true;
}

static vela_usd_value merge(vela_stage *stage, vela_arena *arena, vela_usd_value strong,
                            vela_usd_value weak)
{
    if (strong.type != VELA_USD_DICTIONARY || weak.type != VELA_USD_DICTIONARY)
        return strong.type ? strong : weak;
    vela_usd_entry *entries =
        allocate(stage, arena, (size_t)strong.count + weak.count, sizeof *entries);
    uint32_t count = 0;
    for (uint32_t i = 0; entries && i < strong.count; i++) {
        vela_usd_entry entry = strong.entries[i];
        entry.value = merge(stage, arena, entry.value, vela_usd_lookup(weak, entry.key));
        entries[count++] = entry;
    }
    for (uint32_t i = 0; entries && i < weak.count; i++)
        if (!vela_usd_lookup(strong, weak.entries[i].key).type)
            entries[count++] = weak.entries[i];
    return vela_usd_array(VELA_USD_DICTIONARY, entries, count);
}

/* The type of the names that a spec lists under `key`, if it edits such a list. */
static vela_usd_type listed_type(const vela_usd_record *record, vela_usd_token key)
{
    bool is_list = key == VELA_USD_KEY_API_SCHEMAS || key == VELA_USD_KEY_VARIANT_SETS;
    for (uint32_t i = 0; i < record->is.field_count; i++) {
        const vela_usd_field *field = &record->is.fields[i];
        if (vela_usd_token_of(field->key) == key && (is_list || field->operation) &&
            (field->value.type == VELA_USD_TOKEN || field->value.type == VELA_USD_STRING))
            return field->value.type;
    }
    return VELA_USD_NONE;
}

bool vela_prim_metadata(vela_stage *stage, vela_prim prim, const char *property, const char *key,
                        vela_usd_value *value, vela_error *error)
{
    if (!vela_stage_require(stage, prim, error))
        return false;
    vela_arena *arena = begin_answer(stage, VELA_ANSWER_METADATA);
    const vela_form *form = vela_stage_form(stage, prim);
    vela_usd_token name = vela_stage_token(stage, property), field = vela_stage_token(stage, key);
    vela_usd_type list_type = VELA_USD_NONE;
    vela_usd_value merged = {0};
    for (uint32_t i = 0; i < form->opinion_count; i++) {
        const vela_usd_record *record = vela_opinion_record(&form->opinions[i], name);
        const vela_usd_value *own =
            record ? vela_usd_field_value(record, field, VELA_USD_EXPLICIT) : NULL;
        if (own)
            merged = merge(stage, arena, merged, *own);
        if (record && !list_type)
            list_type = listed_type(record, field);
    }
    for (uint32_t i = form->opinion_count; list_type && i--;) {
        const vela_usd_record *record = vela_opinion_record(&form->opinions[i], name);
        if (record)
            vela_list_apply(stage->composer, &stage->list, record, field, vela_list_token, NULL);
    }
    if (list_type)
        return answer_list(stage, arena, list_type, false, value, error);
    if (!vela_composer_end(stage->composer, error))
        return false;
    *value = merged;
    return true;
}

/* Adds to the list the names of a spec's children of one kind, all properties counting as one. */
static void list_children(vela_stage *stage, const vela_usd_layer *layer, vela_usd_spec spec,
                          vela_usd_kind kind)
{
    for (spec = spec ? vela_usd_record_of(layer, spec)->first : 0; spec;
         spec = vela_usd_record_of(layer, spec)->next) {
        const vela_usd_state *is = &vela_usd_record_of(layer, spec)->is;
        if (is->kind == kind || (vela_usd_is_property(kind) && vela_usd_is_property(is->kind)))
            vela_composer_push(stage->composer, &stage->composer->edit, is->name);
    }
    vela_list_edit(stage->composer, &stage->list, VELA_USD_ADD);
}

bool vela_prim_properties(vela_stage *stage, vela_prim prim, vela_usd_value *names,
                          vela_error *error)
{
    if (!vela_stage_require(stage, prim, error))
        return false;
    vela_arena *arena = begin_answer(stage, VELA_ANSWER_PROPERTIES);
    const vela_form *form = vela_stage_form(stage, prim);
    for (uint32_t i = 0; i < form->opinion_count; i++)
        list_children(stage, form->opinions[i].layer, form->opinions[i].spec, VELA_USD_ATTRIBUTE);
    return answer_list(stage, arena, VELA_USD_TOKEN, true, names, error);
}

bool vela_prim_variants(vela_stage *stage, vela_prim prim, const char *set, vela_usd_value *names,
                        vela_error *error)
{
    if (!vela_stage_require(stage, prim, error))
        return false;
    vela_arena *arena = begin_answer(stage, VELA_ANSWER_VARIANTS);
    const vela_form *form = vela_stage_form(stage, prim);
    vela_usd_token name = vela_stage_token(stage, set);
    for (const vela_form_opinion *opinion = form->opinions;
         opinion < form->opinions + form->opinion_count; opinion++)
        list_children(stage, opinion->layer,
                      vela_usd_child(opinion->layer, opinion->spec, VELA_USD_VARIANT_SET, name),
                      VELA_USD_VARIANT);
    return answer_list(stage, arena, VELA_USD_TOKEN, true, names, error);
}

static vela_usd_token selection_of(const vela_stage *stage, const vela_site_tree *tree,
                                   vela_usd_token set)
{
    for (uint32_t at = 0; at < tree->sites.count; at++) {
        const vela_usd_step *step = vela_usd_path_step(stage->names, tree->sites.items[at].path);
        if (step->kind == VELA_USD_VARIANT &&
            vela_usd_path_step(stage->names, step->parent)->name == set)
            return step->name;
    }
    return 0;
}

bool vela_prim_variant_sets(vela_stage *stage, vela_prim prim, vela_usd_value *selections,
                            vela_error *error)
{
    vela_site_tree *tree = vela_stage_sites(stage, prim, error);
    if (!tree)
        return false;
    vela_composer *composer = stage->composer;
    vela_arena *arena = begin_answer(stage, VELA_ANSWER_VARIANT_SETS);
    for (const vela_site *site = tree->sites.items; site < tree->sites.items + tree->sites.count;
         site++) {
        tree->list.count = 0;
        for (uint32_t i = site->spec_count; vela_site_speaks(site) && i--;)
            vela_list_apply(composer, &tree->list, vela_site_record(tree, site, i),
                            VELA_USD_KEY_VARIANT_SETS, vela_list_token, NULL);
        for (uint32_t i = 0; i < tree->list.count; i++)
            vela_composer_push(composer, &composer->edit, tree->list.items[i]);
        vela_list_edit(composer, &stage->list, VELA_USD_ADD);
    }
    uint32_t count = stage->list.count;
    vela_usd_entry *entries = allocate(stage, arena, count, sizeof *entries);
    const char **texts = allocate(stage, arena, count, sizeof *texts);
    for (uint32_t i = 0; entries && texts && i < count; i++) {
        vela_usd_token set = stage->list.items[i];
        texts[i] = vela_usd_token_text(stage->names, selection_of(stage, tree, set));
        entries[i] = (vela_usd_entry){vela_usd_token_text(stage->names, set),
                                      vela_usd_single(VELA_USD_STRING, &texts[i])};
    }
    if (!vela_composer_end(composer, error))
        return false;
    *selections = vela_usd_array(VELA_USD_DICTIONARY, entries, count);
    return true;
}

static uint32_t map_target(vela_composer *composer, void *user, const vela_usd_value *value,
                           uint32_t index)
{
    vela_usd_path path = vela_list_path(composer, NULL, value, index);
    return vela_mapping_apply(composer, *(const vela_mapping **)user,
                              vela_composer_strip(composer, path), VELA_FROM);
}

static bool has_field(const vela_usd_record *record, vela_usd_token key)
{
    for (uint32_t i = 0; record && i < record->is.field_count; i++)
        if (vela_usd_token_of(record->is.fields[i].key) == key)
            return true;
    return false;
}

bool vela_prim_targets(vela_stage *stage, vela_prim prim, const char *name, vela_usd_value *paths,
                       vela_error *error)
{
    if (!vela_stage_require(stage, prim, error))
        return false;
    const vela_form *form = vela_stage_form(stage, prim);
    vela_usd_token property = vela_stage_token(stage, name), key = 0;
    bool has_paths = false;
    for (uint32_t i = 0; property && i < form->opinion_count; i++) {
        const vela_usd_record *record = vela_opinion_record(&form->opinions[i], property);
        if (record && !key)
            key =
                record->is.kind == VELA_USD_ATTRIBUTE ? VELA_USD_KEY_CONNECT : VELA_USD_KEY_TARGETS;
        has_paths |= has_field(record, key);
    }
    if (!has_paths) {
        *paths = key ? vela_usd_array(VELA_USD_PATH, NULL, 0) : (vela_usd_value){0};
        return true;
    }

    /* Forms are shared, so only the prim's own sites know where its paths lead. */
    const vela_site_tree *tree = vela_stage_sites(stage, prim, error);
    if (!tree)
        return false;
    vela_arena *arena = begin_answer(stage, VELA_ANSWER_TARGETS);
    for (vela_site_index at = (vela_site_index)tree->sites.count; at--;) {
        const vela_site *site = &tree->sites.items[at];
        for (uint32_t i = site->spec_count; vela_site_speaks(site) && i--;) {
            vela_site_spec spec = tree->specs.items[site->first_spec + i];
            vela_form_opinion opinion = {site->stack->layers[spec.layer].layer, .spec = spec.spec};
            const vela_usd_record *record = vela_opinion_record(&opinion, property);
            if (!has_field(record, key))
                continue;
            const vela_mapping *mapping = vela_site_mapping_to_root(stage->composer, tree, at);
            vela_list_apply(stage->composer, &stage->list, record, key, map_target, &mapping);
        }
    }
    return answer_list(stage, arena, VELA_USD_PATH, false, paths, error);
}
