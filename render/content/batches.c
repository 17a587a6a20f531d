/* The catalog's batches, and what each draws of its mesh. */
#include "render/content/catalog.h"

#include "base/containers/hash.h"

#include <math.h>

static bool is_resident(const vela_catalog *catalog, vela_vertex vertex)
{
    const vela_content_item *item = vela_content_graph_item(&catalog->content, vertex);
    return item && item->resident;
}

static uint64_t sort_key_of(const vela_draw_state *state)
{
    return (uint64_t)state->effect << 48 |
           (uint64_t)(vela_hash_integer(state->features) >> 16) << 32 |
           (uint32_t)vela_hash_bytes(state, sizeof *state);
}

/* Blended triangles show their order, and an effect may do anything with a vertex: a flat sheet may
 * be a flag. */
bool vela_catalog_may_simplify(const vela_catalog *catalog, const vela_draw_state *state)
{
    return state->alpha_mode != VELA_ALPHA_BLEND &&
           !vela_shading_effect(catalog->shading, state->effect)->name.asset.id;
}

static void follow_mesh(vela_catalog *catalog, vela_batch *batch)
{
    catalog->revision++;
    batch->level_count = batch->aliased_count = batch->cluster_count = 0;
    if (!batch->key.mesh)
        return;
    const vela_mesh_version *version = &vela_catalog_mesh(catalog, batch->key.mesh)->drawn;
    if (batch->key.primitive >= version->piece_count)
        return; /* Its objects are about to be made again. */
    const vela_piece *piece = &version->pieces[batch->key.primitive];
    batch->part = piece->part;
    batch->bounds = piece->bounds;
    bool resident = is_resident(catalog, vela_catalog_mesh(catalog, batch->key.mesh)->vertex);
    const vela_draw_state *state = &batch->key.state;
    size_t finish = batch->key.look & ~(size_t)VELA_LOOK_GLARES,
           gloss = finish & VELA_FINISH_GLOSSY;
    for (size_t i = 0; i < VELA_COUNT_OF(state->textures); i++) {
        if (!state->textures[i])
            continue;
        const vela_texture_record *texture = vela_catalog_texture(catalog, state->textures[i]);
        resident &= is_resident(catalog, texture->vertex);
        finish = VELA_MAX(
            finish, gloss | (texture->patterned ? VELA_FINISH_PATTERNED : VELA_FINISH_TEXTURED));
    }
    if (!resident) {
        batch->part.index_count = 0;
    } else if (piece->levels && (piece->authored || vela_catalog_may_simplify(catalog, state))) {
        vela_level_limits limits = piece->limits[finish][batch->key.look / VELA_LOOK_GLARES];
        batch->level_count = limits.sampled;
        batch->aliased_count = limits.aliased;
        batch->cluster_count = piece->cluster_count;
        batch->levels = piece->levels + finish * piece->level_count;
        batch->clusters =
            (const vela_cluster *)(piece->levels + (size_t)VELA_FINISH_COUNT * piece->level_count);
    }
}

void vela_catalog_follow_meshes(vela_catalog *catalog)
{
    if (catalog->content.shifted)
        for (uint32_t number = 0; (number = vela_table_next(&catalog->batches, number));)
            follow_mesh(catalog, vela_catalog_batch(catalog, number));
    catalog->content.shifted = false;
}

uint32_t vela_catalog_join_batch(vela_catalog *catalog, uint32_t mesh, uint32_t primitive,
                                 uint32_t material, uint64_t features, vela_error *error)
{
    const vela_piece *piece = &vela_catalog_mesh(catalog, mesh)->drawn.pieces[primitive];
    vela_draw_state state = vela_primitive_state(vela_catalog_material(catalog, material)->state,
                                                 piece->topology, piece->part.channels);
    state.features |= features;
    struct vela_batch_key key = {mesh, primitive, state,
                                 vela_catalog_material(catalog, material)->look};
    uint32_t number = vela_table_find(&catalog->batches, &key);
    if (!number && !(number = vela_table_add(&catalog->allocator, &catalog->batches, &key)))
        return vela_fail_memory(error);

    vela_batch *batch = vela_catalog_batch(catalog, number);
    if (!batch->users++) {
        batch->sort_key = sort_key_of(&state);
        follow_mesh(catalog, batch);
    }
    batch->bounds = piece->bounds; /* The batch may have outlived a change of its mesh. */
    return number;
}

void vela_catalog_leave_batch(vela_catalog *catalog, uint32_t batch)
{
    vela_batch *left = vela_catalog_batch(catalog, batch);
    if (--left->users)
        return;
    vela_catalog_retire_words(catalog, left->words);
    vela_table_remove(&catalog->batches, batch);
    catalog->revision++;
}

uint32_t vela_catalog_add_chunk(vela_catalog *catalog, uint32_t serial,
                                const vela_draw_state *state, vela_part *part,
                                vela_merged_words *merged, vela_error *error)
{
    const vela_allocator *allocator = &catalog->allocator;
    uint32_t stride = vela_vertex_words(part->channels), number = 0;
    uint64_t count = (part->vertex_count + UINT64_C(1)) * stride + part->index_count;
    struct vela_batch_key key = {0, serial, *state};
    if (!vela_array_reserve(allocator, &catalog->merged, catalog->merged.count + 1))
        return vela_fail_memory(error);
    if (!vela_catalog_take_words(catalog, count, &merged->range, error))
        return 0;
    if (!(merged->words = vela_allocate_zeroed(allocator, count, sizeof *merged->words)) ||
        !(number = vela_table_add(allocator, &catalog->batches, &key))) {
        vela_free(allocator, merged->words);
        vela_ranges_release(&catalog->geometry, merged->range);
        return vela_fail_memory(error);
    }
    catalog->revision++;
    vela_part_place(part, merged->range.first);
    catalog->merged.items[catalog->merged.count++] = *merged;
    *vela_catalog_batch(catalog, number) =
        (vela_batch){key, .sort_key = sort_key_of(state), .part = *part, .words = merged->range};
    return number;
}
