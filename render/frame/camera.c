#include "render/frame/camera.h"

#include "base/memory.h"

#include <math.h>

static vela_affine default_pose(void)
{
    vela_transform pose = vela_transform_identity();
    pose.position = (vela_vec3){0, 3, 8};
    pose.rotation = vela_quat_look(vela_vec3_scale(pose.position, -1), (vela_vec3){0, 1, 0});
    return vela_affine_from_transform(&pose);
}

static vela_camera with_defaults(vela_camera camera)
{
    bool orthographic = camera.orthographic_height != 0;
    if (camera.field_of_view == 0 || orthographic)
        camera.field_of_view = vela_radians(50);
    if (camera.near_distance == 0 && !orthographic)
        camera.near_distance = 0.1f;
    if (camera.far_distance == 0 || isinf(camera.far_distance))
        camera.far_distance = orthographic ? 1000 : INFINITY;
    if (!camera.layers)
        camera.layers = UINT32_MAX;
    return camera;
}

static const char *fault_of(const vela_camera *camera, const vela_viewpoint *viewpoint)
{
    if (!(camera->field_of_view > 0 && camera->field_of_view < VELA_PI))
        return "its field of view is not between 0 and pi radians";
    if (!isfinite(camera->orthographic_height) || !isfinite(camera->near_distance))
        return "its height or near distance is not finite";
    if (camera->near_distance < 0 && !viewpoint->orthographic)
        return "its near distance is negative";
    if (!(camera->far_distance > camera->near_distance))
        return "its far distance is not beyond its near distance";
    if (!(vela_vec3_length(viewpoint->up) > 0.5f) ||
        !isfinite(viewpoint->eye.x + viewpoint->eye.y + viewpoint->eye.z))
        return "its transform is scaled to nothing, or is not finite";
    return NULL;
}

static vela_mat4 lens(const vela_camera *camera, vela_vec2 spread)
{
    float near = camera->near_distance, far = camera->far_distance;
    if (camera->orthographic_height != 0) {
        float zoom = 2 / camera->orthographic_height;
        return (vela_mat4){{{zoom * spread.y / spread.x, 0, 0, 0},
                            {0, zoom, 0, 0},
                            {0, 0, 1 / (far - near), 0},
                            {0, 0, far / (far - near), 1}}};
    }
    float slope = near / (far - near); /* Zero when there is no far plane. */
    return (vela_mat4){{{1 / spread.x, 0, 0, 0},
                        {0, 1 / spread.y, 0, 0},
                        {0, 0, slope, -1},
                        {0, 0, near * (1 + slope), 0}}};
}

static vela_viewpoint look_through(const vela_camera *camera, const vela_affine *pose, float aspect)
{
    vela_vec3 back = vela_vec3_normalize(vela_affine_column(pose, 2));
    vela_vec3 right = vela_vec3_normalize(vela_vec3_cross(vela_affine_column(pose, 1), back));
    vela_vec3 up = vela_vec3_cross(back, right), eye = vela_affine_column(pose, 3);
    float height = tanf(camera->field_of_view / 2);
    vela_vec2 spread = {height * aspect, height};

    vela_mat4 turn = {{{right.x, up.x, back.x, 0},
                       {right.y, up.y, back.y, 0},
                       {right.z, up.z, back.z, 0},
                       {0, 0, 0, 1}}};
    vela_mat4 from_view = lens(camera, spread), projection = vela_mat4_multiply(&from_view, &turn);
    vela_frustum frustum = vela_frustum_from_matrix(&projection, VELA_DEPTH_ZERO_TO_ONE);
    for (vela_vec4 *plane = frustum.planes; plane < frustum.planes + 6; plane++)
        plane->w -= vela_vec3_dot((vela_vec3){plane->x, plane->y, plane->z}, eye);
    return (vela_viewpoint){.eye = eye,
                            .right = right,
                            .up = up,
                            .back = back,
                            .orthographic = camera->orthographic_height != 0,
                            .spread = spread,
                            .projection = projection,
                            .frustum = frustum,
                            .layers = camera->layers};
}

const char *vela_viewpoint_find(const vela_scene *scene, vela_node node, vela_camera *camera,
                                float aspect, vela_viewpoint *viewpoint)
{
    *camera = with_defaults(*camera);
    vela_affine pose = node.id ? vela_node_world(scene, node) : default_pose();
    *viewpoint = look_through(camera, &pose, aspect);
    viewpoint->node = node;
    return fault_of(camera, viewpoint);
}
