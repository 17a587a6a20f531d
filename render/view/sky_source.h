/* Follows the view's sky, and says what the back end is to make it from. No OpenGL. */
#ifndef VELA_RENDER_SKY_SOURCE_H
#define VELA_RENDER_SKY_SOURCE_H

#include <vela/render.h>

typedef struct vela_sky_source {
    uint64_t version;     /* Changes with the images or what follows; zero for the default sky. */
    uint32_t image_count; /* Zero for the default sky, one for a panorama, or else six. */
    const vela_texture *images[VELA_SKY_FACES]; /* Valid until the assets change. */
    vela_vec3 tint;
    vela_quat turn;     /* Of a panorama. */
    vela_vec4 sun;      /* Towards it, and one if there is a sun. */
    bool stays;         /* The sky that is asked for is loading or faulty, so the last one stays. */
    uint64_t complaint; /* A hash of the fault that was last logged. */
} vela_sky_source;

/* `lights` yields the light and the world transform of each enabled light. */
void vela_sky_source_follow(vela_sky_source *source, const vela_scene *scene, vela_query *lights,
                            const vela_view *view, uint32_t largest_side,
                            const vela_logger *logger);

#endif
