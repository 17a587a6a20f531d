#include "tests/render/stage.h"

#include "tests/render/undefined.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <math.h>

const char *__tsan_default_suppressions(void);

/* Mesa counts references to its fences with atomics, which ThreadSanitizer cannot see. */
const char *__tsan_default_suppressions(void)
{
    return "called_from_lib:swrast_dri.so";
}

/* One context serves all the tests of a program, and lasts as long. */
static void need_context(void)
{
    if (eglGetCurrentContext())
        return;
    EGLDeviceEXT device;
    EGLint count = 0;
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
    assert_int_equal(count, 1);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    assert_true(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    const EGLint wishes[] = {EGL_CONTEXT_MAJOR_VERSION,
                             4,
                             EGL_CONTEXT_MINOR_VERSION,
                             5,
                             EGL_CONTEXT_OPENGL_DEBUG,
                             EGL_TRUE,
                             EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wishes);
    assert_true(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
}

static void count_warning(void *user, vela_log_level level, const char *message)
{
    stage *s = user;
    s->warnings += level != VELA_LOG_INFO;
    print_message("%s\n", message);
}

vela_renderer *make_renderer(stage *s, vela_error *error)
{
    need_context();
    vela_renderer_desc desc = {
        s->scene, load_strict_function, test_allocator(&s->memory), {count_warning, s}, s->jobs};
    return vela_renderer_create(&desc, error);
}

int start_scene(void **state)
{
    stage *s = *state = calloc(1, sizeof *s);
    assert_non_null(s);
    s->jobs = vela_jobs_create(&(vela_jobs_desc){.workers = 2}, NULL);
    s->tasks = vela_task_graph_create(s->jobs, NULL);
    s->assets = vela_assets_create(NULL, NULL);
    s->scene = vela_scene_create(&(vela_scene_desc){s->assets}, NULL);
    vela_node camera = add_node(
        s,
        (vela_node_desc){.name = "Camera", .position = {0, 0, 10}, .camera = &(vela_camera){0, 4}});
    s->view = (vela_view){.width = SIDE,
                          .height = SIDE,
                          .camera = camera,
                          .samples = 1,
                          .tone_mapping = VELA_TONE_MAPPING_NONE,
                          .background = {true},
                          .ambient = {true},
                          .no_default_sun = true};
    return 0;
}

int start_stage(void **state)
{
    start_scene(state);
    stage *s = *state;
    vela_error error = {0};
    s->renderer = make_renderer(s, &error);
    return s->renderer ? 0 : vela_error_print(&error);
}

int end_stage(void **state)
{
    stage *s = *state;
    vela_renderer_destroy(s->renderer);
    vela_scene_destroy(s->scene);
    vela_assets_destroy(s->assets);
    vela_task_graph_destroy(s->tasks);
    vela_jobs_destroy(s->jobs);
    bool clean = !s->warnings && !s->memory.live_blocks;
    free(s);
    return !clean;
}

bool try_to_draw(stage *s, vela_error *error)
{
    vela_task_graph_clear(s->tasks);
    return vela_scene_update(s->scene, s->jobs, error) &&
           vela_renderer_schedule(s->renderer, s->tasks, (vela_task){0}, &s->view, error).id &&
           vela_task_graph_run(s->tasks, error) &&
           vela_renderer_read_pixels(s->renderer, s->pixels, sizeof s->pixels, error);
}

void draw(stage *s)
{
    vela_error error = {0};
    if (!try_to_draw(s, &error))
        fail_msg("%s", error.message);
}

vela_primitive square(void)
{
    static const vela_vec3 positions[] = {
        {-0.5f, -0.5f, 0}, {0.5f, -0.5f, 0}, {0.5f, 0.5f, 0}, {-0.5f, 0.5f, 0}};
    static const vela_vec3 normals[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    static const vela_vec2 uvs[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    return (vela_primitive){.vertex_count = 4,
                            .index_count = 6,
                            .indices = indices,
                            .positions = positions,
                            .normals = normals,
                            .uvs = {uvs}};
}

static vela_asset made(vela_asset asset, const vela_error *error)
{
    if (!asset.id)
        fail_msg("%s", error->message);
    return asset;
}

vela_asset make_mesh(stage *s, vela_primitive primitive)
{
    vela_error error;
    return made(vela_mesh_create(s->assets, &(vela_mesh){&primitive, 1}, &error), &error);
}

vela_asset make_effect(stage *s, vela_effect_desc desc)
{
    vela_error error;
    return made(vela_effect_create(s->assets, &desc, &error), &error);
}

vela_asset make_material(stage *s, vela_material material)
{
    vela_error error;
    return made(vela_material_create(s->assets, &material, &error), &error);
}

vela_asset make_texture(stage *s, uint32_t width, uint32_t height, const uint8_t *rgba)
{
    vela_error error;
    vela_texture texture = {width, height, VELA_PIXELS_RGBA8, rgba};
    return made(vela_texture_create(s->assets, &texture, &error), &error);
}

vela_material unlit(float red, float green, float blue, float alpha)
{
    vela_material material = vela_material_default();
    material.base_color = (vela_vec4){red, green, blue, alpha};
    material.alpha_mode = alpha < 1 ? VELA_ALPHA_BLEND : VELA_ALPHA_OPAQUE;
    material.unlit = true;
    return material;
}

vela_material matte(float grey)
{
    vela_material material = vela_material_default();
    material.base_color = (vela_vec4){grey, grey, grey, 1};
    material.specular = 0;
    return material;
}

vela_node add_node(stage *s, vela_node_desc desc)
{
    vela_error error;
    vela_node node = vela_node_create(s->scene, &desc, &error);
    if (!node.id)
        fail_msg("%s", error.message);
    return node;
}

vela_node show(stage *s, vela_primitive primitive, vela_material material)
{
    primitive.material = make_material(s, material);
    return add_node(s, (vela_node_desc){.scale = {2, 2, 2}, .mesh = make_mesh(s, primitive)});
}

vela_node add_light(stage *s, vela_light light, vela_vec3 back)
{
    vela_quat rotation = vela_quat_look(vela_vec3_scale(back, -1), (vela_vec3){0, 1, 0});
    return add_node(s, (vela_node_desc){.position = back, .rotation = rotation, .light = &light});
}

static float decode(uint8_t byte)
{
    float value = (float)byte / 255;
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

vela_vec4 color_at(const stage *s, float x, float y)
{
    const uint8_t *pixel = s->pixels[(int)((2 - y) * SIDE / 4)][(int)((2 + x) * SIDE / 4)];
    return (vela_vec4){decode(pixel[0]), decode(pixel[1]), decode(pixel[2]), (float)pixel[3] / 255};
}

static bool near(float found, float expected)
{
    return fabsf(found - expected) <= 0.005f + 0.03f * expected;
}

void check_color(const stage *s, float x, float y, vela_vec3 expected, const char *file, int line)
{
    vela_vec4 found = color_at(s, x, y);
    if (!near(found.x, expected.x) || !near(found.y, expected.y) || !near(found.z, expected.z))
        fail_msg("%s:%d: found %.3f %.3f %.3f, expected %.3f %.3f %.3f", file, line, found.x,
                 found.y, found.z, expected.x, expected.y, expected.z);
}

void assert_picture_near(const stage *s, const uint8_t *expected, int tolerance)
{
    const uint8_t *found = &s->pixels[0][0][0];
    for (size_t i = 0; i < sizeof s->pixels; i++)
        if (abs(found[i] - expected[i]) > tolerance)
            fail_msg("pixel %zu, %zu has %d and not %d", i / 4 % SIDE, i / 4 / SIDE, found[i],
                     expected[i]);
}
