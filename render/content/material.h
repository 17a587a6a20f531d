/* Splits a material into a row of values, which the shader looks up for each object, and the state
 * that objects must share to be drawn together. Its effect decides the shape of both. */
#ifndef VELA_RENDER_MATERIAL_H
#define VELA_RENDER_MATERIAL_H

#include "render/effect/node_values.h"
#include "render/effect/shading.h"

/* It has no padding, so that it can be hashed and compared as bytes. */
typedef struct vela_draw_state {
    uint64_t features;
    uint32_t effect; /* A record of the shading. */
    /* In the order of the effect's bindings: records of the catalog, or zero. */
    uint32_t textures[VELA_MATERIAL_TEXTURES];
    uint8_t samplers[VELA_MATERIAL_TEXTURES]; /* From vela_sampler_pack. */
    vela_raster_state raster;                 /* With no choice left open. */
    uint8_t alpha_mode;                       /* Picks the queue, unless the effect names one. */
    uint16_t transmits;                       /* It shows what was drawn behind it. */
    uint16_t topology;
    uint32_t channels;
} vela_draw_state;

uint8_t vela_sampler_pack(vela_sampler sampler);
vela_sampler vela_sampler_unpack(uint8_t packed);

/* A texture is on the device once for each of these that is in use. */
typedef enum vela_texture_form {
    VELA_TEXTURE_DATA,
    VELA_TEXTURE_HEIGHTS, /* Its red alone, which takes less room and is quicker to filter. */
    VELA_TEXTURE_COLOR,
    /* So that filtering leaves no fringe of an invisible texel's colour. Blocks stay as they are.
     */
    VELA_TEXTURE_PREMULTIPLIED,
    VELA_TEXTURE_FORM_COUNT,
} vela_texture_form;

static inline bool vela_form_is_color(vela_texture_form form)
{
    return form >= VELA_TEXTURE_COLOR;
}

/* Gives the record of a texture, or zero if it has nothing to show. */
typedef bool vela_texture_finder(void *user, vela_asset texture, vela_texture_form form,
                                 uint32_t *record, vela_error *error);

/* The part of the state that the material decides. While its effect is not ready, it has the
 * default one, and if that is not for surfaces, the stand-in. */
bool vela_material_state(vela_shading *shading, const vela_material *material,
                         vela_texture_finder *find, void *user, vela_draw_state *state,
                         vela_error *error);
/* Completes it for a primitive, leaving only the features that the two can use together. */
vela_draw_state vela_primitive_state(vela_draw_state state, vela_topology topology,
                                     uint32_t channels);

/* Writes a material's values to a row of its effect's block. With `owner`, which names it, each
 * value that the effect has no use for is logged. */
bool vela_material_write(vela_shading *shading, const vela_material *material, uint32_t effect,
                         uint32_t row, const char *owner, vela_error *error);
/* Copies the row `from`, and writes a node's values over it. Those that do not fit are left out,
 * as they may be meant for another of its materials. */
bool vela_material_override(vela_shading *shading, const vela_node_values *values, uint32_t effect,
                            uint32_t from, uint32_t row, vela_error *error);

#endif
