#include "render/detail/looks.h"

#include <math.h>
#include <stdlib.h>

enum {
    LINES = 13, /* Each way. A prime, so that they do not keep step with a pattern. */
    /* The steps from one side of a palette to the other add up to so many from black to white. */
    PALETTE_STEPS = 6,
};

/* A texture that is repeated more than this is as much finer. */
#define MOST_REPEATS 1.5f

/* Of light that no shading dims, in the brightest channel. */
#define GLARE 0.7f
/* The most grain that what glares may have, with four samples and with one. */
#define GLARING_GRAIN 0.5f
#define GLARING_ALIASED_GRAIN 0.04f

/* A texture is taken to leave most of it darker. */
static bool is_glaring(const vela_material *material)
{
    vela_vec4 base = material->base_color;
    vela_vec3 light = material->unlit ? (vela_vec3){base.x, base.y, base.z} : material->emissive;
    vela_slot slot = material->unlit ? VELA_SLOT_BASE_COLOR : VELA_SLOT_EMISSIVE;
    return !material->slots[slot].texture.id && fmaxf(light.x, fmaxf(light.y, light.z)) > GLARE;
}

uint8_t vela_material_look(const vela_material *material)
{
    bool glossy =
        !material->unlit &&
        (material->metallic > 0.3f || (material->specular > 0 && material->roughness < 0.35f) ||
         material->clearcoat + material->transmission + vela_vec3_length(material->sheen_color) >
             0);
    bool tiled = false;
    for (const vela_texture_slot *slot = material->slots; slot < material->slots + VELA_SLOT_COUNT;
         slot++)
        tiled |=
            slot->texture.id && fmaxf(fabsf(slot->scale.x), fabsf(slot->scale.y)) > MOST_REPEATS;
    return (glossy ? VELA_FINISH_GLOSSY : 0) | (tiled ? VELA_FINISH_PATTERNED : 0) |
           (is_glaring(material) ? VELA_LOOK_GLARES : 0);
}

static uint8_t count_levels(const vela_detail *detail, vela_finish finish, float most_grain)
{
    uint8_t count = 1;
    while (count < detail->level_count && !isinf(detail->errors[finish][count]) &&
           detail->grains[finish][count] <= most_grain)
        count++;
    return count;
}

vela_level_limits vela_detail_limits(const vela_detail *detail, vela_finish finish, bool glares)
{
    return (vela_level_limits){count_levels(detail, finish, glares ? GLARING_GRAIN : INFINITY),
                               count_levels(detail, finish, glares ? GLARING_ALIASED_GRAIN : 1)};
}

/* Sums, along some lines of texels, the step in the channel that changes most. */
static uint32_t sum_steps(const uint8_t *texels, uint32_t length, size_t along, uint32_t lines,
                          size_t across)
{
    uint32_t sum = 0;
    for (uint32_t line = 0; line < LINES; line++) {
        const uint8_t *at = texels + (2 * line + 1) * lines / (2 * LINES) * across;
        for (uint32_t i = 1; i < length; i++, at += along) {
            int most = 0;
            for (size_t channel = 0; channel < 4; channel++)
                most = VELA_MAX(most, abs(at[channel] - at[along + channel]));
            sum += (uint32_t)most;
        }
    }
    return sum;
}

bool vela_texture_is_patterned(const vela_texture *texture)
{
    /* Cooking leaves palettes as they are. */
    if (texture->format != VELA_PIXELS_RGBA8)
        return true;
    size_t row = 4 * (size_t)texture->width;
    uint32_t across = sum_steps(texture->pixels, texture->width, 4, texture->height, row);
    uint32_t down = sum_steps(texture->pixels, texture->height, row, texture->width, 4);
    /* A camera may draw anything into a blank one. */
    return across + down ? VELA_MAX(across, down) > PALETTE_STEPS * LINES * 255
                         : texture->width > LINES;
}
