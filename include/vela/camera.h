/* What goes with cameras (vela_camera in content.h): textures for them to draw to, and the way
 * between the picture's pixels and the world. Threads are as in scene.h. */
#ifndef VELA_CAMERA_H
#define VELA_CAMERA_H

#include <vela/frustum.h>
#include <vela/render.h>

VELA_BEGIN_DECLARATIONS

/* An opaque black texture for a camera's `target`. The caller gets a reference. Fails as
 * vela_texture_create does. */
vela_asset vela_texture_create_target(vela_assets *assets, uint32_t width, uint32_t height,
                                      vela_error *error);

typedef struct vela_camera_ray {
    vela_vec3 origin;    /* The eye, or for a parallel view a point in the camera's own plane. */
    vela_vec3 direction; /* Of length one. */
} vela_camera_ray;

/* Pixels are counted from the top left of the view's picture, as the mouse is, or of the camera's
 * target. Both use the scene as it was last updated. They return false, with the result still set,
 * for what lies outside the camera's rectangle; and with zeroes for a point behind the eye, or a
 * node through which nothing can be seen. */
bool vela_camera_ray_at(const vela_scene *scene, vela_node camera, const vela_view *view,
                        vela_vec2 pixel, vela_camera_ray *ray);
bool vela_camera_pixel_of(const vela_scene *scene, vela_node camera, const vela_view *view,
                          vela_vec3 point, vela_vec2 *pixel);

/* What the camera sees, in world space, as for vela_space_find. False, leaving `frustum` alone, for
 * a node through which nothing can be seen. */
bool vela_camera_frustum(const vela_scene *scene, vela_node camera, const vela_view *view,
                         vela_frustum *frustum);

/* Whether it fills its rectangle of the view's picture, and so needs no camera beneath it. */
static inline bool vela_camera_is_ground(const vela_camera *camera)
{
    return !camera->target.id && camera->clear < VELA_CLEAR_DEPTH;
}

VELA_END_DECLARATIONS

#endif
