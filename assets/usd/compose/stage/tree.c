/* Makes the prims' records follow their forms. */
#include "assets/usd/compose/stage/stage.h"

#define WANTED UINT32_MAX

bool vela_stage_reserve(vela_stage *stage, uint32_t removed, uint32_t added, uint32_t wide)
{
    const vela_allocator *allocator = &stage->allocator;
    size_t changes = stage->subscribers.count ? (size_t)removed + 2 * (size_t)added + 2 : 0;
    uint32_t tokens = stage->names->texts.count;
    /* Free records are used first. */
    size_t records = VELA_MAX(stage->records.count, (size_t)stage->prim_count + 2 + added);
    if (!vela_array_reserve(allocator, &stage->records, records) ||
        !vela_array_reserve(allocator, &stage->changes, stage->changes.count + changes) ||
        !vela_hash_index_reserve(allocator, &stage->child_index, wide) ||
        !vela_array_reserve(allocator, &stage->by_name, tokens))
        return false;
    memset(stage->by_name.items + stage->by_name.count, 0,
           (tokens - stage->by_name.count) * sizeof(uint32_t));
    stage->by_name.count = tokens;
    return true;
}

static void note(vela_stage *stage, vela_stage_change_kind kind, uint32_t index)
{
    if (stage->subscribers.count)
        stage->changes.items[stage->changes.count++] =
            (vela_stage_change){kind, vela_stage_handle(stage, index)};
}

static uint32_t create_record(vela_stage *stage, uint32_t parent, vela_usd_token name)
{
    uint32_t index = stage->first_free, generation = 1;
    if (index) {
        stage->first_free = stage->records.items[index].next_sibling;
        generation = stage->records.items[index].generation;
    } else {
        index = stage->records.count++;
    }
    stage->records.items[index] =
        (vela_prim_record){.parent = parent, .generation = generation, .name = name};
    stage->prim_count++;
    return index;
}

static void remove_record(vela_stage *stage, uint32_t index)
{
    vela_prim_record *record = vela_stage_record(stage, index);
    for (uint32_t child = record->first_child, next; child; child = next) {
        next = vela_stage_record(stage, child)->next_sibling;
        remove_record(stage, child);
    }
    note(stage, VELA_PRIM_REMOVED, index);
    if (record->is_indexed)
        vela_hash_index_remove(&stage->child_index,
                               vela_usd_child_hash(record->parent, record->name), index);
    *record =
        (vela_prim_record){.generation = record->generation + 1, .next_sibling = stage->first_free};
    stage->first_free = index;
    stage->prim_count--;
}

/* Removes the children that are not in `family`, and leaves the others in `by_name`. */
static void match_children(vela_stage *stage, uint32_t index, const vela_family *family)
{
    uint32_t *by_name = stage->by_name.items;
    for (uint32_t i = 0; family && i < family->count; i++)
        by_name[family->members[i]->name] = WANTED;
    for (uint32_t *link = &vela_stage_record(stage, index)->first_child; *link;) {
        uint32_t child = *link;
        vela_prim_record *record = vela_stage_record(stage, child);
        if (by_name[record->name]) {
            by_name[record->name] = child;
            link = &record->next_sibling;
        } else {
            *link = record->next_sibling;
            remove_record(stage, child);
        }
    }
}

static void index_record(vela_stage *stage, uint32_t index)
{
    vela_prim_record *record = vela_stage_record(stage, index);
    if (!record->is_indexed)
        vela_hash_index_insert(&stage->child_index,
                               vela_usd_child_hash(record->parent, record->name), index);
    record->is_indexed = true;
}

/* Gives the record a child for each member, in order. New ones have no form yet. */
static void link_children(vela_stage *stage, uint32_t index, const vela_family *family)
{
    vela_prim_record *record = vela_stage_record(stage, index);
    bool had_children = record->first_child, is_reordered = false;
    if (had_children)
        match_children(stage, index, family);
    uint32_t count = family ? family->count : 0, expected = record->first_child;
    uint32_t *link = &record->first_child;
    record->is_wide = count > VELA_NARROW_FAMILY;
    for (uint32_t i = 0; i < count; i++) {
        vela_usd_token name = family->members[i]->name;
        uint32_t child = WANTED;
        if (had_children) {
            child = stage->by_name.items[name];
            stage->by_name.items[name] = 0;
        }
        if (child == WANTED) {
            child = create_record(stage, index, name);
        } else {
            is_reordered |= child != expected;
            expected = vela_stage_record(stage, child)->next_sibling;
        }
        if (record->is_wide)
            index_record(stage, child);
        *link = child;
        link = &vela_stage_record(stage, child)->next_sibling;
    }
    *link = 0;
    if (is_reordered)
        note(stage, VELA_PRIM_REORDERED, index);
}

static void set_children(vela_stage *stage, uint32_t index, const vela_family *family,
                         bool only_new)
{
    link_children(stage, index, family);
    uint32_t child = vela_stage_record(stage, index)->first_child;
    for (uint32_t i = 0; family && i < family->count; i++) {
        const vela_prim_record *record = vela_stage_record(stage, child);
        if (!only_new || !record->form)
            vela_stage_apply(stage, child, family->members[i]);
        child = record->next_sibling;
    }
}

static uint8_t find_standing(const vela_prim_record *parent, const vela_form *form)
{
    uint8_t standing = parent->standing & ~VELA_PRIM_IS_PRESENT;
    if (form->specifier == VELA_USD_OVER)
        standing &= ~VELA_PRIM_IS_DEFINED;
    if (form->specifier == VELA_USD_CLASS)
        standing |= VELA_PRIM_IS_ABSTRACT;
    if (form->has_payload && !form->loads_payload)
        standing &= ~VELA_PRIM_IS_LOADED;
    if (parent->form->is_instance)
        standing |= VELA_PRIM_IS_IN_INSTANCE;
    bool is_present = form->is_active && (standing & ~VELA_PRIM_IS_IN_INSTANCE) ==
                                             (VELA_PRIM_IS_DEFINED | VELA_PRIM_IS_LOADED);
    return standing | (is_present ? VELA_PRIM_IS_PRESENT : 0);
}

void vela_stage_apply(vela_stage *stage, uint32_t index, vela_form *form)
{
    vela_prim_record *record = vela_stage_record(stage, index);
    uint8_t standing = record->parent
                           ? find_standing(vela_stage_record(stage, record->parent), form)
                           : VELA_PRIM_IS_DEFINED | VELA_PRIM_IS_LOADED | VELA_PRIM_IS_PRESENT;
    if (!record->form)
        note(stage, VELA_PRIM_ADDED, index);
    else if (stage->subscribers.count &&
             (standing != record->standing || vela_forms_differ(record->form, form)))
        note(stage, VELA_PRIM_CHANGED, index);
    record->form = form;
    record->standing = standing;
    if (form->children || record->first_child)
        set_children(stage, index, form->children, false);
}

void vela_stage_arrange(vela_stage *stage, uint32_t index, const vela_family *family)
{
    set_children(stage, index, family, true);
}

void vela_stage_append(vela_stage *stage, uint32_t last, vela_form *form)
{
    uint32_t index = create_record(stage, vela_stage_record(stage, last)->parent, form->name);
    vela_stage_record(stage, last)->next_sibling = index;
    index_record(stage, index);
    vela_stage_apply(stage, index, form);
}
