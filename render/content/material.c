#include "render/content/material.h"

#include "assets/content.h"
#include "render/content/geometry.h"

#include <math.h>

uint8_t vela_sampler_pack(vela_sampler sampler)
{
    return (uint8_t)(sampler.wrap_u | sampler.wrap_v << 2 | sampler.mipmap << 4 |
                     (sampler.magnify & 1) << 6 | (sampler.minify & 1) << 7);
}

vela_sampler vela_sampler_unpack(uint8_t packed)
{
    return (vela_sampler){.wrap_u = packed & 3,
                          .wrap_v = packed >> 2 & 3,
                          .mipmap = packed >> 4 & 3,
                          .magnify = packed >> 6 & 1,
                          .minify = packed >> 7};
}

/* Whether a uniform is named "vela_", then `middle`, then `end`. */
static bool is_standard(const vela_uniform *uniform, const char *middle, const char *end)
{
    size_t start = strlen("vela_"), length = strlen(middle);
    return !strncmp(uniform->name, "vela_", start) &&
           !strncmp(uniform->name + start, middle, length) &&
           !strcmp(uniform->name + start + length, end);
}

/* A name may leave out the "vela_" of the uniform. */
static bool means(const char *name, const vela_uniform *uniform)
{
    return !strcmp(name, uniform->name) || is_standard(uniform, name, "");
}

static vela_block *block_of(const vela_shading *shading, uint32_t effect)
{
    return vela_signature_block(&shading->signature,
                                vela_shading_effect(shading, effect)->current.materials);
}

static const vela_block_entry *find_entry(const vela_block *block, const char *name)
{
    for (uint32_t i = 0; i < block->entries.count; i++)
        if (!strcmp(name, block->entries.items[i].uniform.name))
            return &block->entries.items[i];
    for (uint32_t i = 0; i < block->entries.count; i++)
        if (is_standard(&block->entries.items[i].uniform, name, ""))
            return &block->entries.items[i];
    return NULL;
}

/* Values */

static bool set_entry(const vela_block_entry *entry, uint8_t *row, const void *numbers,
                      uint32_t count)
{
    bool fits = entry && entry->uniform.kind == VELA_UNIFORM_VALUE &&
                vela_uniform_takes(&entry->uniform, count);
    if (fits)
        vela_uniform_write(&entry->uniform, entry->placement, numbers, count, row);
    return fits;
}

static void set_placement(const vela_block_entry *entry, uint8_t *row,
                          const vela_texture_slot *slot)
{
    float sine = sinf(slot->rotation), cosine = cosf(slot->rotation);
    float placement[2][4] = {
        {cosine * slot->scale.x, sine * slot->scale.y, slot->offset.x, (float)slot->uv_set},
        {-sine * slot->scale.x, cosine * slot->scale.y, slot->offset.y}};
    set_entry(entry, row, placement, 8);
}

/* To its default, or to the field of the material that it is named after. */
static void start_entry(const vela_block_entry *entry, uint8_t *row, const vela_material *material)
{
    vela_uniform_reset(&entry->uniform, entry->placement, row);
    for (const vela_material_factor *factor = vela_material_factors; factor->name; factor++)
        if (is_standard(&entry->uniform, factor->name, ""))
            set_entry(entry, row, vela_factor_numbers(material, factor), factor->count);
    for (vela_slot i = 0; entry->uniform.columns > 1 && i < VELA_SLOT_COUNT; i++)
        if (is_standard(&entry->uniform, vela_slot_names[i], "_placement"))
            set_placement(entry, row, &material->slots[i]);
}

/* NULL if it is of use. */
static const char *apply_value(const vela_program *program, const vela_block *block, uint8_t *row,
                               const vela_material_value *value)
{
    const vela_block_entry *entry = find_entry(block, value->name);
    if (!value->count && !value->texture.id)
        return vela_program_mentions(program, value->name) ? NULL : "has no such define";
    if (!entry)
        return "has no such material uniform";
    if (entry->uniform.rate == VELA_RATE_INSTANCE)
        return "leaves it to each node";
    bool fits = value->texture.id ? entry->uniform.kind == VELA_UNIFORM_TEXTURE
                                  : set_entry(entry, row, value->numbers, value->count);
    return fits ? NULL : "gives it another type";
}

