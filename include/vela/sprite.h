/* Sprites and the lights that shine on them, as components of a scene (docs/2d.md). Threads and
 * handles are as in scene.h. */
#ifndef VELA_SPRITE_H
#define VELA_SPRITE_H

#include <vela/image.h>
#include <vela/scene.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_2D_LIGHTS 4096 /* That are enabled at once. */

/* An image in its node's XY plane, seen from both sides. Zero gives the default for each field. */
typedef struct vela_sprite {
    vela_image image;
    vela_vec4 color;        /* Linear; multiplies the image. All zero means white. */
    vela_vec2 size;         /* Metres. Default: the image's; with one side, the other follows it. */
    float pixels_per_metre; /* For that default, and for the image's borders. Default: 100. */
    vela_vec2 pivot;        /* Where the node is: (0, 0) is the middle, (0, -0.5) the bottom. */
    /* Higher ones are drawn over lower; then nearer over farther, then newer over older. */
    int32_t order;
    bool lit;       /* By 2D lights. */
    bool billboard; /* It turns to face each camera. */
} vela_sprite;

/* Lights the sprites that are `lit`, by their X and Y in the world, whatever their Z. Zero gives
 * the default for each field but the colour. */
typedef struct vela_light_2d {
    /* Linear; what a white sprite shows right below it. It may exceed one. */
    vela_vec3 color;
    float range;  /* Metres at which it has faded out. Default: 5. */
    float height; /* Above the sprites, for normal maps. Default: a quarter of the range. */
    /* Radians from the node's +X, between which it fades out. Default: it shines all round. */
    float inner_cone, outer_cone;
} vela_light_2d;

/* Registers both components (vela_scene_builtins), for a tool that loads them with no renderer. It
 * may be called again. The first call is a structural change, and fails if memory is short. */
bool vela_2d_components_register(vela_scene *scene, vela_error *error);

/* Each adds or replaces the component, or with NULL removes it. They fail on a number that is
 * negative where it must not be or is not finite, and on an asset that is not an image. */
bool vela_node_set_sprite(vela_scene *scene, vela_node node, const vela_sprite *sprite,
                          vela_error *error);
bool vela_node_set_light_2d(vela_scene *scene, vela_node node, const vela_light_2d *light,
                            vela_error *error);

/* The node's sprite or light, to change, or NULL. It lasts as pointers do in component.h. */
vela_sprite *vela_node_sprite(vela_scene *scene, vela_node node);
vela_light_2d *vela_node_light_2d(vela_scene *scene, vela_node node);

VELA_END_DECLARATIONS

#endif
