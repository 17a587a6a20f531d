/* The lights that reach a frame, as the shaders read them. */
#ifndef VELA_RENDER_LIGHTS_H
#define VELA_RENDER_LIGHTS_H

#include "base/array.h"
#include "render/frame/camera.h"

/* As Light in lights.glsl. */
typedef struct vela_light_values {
    vela_vec3 position; /* From the eye. */
    float inverse_range_squared;
    vela_vec3 back; /* Against the way that it shines. */
    float cone_scale;
    vela_vec3 color;
    float cone_offset;
} vela_light_values;

typedef struct vela_lights {
    VELA_ARRAY(vela_light_values) values; /* The directional ones come first. */
    uint32_t directional_count;
    bool any_local; /* In view or not, so that turning the camera does not switch shaders. */
} vela_lights;

/* `query` yields the light and the world transform of each enabled light. */
bool vela_lights_gather(const vela_allocator *allocator, vela_lights *lights, vela_query *query,
                        const vela_viewpoint *viewpoint, bool default_sun, vela_error *error);

#endif