bool vela_material_write(vela_shading *shading, const vela_material *material, uint32_t effect,
                         uint32_t row, const char *owner, vela_error *error)
{
    const vela_effect_record *record = vela_shading_effect(shading, effect);
    const vela_program *program = &record->current.program;
    vela_block *block = block_of(shading, effect);
    uint8_t *bytes =
        vela_block_edit(&shading->allocator, block, (size_t)row * block->size, block->size);
    if (!bytes)
        return vela_fail_memory(error);
    for (uint32_t i = 0; i < block->entries.count; i++) {
        const vela_block_entry *entry = &block->entries.items[i];
        if (entry->uniform.kind == VELA_UNIFORM_VALUE)
            start_entry(entry, bytes, material);
    }
    bool own_effect = record->name.asset.id == material->effect.id;
    if (owner && !own_effect && vela_asset_revision(shading->assets, material->effect))
        vela_log(&shading->logger, VELA_LOG_ERROR,
                 "%s: its effect is not for surfaces, which need modules or a vertex stage", owner);
    for (uint32_t i = 0; i < material->value_count; i++) {
        const char *fault = apply_value(program, block, bytes, &material->values[i]);
        if (fault && owner && own_effect)
            vela_log(&shading->logger, VELA_LOG_WARNING, "%s: '%s' is left out, as %s %s", owner,
                     material->values[i].name, program->name, fault);
    }
    return true;
}

bool vela_material_override(vela_shading *shading, const vela_node_values *values, uint32_t effect,
                            uint32_t from, uint32_t row, vela_error *error)
{
    vela_block *block = block_of(shading, effect);
    uint8_t *bytes =
        vela_block_edit(&shading->allocator, block, (size_t)row * block->size, block->size);
    if (!bytes)
        return vela_fail_memory(error);
    memcpy(bytes, block->bytes.items + (size_t)from * block->size, block->size);
    for (const vela_node_value *at = values->items; at < values->items + values->count; at++)
        set_entry(find_entry(block, at->name), bytes, at->numbers, at->count);
    return true;
}

/* State */

static bool is_black(vela_vec3 color)
{
    return color.x == 0 && color.y == 0 && color.z == 0;
}

static bool is_layered(const vela_material *material)
{
    vela_vec3 tint = vela_vec3_subtract(material->specular_color, (vela_vec3){1, 1, 1});
    bool reflects_its_own_way = material->ior != 1.5f || !is_black(tint) ||
                                material->slots[VELA_SLOT_SPECULAR].texture.id ||
                                material->slots[VELA_SLOT_SPECULAR_COLOR].texture.id;
    return !material->unlit &&
           (material->clearcoat > 0 || !is_black(material->sheen_color) ||
            material->transmission > 0 || (material->specular > 0 && reflects_its_own_way));
}

static uint32_t features_of(const vela_material *material)
{
    bool matte = material->metallic == 0 && material->specular == 0 && !is_layered(material);
    return (material->unlit ? VELA_FEATURE_UNLIT : 0) | (matte ? VELA_FEATURE_MATTE : 0) |
           (is_black(material->emissive) ? 0 : VELA_FEATURE_EMISSIVE) |
           (material->alpha_mode == VELA_ALPHA_MASK ? VELA_FEATURE_MASK : 0);
}

/* Plain materials are spared the longer rows, and the textures, of the layers. */
static uint32_t find_effect(vela_shading *shading, const vela_material *material, vela_asset asset,
                            vela_error *error)
{
    vela_effect_name name = asset.id ? (vela_effect_name){asset}
                            : is_layered(material)
                                ? (vela_effect_name){.builtin = "vela/layered.shader"}
                                : (vela_effect_name){.builtin = "vela/pbr.shader"};
    uint32_t number = vela_shading_find_effect(shading, &name, error);
    if (!number)
        return 0;
    const vela_program *program = &vela_shading_effect(shading, number)->current.program;
    if (!program->name)
        return find_effect(shading, material, (vela_asset){0}, error);
    return program->kind == VELA_PROGRAM_SURFACE ? number
                                                 : vela_shading_find_stand_in(shading, error);
}

