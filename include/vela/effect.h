/* Effects, and the values that their shaders read (docs/shaders.md).
 *
 * An effect is a program, with the state and the queue that it draws in. Load one from a ".effect",
 * ".shader", ".frag" or ".comp" file, and give it to a material or a pass. Text and numbers passed
 * to these functions are copied. Threads are as for the assets, scene or renderer that each takes.
 */
#ifndef VELA_EFFECT_H
#define VELA_EFFECT_H

#include <vela/render.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_NODE_VALUES 8 /* Uniforms that one node may set. */

/* Lets `assets` load, reload and cook effects, ".material" and ".values" files. A renderer does
 * this for its own assets. It may be called again, and fails if memory is short. */
bool vela_effect_importers_register(vela_assets *assets, vela_error *error);

/* A source in memory, and the name that it goes by. */
typedef struct vela_shader_file {
    const char *name, *text;
} vela_shader_file;

/* An effect from memory. Lists end with a null item, and all is optional. */
typedef struct vela_effect_desc {
    const char *name;                        /* For messages, as NAME.frag. Default: "effect". */
    const char *vertex, *fragment, *compute; /* Plain GLSL. */
    const char *const *defines;              /* "NAME" or "NAME=VALUE". */
    /* Other lines of an effect file, such as "program: vela/toon.shader\ncull: none". */
    const char *settings;
    const vela_shader_file *files; /* What the above may name or #include. */
} vela_effect_desc;

/* The assets own the effect. Both fail on faulty settings, declarations or wiring; the rest of the
 * GLSL is checked by the first frame that draws with it. If a replacement does not compile, the
 * renderer logs why and keeps the version that it had. */
vela_asset vela_effect_create(vela_assets *assets, const vela_effect_desc *desc, vela_error *error);
bool vela_effect_replace(vela_assets *assets, vela_asset effect, const vela_effect_desc *desc,
                         vela_error *error);

/* For editors, before each frame that draws a loaded effect of surfaces: GLSL that does not compile
 * then fails no frame, but leaves the last good version or magenta. This call fails instead, with
 * what frames have found wrong with the present version. */
bool vela_renderer_try_effect(vela_renderer *renderer, vela_asset effect, vela_error *error);

/* Sets a global: "/fog/density" is `frame uniform float fog_density`, and also `density` in the
 * pass named "fog". Fails on an ill-formed path, one under "/vela", one that clashes with another,
 * and numbers that are not finite. Setting a path again allocates nothing. */
bool vela_renderer_set_value(vela_renderer *renderer, const char *path, const float *numbers,
                             uint32_t count, vela_error *error);
/* Copies up to `capacity` numbers, and returns how many the value has: zero if there is none. */
uint32_t vela_renderer_value(const vela_renderer *renderer, const char *path, float *numbers,
                             uint32_t capacity);
/* Sets the globals of a loaded ".values" file, now and whenever it reloads. Fails on another asset,
 * or if one of its paths clashes with one that is set. */
bool vela_renderer_use_values(vela_renderer *renderer, vela_asset values, vela_error *error);

/* Gives one node's mesh its own value, of one to four numbers, in place of its material's: "tint",
 * say, or "base_color". It is still drawn together with others of that material. A count of zero
 * takes the value away. This is a structural change (component.h). Fails on a node without a mesh,
 * numbers that are not finite, and past VELA_MAX_NODE_VALUES. */
bool vela_node_set_value(vela_scene *scene, vela_node node, const char *name, const float *numbers,
                         uint32_t count, vela_error *error);

/* For an effect that moves vertices: the box, in the node's space, that they stay within. The node
 * is culled by it in place of its mesh's bounds. NULL takes it away. This is a structural change.
 * Fails on a node without a mesh, and a box that is empty or not finite. */
bool vela_node_set_bounds(vela_scene *scene, vela_node node, const vela_box *bounds,
                          vela_error *error);

VELA_END_DECLARATIONS

#endif
