/* Takes back what only effects that are gone, or their old versions, had a claim to. Without it an
 * afternoon of editing shaders would use up the frame's values and the defines. */
#include "render/effect/shading.h"

typedef bool claim(const vela_effect_version *version, const void *thing);

static bool is_claimed(const vela_shading *shading, claim *claims, const void *thing)
{
    for (uint32_t number = 0; (number = vela_table_next(&shading->effects, number));) {
        const vela_effect_record *record = vela_shading_effect(shading, number);
        if ((record->current.program.name && claims(&record->current, thing)) ||
            (record->candidate.program.name && claims(&record->candidate, thing)))
            return true;
    }
    return false;
}

static bool has_layout(const vela_effect_version *version, const void *number)
{
    return version->materials == *(const uint32_t *)number;
}

static bool has_value(const vela_effect_version *version, const void *uniform)
{
    const vela_declaration *own =
        vela_program_declaration(&version->program, ((const vela_uniform *)uniform)->name);
    return own && vela_uniforms_match(&own->uniform, uniform);
}

static bool has_name(const vela_effect_version *version, const void *name)
{
    return !strcmp(version->program.name, name);
}

static bool mentions(const vela_effect_version *version, const void *define)
{
    return vela_program_mentions(&version->program, define);
}

static void reclaim_blocks(vela_shading *shading)
{
    vela_signature *signature = &shading->signature;
    for (uint32_t number = 0; number < signature->blocks.count; number++) {
        vela_block *block = vela_signature_block(signature, number);
        if (block->rate == VELA_RATE_MATERIAL && !is_claimed(shading, has_layout, &number))
            vela_block_vacate(&signature->allocator, block);
        for (uint32_t i = 0; block->rate < VELA_RATE_MATERIAL && i < block->entries.count; i++) {
            vela_block_entry *entry = &block->entries.items[i];
            if (entry->uniform.kind == VELA_UNIFORM_VALUE &&
                !is_claimed(shading, has_value, &entry->uniform))
                vela_entry_vacate(entry);
        }
    }
}

static void reclaim_vertices(vela_shading *shading)
{
    const vela_signature *signature = &shading->signature;
    vela_graph *graph = signature->graph;
    for (uint32_t index = 1; index < vela_graph_index_limit(graph); index++) {
        vela_vertex vertex = vela_graph_vertex_at(graph, index);
        const uint32_t *layout =
            vela_component_get(graph, vertex, signature->rate_kinds[VELA_RATE_MATERIAL]);
        bool is_program = vela_vertex_kind(graph, vertex).id == signature->program_kind.id;
        if ((layout && !is_claimed(shading, has_layout, layout)) ||
            (is_program && !is_claimed(shading, has_name, vela_vertex_name(graph, vertex))))
            vela_vertex_remove(graph, vertex, NULL);
    }
}

void vela_shading_reclaim(vela_shading *shading)
{
    if (!shading->littered)
        return;
    shading->littered = false;
    reclaim_blocks(shading);
    reclaim_vertices(shading);
    for (uint64_t left = shading->lent_features; left; left &= left - 1) {
        char *name = shading->features[__builtin_ctzll(left)];
        if (!is_claimed(shading, mentions, name)) {
            name[0] = 0;
            shading->lent_features &= ~(left & -left);
        }
    }
}
