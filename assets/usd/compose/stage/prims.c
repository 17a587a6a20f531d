/* Finding prims, and walking the tree. */
#include "assets/usd/compose/stage/stage.h"

#include <stdio.h>

uint32_t vela_stage_require(const vela_stage *stage, vela_prim prim, vela_error *error)
{
    uint32_t index = vela_stage_index(stage, prim);
    if (!index)
        vela_error_set(error, VELA_ERROR_HANDLE, "the prim is null, or no longer on the stage");
    return index;
}

uint32_t vela_stage_child(const vela_stage *stage, uint32_t parent, vela_usd_token name)
{
    const vela_prim_record *records = stage->records.items;
    uint32_t child = records[parent].first_child;
    if (!records[parent].is_wide) {
        while (child && records[child].name != name)
            child = records[child].next_sibling;
        return child;
    }
    vela_hash_probe probe =
        vela_hash_index_probe(&stage->child_index, vela_usd_child_hash(parent, name));
    while ((child = vela_hash_index_next(&stage->child_index, &probe)))
        if (records[child].parent == parent && records[child].name == name)
            break;
    return child;
}

uint32_t vela_stage_record_at(const vela_stage *stage, vela_usd_path path)
{
    if (path <= VELA_USD_ROOT_PATH)
        return path ? VELA_ROOT_RECORD : 0;
    const vela_usd_step *step = vela_usd_path_step(stage->names, path);
    return vela_stage_child(stage, vela_stage_record_at(stage, step->parent), step->name);
}

vela_usd_path vela_stage_path_of(vela_stage *stage, uint32_t index)
{
    if (index == VELA_ROOT_RECORD)
        return VELA_USD_ROOT_PATH;
    const vela_prim_record *record = vela_stage_record(stage, index);
    return vela_composer_append(stage->composer, vela_stage_path_of(stage, record->parent),
                                VELA_USD_PRIM, record->name);
}

vela_site_tree *vela_stage_sites(vela_stage *stage, vela_prim prim, vela_error *error)
{
    uint32_t index = vela_stage_require(stage, prim, error);
    if (!index)
        return NULL;
    vela_composer_begin(stage->composer);
    vela_site_tree *tree = vela_sites_seek(stage->composer, vela_stage_path_of(stage, index));
    return vela_composer_end(stage->composer, error) ? tree : NULL;
}

uint32_t vela_stage_next(const vela_stage *stage, uint32_t index, uint32_t top, bool enters)
{
    const vela_prim_record *records = stage->records.items;
    if (enters && records[index].first_child)
        return records[index].first_child;
    for (; index && index != top; index = records[index].parent)
        if (records[index].next_sibling)
            return records[index].next_sibling;
    return 0;
}

vela_prim_info vela_prim_describe(const vela_stage *stage, vela_prim prim)
{
    uint32_t index = vela_stage_index(stage, prim);
    const vela_prim_record *record = vela_stage_record(stage, index);
    const vela_form *form = record->form;
    return (vela_prim_info){
        .name = index ? vela_usd_token_text(stage->names, record->name) : NULL,
        .type_name = vela_usd_token_text(stage->names, form->type_name),
        .specifier = form->specifier,
        .is_active = form->is_active,
        .is_defined = record->standing & VELA_PRIM_IS_DEFINED,
        .is_abstract = record->standing & VELA_PRIM_IS_ABSTRACT,
        .is_instance = form->is_instance,
        .is_in_instance = record->standing & VELA_PRIM_IS_IN_INSTANCE,
        .has_payload = form->has_payload,
        .is_loaded = record->standing & VELA_PRIM_IS_LOADED,
        .is_xformable = form->is_xformable,
        .is_present = record->standing & VELA_PRIM_IS_PRESENT,
    };
}

static size_t print_steps(const vela_stage *stage, uint32_t index, char *text, size_t size)
{
    if (index <= VELA_ROOT_RECORD)
        return 0;
    const vela_prim_record *record = vela_stage_record(stage, index);
    size_t length = print_steps(stage, record->parent, text, size);
    const char *name = vela_usd_token_text(stage->names, record->name);
    size_t name_length = strlen(name);
    if (length + 1 < size) {
        size_t fitting = VELA_MIN(name_length, size - length - 2);
        text[length] = '/';
        memcpy(text + length + 1, name, fitting);
        text[length + 1 + fitting] = '\0';
    }
    return length + 1 + name_length;
}

size_t vela_prim_path(const vela_stage *stage, vela_prim prim, char *text, size_t size)
{
    uint32_t index = vela_stage_index(stage, prim);
    if (size)
        *text = '\0';
    return index == VELA_ROOT_RECORD ? (size_t)snprintf(text, size, "/")
                                     : print_steps(stage, index, text, size);
}

vela_prim vela_stage_root(const vela_stage *stage)
{
    return vela_stage_handle(stage, VELA_ROOT_RECORD);
}

static vela_prim find_from_root(const vela_stage *stage, const char *steps)
{
    uint32_t index = VELA_ROOT_RECORD;
    while (index && *steps) {
        size_t length = strcspn(steps, "/");
        index = vela_stage_child(stage, index, vela_usd_token_find(stage->names, steps, length));
        steps += length + (steps[length] == '/');
    }
    return vela_stage_handle(stage, index);
}

vela_prim vela_stage_default_prim(const vela_stage *stage)
{
    const char *path =
        vela_usd_text(vela_prim_field(stage, vela_stage_root(stage), NULL, "defaultPrim"), 0, "");
    path += *path == '/';
    return *path ? find_from_root(stage, path) : (vela_prim){0};
}

vela_prim vela_stage_find(const vela_stage *stage, const char *path)
{
    return path && *path == '/' ? find_from_root(stage, path + 1) : (vela_prim){0};
}

vela_prim vela_prim_child(const vela_stage *stage, vela_prim parent, const char *name)
{
    return vela_stage_handle(stage, vela_stage_child(stage, vela_stage_index(stage, parent),
                                                     vela_stage_token(stage, name)));
}

vela_prim vela_prim_parent(const vela_stage *stage, vela_prim prim)
{
    return vela_stage_handle(stage,
                             vela_stage_record(stage, vela_stage_index(stage, prim))->parent);
}

vela_prim vela_prim_first_child(const vela_stage *stage, vela_prim prim)
{
    return vela_stage_handle(stage,
                             vela_stage_record(stage, vela_stage_index(stage, prim))->first_child);
}

vela_prim vela_prim_next_sibling(const vela_stage *stage, vela_prim prim)
{
    return vela_stage_handle(stage,
                             vela_stage_record(stage, vela_stage_index(stage, prim))->next_sibling);
}

vela_prim vela_prim_next(const vela_stage *stage, vela_prim prim, vela_prim top)
{
    uint32_t last = vela_stage_index(stage, top);
    uint32_t index = vela_stage_next(stage, vela_stage_index(stage, prim), last, true);
    while (index && !(vela_stage_record(stage, index)->standing & VELA_PRIM_IS_PRESENT))
        index = vela_stage_next(stage, index, last, false);
    return vela_stage_handle(stage, index);
}

uint32_t vela_stage_prim_count(const vela_stage *stage)
{
    return stage->prim_count;
}