static void choose_raster(vela_draw_state *state, vela_raster_state raster,
                          const vela_material *material)
{
    if (!raster.blend)
        raster.blend =
            material->alpha_mode == VELA_ALPHA_BLEND ? VELA_BLEND_ALPHA : VELA_BLEND_NONE;
    if (!raster.cull)
        raster.cull = material->double_sided ? VELA_CULL_NONE : VELA_CULL_BACK;
    if (!raster.depth)
        raster.depth = raster.blend == VELA_BLEND_NONE ? VELA_DEPTH_WRITE : VELA_DEPTH_TEST;
    state->raster = raster;
    state->alpha_mode = raster.blend != VELA_BLEND_NONE           ? VELA_ALPHA_BLEND
                        : material->alpha_mode == VELA_ALPHA_MASK ? VELA_ALPHA_MASK
                                                                  : VELA_ALPHA_OPAQUE;
    state->features |= (raster.blend != VELA_BLEND_NONE ? VELA_FEATURE_BLEND : 0) |
                       (raster.cull != VELA_CULL_BACK ? VELA_FEATURE_DOUBLE_SIDED : 0);
}

typedef struct chosen_texture {
    vela_asset texture;
    vela_sampler sampler;
    vela_texture_form form;
    uint64_t features; /* If it has something to show. */
} chosen_texture;

static chosen_texture choose_slot(const vela_material *material, vela_slot number)
{
    const vela_texture_slot *slot = &material->slots[number];
    bool srgb = number == VELA_SLOT_BASE_COLOR || number == VELA_SLOT_EMISSIVE ||
                number == VELA_SLOT_SPECULAR_COLOR || number == VELA_SLOT_SHEEN_COLOR;
    /* Layers make no variants for their maps, and read white where there is none. */
    uint64_t map = number <= VELA_SLOT_EMISSIVE ? VELA_FEATURE_BASE_COLOR_MAP << number : 0;
    return (chosen_texture){slot->texture, slot->sampler,
                            srgb ? VELA_TEXTURE_COLOR : VELA_TEXTURE_DATA,
                            map | (uint64_t)VELA_FEATURE_UV0 << slot->uv_set % VELA_UV_SETS};
}

static chosen_texture choose_texture(const vela_material *material, const vela_uniform *uniform)
{
    chosen_texture chosen = {0};
    for (vela_slot i = 0; i < VELA_SLOT_COUNT; i++)
        if (is_standard(uniform, vela_slot_names[i], "_map") ||
            (i < VELA_SLOT_EMISSIVE &&
             is_standard(uniform, "texture", (char[]){(char)('0' + i), 0})))
            chosen = choose_slot(material, i);
    for (uint32_t i = 0; i < material->value_count; i++) {
        const vela_material_value *value = &material->values[i];
        if (!value->texture.id || !means(value->name, uniform))
            continue;
        vela_texture_form form = is_standard(uniform, "heights", "") ? VELA_TEXTURE_HEIGHTS
                                 : value->linear                     ? VELA_TEXTURE_DATA
                                                                     : VELA_TEXTURE_COLOR;
        chosen = (chosen_texture){value->texture, value->sampler, form, chosen.features};
    }
    return chosen;
}

static bool switch_on(vela_shading *shading, vela_draw_state *state, const char *define,
                      vela_error *error)
{
    uint64_t feature = vela_shading_feature(shading, define, error);
    state->features |= feature;
    return feature;
}

static bool add_defines(vela_shading *shading, const vela_material *material,
                        vela_draw_state *state, vela_error *error)
{
    const vela_program *program = &vela_shading_effect(shading, state->effect)->current.program;
    for (uint32_t i = 0; i < material->value_count; i++) {
        const vela_material_value *value = &material->values[i];
        if (value->count || value->texture.id || !vela_program_mentions(program, value->name))
            continue;
        uint64_t feature = vela_shading_lend_feature(shading, value->name, error);
        if (!feature)
            return false;
        state->features |= feature;
    }
    return state->raster.blend < VELA_BLEND_ADD || switch_on(shading, state, "NO_COVER", error);
}

