#include <vela/orbit.h>

#include <math.h>

#define FILL 0.9f       /* How much of the picture a framed box may span. */
#define FLATNESS 0.05f  /* A box is flat when one side is below this share of each other. */
#define ZOOM_STEP 0.85f /* What a notch of the wheel does to the distance. */
#define NEAR_SHARE 0.01f
/* A float has 24 bits: lengths below this share of a position are lost in its rounding. */
#define RESOLUTION 1e-6f

static float field_of_view(const vela_orbit *orbit)
{
    return orbit->field_of_view > 0 ? orbit->field_of_view : vela_radians(50);
}

static vela_quat rotation(const vela_orbit *orbit)
{
    return vela_quat_multiply(vela_quat_axis_angle((vela_vec3){0, 1, 0}, orbit->yaw),
                              vela_quat_axis_angle((vela_vec3){1, 0, 0}, -orbit->pitch));
}

/* Unlike a length, it neither overflows nor underflows. */
static float largest(vela_vec3 v)
{
    return fmaxf(fabsf(v.x), fmaxf(fabsf(v.y), fabsf(v.z)));
}

static bool is_finite(vela_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

/* The least distance from which every corner of a box around the target is in the picture. */
static float fitting_distance(const vela_orbit *orbit, vela_vec3 half, float aspect)
{
    vela_quat to_view = rotation(orbit);
    to_view.w = -to_view.w;
    float slope = FILL * tanf(field_of_view(orbit) / 2), distance = 0;
    for (int i = 0; i < 8; i++) {
        vela_vec3 corner = {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                            i & 4 ? half.z : -half.z};
        corner = vela_quat_rotate(to_view, corner);
        float reach = fmaxf(fabsf(corner.x) / aspect, fabsf(corner.y));
        distance = fmaxf(distance, corner.z + reach / slope);
    }
    return distance;
}

vela_orbit vela_orbit_frame(vela_box bounds, float aspect)
{
    if (vela_box_is_empty(bounds) || !is_finite(bounds.min) || !is_finite(bounds.max))
        bounds = (vela_box){0};
    vela_vec3 low = vela_vec3_scale(bounds.min, 0.5f), high = vela_vec3_scale(bounds.max, 0.5f);
    vela_vec3 half = vela_vec3_subtract(high, low);
    if (largest(half) == 0)
        half = (vela_vec3){0.5f, 0.5f, 0.5f};

    vela_orbit orbit = {
        .target = vela_vec3_add(low, high),
        .yaw = vela_radians(half.x < FLATNESS * fminf(half.y, half.z) ? 60 : 25),
        .pitch = vela_radians(half.y < FLATNESS * fminf(half.x, half.z) ? 45 : 20),
        .field_of_view = vela_radians(35),
    };
    orbit.distance = fmaxf(fitting_distance(&orbit, half, aspect > 0 ? aspect : 1),
                           RESOLUTION * largest(orbit.target));
    return orbit;
}

void vela_orbit_control(vela_orbit *orbit, const vela_frame *frame)
{
    float height = (float)frame->height;
    vela_vec2 turn = vela_mouse_drag(frame->input, VELA_MOUSE_LEFT);
    orbit->yaw = remainderf(orbit->yaw - VELA_PI * turn.x / height, 2 * VELA_PI);
    orbit->pitch =
        fmaxf(fminf(orbit->pitch + VELA_PI * turn.y / height, VELA_PI / 2), -VELA_PI / 2);

    /* What lies at the target's depth stays under the pointer. */
    vela_vec2 middle = vela_mouse_drag(frame->input, VELA_MOUSE_MIDDLE);
    vela_vec2 right = vela_mouse_drag(frame->input, VELA_MOUSE_RIGHT);
    float pixel = 2 * tanf(field_of_view(orbit) / 2) / height * orbit->distance;
    vela_vec3 pan = {-(middle.x + right.x) * pixel, (middle.y + right.y) * pixel, 0};
    orbit->target = vela_vec3_add(orbit->target, vela_quat_rotate(rotation(orbit), pan));

    float zoomed = orbit->distance * powf(ZOOM_STEP, vela_mouse_wheel(frame->input).y);
    if (isnormal(zoomed))
        orbit->distance = fmaxf(zoomed, RESOLUTION * largest(orbit->target));
}

bool vela_orbit_apply(const vela_orbit *orbit, vela_scene *scene, vela_node node, vela_error *error)
{
    vela_graph *graph = vela_scene_graph(scene);
    vela_component cameras = vela_scene_builtins(scene)->camera;
    const vela_camera *before = vela_component_get(graph, node, cameras);
    vela_camera camera = before ? *before : (vela_camera){0};
    camera.field_of_view = field_of_view(orbit);
    camera.near_distance = NEAR_SHARE * orbit->distance;
    if (!vela_component_set(graph, node, cameras, &camera, error))
        return false;

    vela_transform transform = {.rotation = rotation(orbit), .scale = {1, 1, 1}};
    vela_vec3 offset = vela_quat_rotate(transform.rotation, (vela_vec3){0, 0, orbit->distance});
    transform.position = vela_vec3_add(orbit->target, offset);
    return vela_node_set_transform(scene, node, &transform);
}
