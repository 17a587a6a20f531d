/* Chooses the shadow maps of one camera: which lights have them, what each covers, and where in its
 * atlas it lies. No OpenGL. */
#ifndef VELA_RENDER_SHADOWS_H
#define VELA_RENDER_SHADOWS_H

#include "render/frame/lights.h"
#include "render/run/render_graph.h"
#include "render/shadow/extent.h"
#include "render/shadow/side_views.h"

enum {
    VELA_MOST_CASCADES = 4,
    VELA_MOST_SUNS = 4,
    VELA_MOST_LOCAL_MAPS = 96,
    VELA_MOST_SHADOW_MAPS = VELA_MOST_SUNS * VELA_MOST_CASCADES + VELA_MOST_LOCAL_MAPS,
    VELA_SHADOW_REACH = 5, /* Texels from a point to the farthest that its shadow comes from. */
};

/* As ShadowMap in shadows.glsl. */
typedef struct vela_shadow_map {
    vela_mat4 projection;
    vela_vec2 middle; /* These two are in texels of the atlas. */
    float half_side;
    float inverse_atlas;
    /* For a cascade, what takes clip x and y of the sun's first map to its own. */
    vela_vec2 offset;
    float scale;
    float texel; /* Metres: at a metre from the light, if it has a place. */
} vela_shadow_map;

/* A zeroed one is empty. */
typedef struct vela_shadows {
    vela_shadow_map maps[VELA_MOST_SHADOW_MAPS]; /* One for each side view. */
    vela_side_views side;
} vela_shadows;

/* What maps are fitted to. */
typedef struct vela_shadow_setting {
    const vela_viewpoint *camera;
    vela_extent extent;
    float distance; /* Of the sun's shadows, or zero to choose one. */
    uint32_t atlas; /* Texels on a side. */
    bool frugal;    /* For the low tier. */
    bool culls;
} vela_shadow_setting;

/* shadows.c */

/* The vela_condition flags of the kinds of light that cast. `lights` is as for vela_lights_gather.
 */
uint32_t vela_shadow_conditions(vela_query *lights, const vela_view *view);

/* Makes the maps that a camera's passes ask for, and lists their draws. The `shadow` of each light
 * is one if it casts, and is changed to say which maps it has. */
bool vela_shadows_prepare(vela_shadows *shadows, vela_lights *lights,
                          const vela_render_graph *graph, uint32_t camera, const vela_view *view,
                          bool frugal, const vela_side_work *work, vela_error *error);

/* For the two that follow. There is room for the map. */

/* The first map of a light, and how many it has, as its `shadow` holds them. */
static inline uint32_t vela_shadow_pack(uint32_t first, uint32_t count)
{
    return first | count << 16;
}

typedef struct vela_light_axes {
    vela_vec3 right, up, back;
} vela_light_axes;

vela_light_axes vela_light_axes_of(vela_vec3 back);
/* The matrix whose rows give clip x, y, z and w. */
vela_mat4 vela_mat4_from_rows(const vela_vec4 rows[4]);

static inline vela_vec4 vela_row(vela_vec3 axis, float scale, float offset)
{
    return (vela_vec4){axis.x * scale, axis.y * scale, axis.z * scale, offset};
}

/* Takes the view's projection, `back`, bounds and tile. `light` is a direction, or with a `w` of
 * one a place from the eye. Casters are kept whose shadows may fall within `margin` of the camera's
 * view.
 */
vela_shadow_map *vela_shadows_add(vela_shadows *shadows, const vela_shadow_setting *setting,
                                  vela_side_view view, float texel, vela_vec4 light, float margin);

/* cascades.c and local.c */

void vela_shadows_add_suns(vela_shadows *shadows, vela_lights *lights,
                           const vela_shadow_setting *setting);
void vela_shadows_add_local(vela_shadows *shadows, vela_lights *lights,
                            const vela_shadow_setting *setting);

#endif
