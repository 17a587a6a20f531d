/* The lights that reach a frame, as the shaders read them. */
#ifndef VELA_RENDER_LIGHTS_H
#define VELA_RENDER_LIGHTS_H

#include "base/containers/array.h"
#include "render/frame/camera.h"

enum {
    VELA_MOST_LOCAL_LIGHTS = 32768 /* In view. The pipelines' `clusters` have a bit for each. */
};

/* As Light in light_list.glsl. */
typedef struct vela_light_values {
    vela_vec3 position; /* From the eye. */
    float inverse_range_squared;
    vela_vec3 back; /* Against the way that it shines. */
    float cone_scale;
    vela_vec3 color;
    float cone_offset;
    float ball_distance, ball_radius; /* Of a ball on its axis, around all that it lights. */
    uint32_t shadow, padding;
} vela_light_values;

typedef struct vela_lights {
    VELA_ARRAY(vela_light_values) values; /* The directional ones come first. */
    uint32_t directional_count;
    vela_vec2 depths; /* As vela_light_depths. */
} vela_lights;

/* In both, `query` yields the light and the world transform of each enabled light. */
bool vela_lights_any_local(vela_query *query);
bool vela_lights_gather(const vela_allocator *allocator, vela_lights *lights, vela_query *query,
                        const vela_viewpoint *viewpoint, bool default_sun, vela_error *error);

#endif
