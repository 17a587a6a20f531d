/* A scene's 2D lights, and a grid over them that says which reach each cell. */
#ifndef VELA_RENDER_FLAT_LIGHTS_H
#define VELA_RENDER_FLAT_LIGHTS_H

#include <vela/sprite.h>

#include "render/flat/quads.h"

/* As in quad_lights.glsl, as is the next. */
typedef struct vela_flat_light {
    vela_vec2 position;
    float height, range;
    vela_vec3 color;
    float cone_offset; /* Its share is this, plus the way to a point dotted with `cone`. */
    vela_vec2 cone, padding;
} vela_flat_light;

typedef struct vela_light_grid {
    vela_vec2 corner, cells_per_metre;
    uint32_t side, words; /* Each cell has so many, with a bit for each light. */
} vela_light_grid;

typedef struct vela_flat_lights {
    vela_query *query;
    VELA_ARRAY(vela_flat_light) list;
    vela_indices grid; /* A vela_light_grid, and then its cells. Empty if it is out of date. */
    vela_flat_buffer list_buffer, grid_buffer;
} vela_flat_lights;

/* A zeroed one starts by itself. */
bool vela_flat_lights_update(vela_flat_lights *lights, const vela_allocator *allocator,
                             vela_scene *scene, vela_component component, vela_error *error);
void vela_flat_lights_free(const vela_allocator *allocator, vela_flat_lights *lights);

#endif