static bool add_layers(vela_shading *shading, const vela_material *material,
                       vela_texture_finder *find, void *user, vela_draw_state *state,
                       vela_error *error)
{
    const vela_program *program = &vela_shading_effect(shading, state->effect)->current.program;
    if (!is_layered(material) || !vela_program_declaration(program, "vela_transmission"))
        return true;
    vela_asset bumps = material->slots[VELA_SLOT_CLEARCOAT_NORMAL].texture;
    uint32_t bumps_record = 0;
    if (bumps.id && !find(user, bumps, VELA_TEXTURE_DATA, &bumps_record, error))
        return false;
    /* What lies behind it must be drawn first. */
    if ((state->transmits = material->transmission > 0))
        state->alpha_mode = VELA_ALPHA_BLEND;
    return (material->clearcoat <= 0 || switch_on(shading, state, "CLEARCOAT", error)) &&
           (!bumps_record || switch_on(shading, state, "CLEARCOAT_NORMAL_MAP", error)) &&
           (is_black(material->sheen_color) || switch_on(shading, state, "SHEEN", error)) &&
           (!state->transmits || switch_on(shading, state, "TRANSMISSION", error));
}

bool vela_material_state(vela_shading *shading, const vela_material *material,
                         vela_texture_finder *find, void *user, vela_draw_state *state,
                         vela_error *error)
{
    *state = (vela_draw_state){features_of(material),
                               find_effect(shading, material, material->effect, error)};
    if (!state->effect)
        return false;
    choose_raster(state, vela_shading_effect(shading, state->effect)->current.program.raster,
                  material);
    const vela_block *block = block_of(shading, state->effect);
    for (uint32_t i = 0; i < block->entries.count; i++) {
        const vela_block_entry *entry = &block->entries.items[i];
        if (entry->uniform.kind != VELA_UNIFORM_TEXTURE)
            continue;
        chosen_texture chosen = choose_texture(material, &entry->uniform);
        uint32_t unit = entry->binding - VELA_FIRST_MATERIAL_TEXTURE;
        if (chosen.texture.id &&
            !find(user, chosen.texture, chosen.form, &state->textures[unit], error))
            return false;
        if (state->textures[unit]) {
            state->samplers[unit] = vela_sampler_pack(chosen.sampler);
            state->features |= chosen.features;
        }
    }
    return add_defines(shading, material, state, error) &&
           add_layers(shading, material, find, user, state, error);
}

static bool has(uint32_t channels, vela_channel channel)
{
    return channels >> channel & 1;
}

vela_draw_state vela_primitive_state(vela_draw_state state, vela_topology topology,
                                     uint32_t channels)
{
    for (uint32_t set = 0; set < VELA_UV_SETS; set++)
        if (!has(channels, VELA_CHANNEL_UV0 + set))
            state.features &= ~((uint64_t)VELA_FEATURE_UV0 << set);
    if (has(channels, VELA_CHANNEL_COLOR))
        state.features |= VELA_FEATURE_COLORS;

    if (has(channels, VELA_CHANNEL_NORMAL))
        state.features |= VELA_FEATURE_NORMALS;
    else if (topology != VELA_TRIANGLES)
        state.features |= VELA_FEATURE_UNLIT;

    /* glTF ignores tangents without normals, and only a triangle has a surface to derive them on.
     */
    bool tangents = has(channels, VELA_CHANNEL_NORMAL) && has(channels, VELA_CHANNEL_TANGENT);
    if (tangents && state.features & VELA_FEATURE_NORMAL_MAP)
        state.features |= VELA_FEATURE_TANGENTS;
    else if (topology != VELA_TRIANGLES)
        state.features &= ~(uint64_t)VELA_FEATURE_NORMAL_MAP;

    state.topology = (uint16_t)topology;
    state.channels = channels;
    return state;
}
