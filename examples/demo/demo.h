/* The parts of the demo. Each reports a failure by filling `error`, which is checked once. */
#ifndef DEMO_H
#define DEMO_H

#include <vela/vela.h>

#define SEA_RADIUS 68.0f
#define RIPPLES 6

typedef struct ripple {
    vela_vec3 centre;
    double start;
} ripple;

/* What the update decides, and the systems read. */
typedef struct demo {
    vela_scene *scene;
    vela_assets *assets;
    vela_error *error;
    unsigned short random[3];

    double time;
    vela_vec3 heart; /* The point of the sea that it floats above. */
    vela_quat camera_rotation;
    ripple ripples[RIPPLES];
} demo;

void add_sky(demo *world);
void add_sea(demo *world);
/* Returns the node that carries it all. */
vela_node add_heart(demo *world);

/* making.c */

typedef vela_vec4 painter(float u, float v);

float random_in(demo *world, float low, float high);
float smooth_step(float from, float to, float x);
vela_vec3 mix(vela_vec3 a, vela_vec3 b, float amount);
/* A slot that holds a new texture, whose linear colours `paint` gives. */
vela_texture_slot paint_texture(demo *world, uint32_t width, uint32_t height, painter *paint);
/* Turns an outline (radius, height), listed from the bottom up, into a mesh with flat sides. Its V
 * runs from 0 to 1 in equal steps along the outline. */
vela_asset make_faceted(demo *world, uint32_t sides, const vela_vec2 *outline, uint32_t count);
vela_material surface(vela_vec3 color, float metallic, float roughness);
vela_asset make_material(demo *world, vela_material material);
vela_node add_node(demo *world, vela_node_desc desc);
/* A component, with a system that is given the transform and the value of each node holding it. */
vela_component add_behaviour(demo *world, const char *name, size_t size, vela_system_function *run);
void give(demo *world, vela_node node, vela_component behaviour, const void *value);

#endif
