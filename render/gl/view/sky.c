/* Runs sky_light.pipeline when the sky changes, and binds what it made. */
#include "render/gl/gl.h"
#include "render/plan/file.h"
#include "render/shader/builtin.h"

#include <math.h>
#include <vela/path.h>

enum {
    LEVELS = 6, /* Those that the pipeline blurs. */
    /* The default sky is smooth, and is made again as the sun moves. An image may hold a sun. */
    DEFAULT_SIDE = 128,
    DEFAULT_RAYS = 8,
    BLURRED_IMAGE_SIDE = 256,
    IMAGE_RAYS = 96,
    LARGEST_SIDE = 2048,
};

/* The sun moves this far, in radians, before the default sky follows. Its disc always does. */
#define SUN_STEP 0.005f

/* As VelaHarmonics in frame.glsl. */
typedef struct harmonics {
    vela_vec4 mean, spot_direction, spot_light, factors[9];
} harmonics;

/* It must not move. */
typedef struct vela_gl_made_sky {
    vela_pipeline pipeline;
    vela_plan plan;
    vela_resources resources;
    vela_render_graph graph;
    uint64_t version;
    vela_vec3 sun;
    GLuint image, blurred, harmonics; /* The resources own them. */
} made_sky;

static void destroy(vela_gl *gl, made_sky *sky)
{
    if (!sky)
        return;
    vela_render_graph_free(&sky->graph);
    vela_resources_free(&sky->resources);
    vela_plan_free(&sky->plan);
    vela_pipeline_free(&sky->pipeline);
    vela_free(&gl->allocator, sky);
}

static vela_resource *resource_named(const made_sky *sky, vela_lifetime lifetime, const char *name)
{
    const vela_resources *resources = &sky->resources;
    return vela_resource_at(
        resources,
        vela_vertex_find_child(resources->graph, resources->folders[lifetime], name, strlen(name)));
}

static void resize(made_sky *sky, const char *name, uint32_t side)
{
    vela_resource_desc *desc = &vela_pipeline_resource(&sky->pipeline, name)->desc;
    desc->width = desc->height = side;
}

/* A power of two, so that its mipmaps halve exactly. A face spans a quarter of a panorama, but its
 * texels are widest in the middle. */
static uint32_t side_for(const vela_sky_source *source)
{
    uint32_t side = source->image_count ? BLURRED_IMAGE_SIDE : DEFAULT_SIDE;
    uint32_t width = source->image_count ? source->images[0]->width : 0;
    while (side < LARGEST_SIDE && side < (source->image_count == 1 ? width / 3 : width))
        side *= 2;
    return side;
}

static bool bind_graph(vela_gl *gl, made_sky *sky, const vela_sky_source *source, vela_error *error)
{
    const char *name = "sky_light.pipeline", *text;
    size_t size;
    if (!vela_pipeline_start(&sky->pipeline, gl->allocator, error) ||
        !vela_shader_files_read((void *)vela_builtin_files, name, &text, &size, error) ||
        !vela_pipeline_read(&sky->pipeline, text, size, name, NULL, error) ||
        !vela_pipeline_check_declarations(&sky->pipeline, error))
        return false;
    resize(sky, "image", side_for(source));
    resize(sky, "blurred", VELA_MIN(side_for(source), BLURRED_IMAGE_SIDE));
    vela_pipeline_switch(&sky->pipeline, "panorama")->on = source->image_count == 1;
    vela_pipeline_switch(&sky->pipeline, "faces")->on = source->image_count > 1;
    sky->resources = (vela_resources){.release = vela_gl_release_resource, .user = gl};
    sky->graph = (vela_render_graph){
        .resources = &sky->resources, .release = vela_gl_release_step, .user = gl};
    vela_bound_camera none = {&sky->plan, {0, 1, 1, 1}, .blank = true};
    return vela_plan_compile(&sky->plan, &sky->pipeline, vela_pipeline_switched(&sky->pipeline),
                             gl->allocator, error) &&
           vela_resources_start(&sky->resources, gl->allocator, error) &&
           vela_render_graph_start(&sky->graph, gl->allocator, error) &&
           vela_render_graph_add_camera(&sky->graph, none, error) &&
           vela_render_graph_bind(&sky->graph, error);
}

static vela_vertex flow_of(const made_sky *sky)
{
    return vela_render_graph_flow(&sky->graph, 0, sky->pipeline.entries.items);
}

static bool run(vela_gl *gl, made_sky *sky, vela_gl_frame frame, const vela_sky_source *source,
                vela_error *error)
{
    vela_values *values = &gl->shading->values;
    float side = (float)resource_named(sky, VELA_PERSISTENT, "blurred")->shape.width;
    float rays = source->image_count ? IMAGE_RAYS : DEFAULT_RAYS;
    float overlap = source->image_count ? 1 : 0.5f;
    frame.graph = &sky->graph;
    if (!vela_values_set(values, "/vela/sky/tint", &source->tint.x, 3, 0, error) ||
        !vela_values_set(values, "/vela/sky/turn", &source->turn.x, 4, 0, error) ||
        !vela_values_set(values, "/vela/sky/side", &side, 1, 0, error) ||
        !vela_values_set(values, "/vela/sky/last_level", &(float){LEVELS - 1}, 1, 0, error) ||
        !vela_values_set(values, "/vela/sky/rays", &rays, 1, 0, error) ||
        !vela_values_set(values, "/vela/sky/overlap", &overlap, 1, 0, error) ||
        !vela_gl_run_flow(gl, &frame, flow_of(sky), error))
        return false;
    /* The frame's own graph knows nothing of these writes. */
    gl->api.MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT);
    sky->sun = (vela_vec3){source->sun.x, source->sun.y, source->sun.z};
    return true;
}

/* The caller deletes `textures`, even if this fails. */
static bool import_images(vela_gl *gl, made_sky *sky, const vela_sky_source *source,
                          GLuint *textures, vela_error *error)
{
    static const char *const faces[] = {"right", "left", "top", "bottom", "back", "front"};
    bool panorama = source->image_count == 1;
    for (uint32_t i = 0; i < source->image_count; i++) {
        const vela_texture *image = source->images[i];
        GLuint texture = textures[i] = vela_gl_make_texture(gl, image, VELA_TEXTURE_COLOR, error);
        if (!texture || !vela_gl_fill_texture(gl, texture, image, VELA_TEXTURE_COLOR, 0,
                                              vela_texture_size(image), error))
            return false;
        gl->api.TextureParameteri(texture, GL_TEXTURE_WRAP_S,
                                  panorama ? GL_REPEAT : GL_CLAMP_TO_EDGE);
        resource_named(sky, VELA_IMPORTED, panorama ? "panorama" : faces[i])->gl_name = texture;
    }
    return true;
}

/* The last sky stays if this fails. */
static bool replace(vela_gl *gl, const vela_gl_frame *frame, const vela_sky_source *source,
                    vela_error *error)
{
    made_sky *sky = vela_allocate_zeroed(&gl->allocator, 1, sizeof *sky);
    if (!sky)
        return vela_fail_memory(error);
    GLuint textures[VELA_SKY_FACES] = {0};
    bool ok = bind_graph(gl, sky, source, error) &&
              import_images(gl, sky, source, textures, error) &&
              vela_gl_realize_flow(gl, &sky->graph, flow_of(sky), error) &&
              run(gl, sky, *frame, source, error);
    gl->api.DeleteTextures(VELA_SKY_FACES, textures);
    destroy(gl, ok ? gl->sky.made : sky);
    if (!ok)
        return vela_error_prefix(error, "the sky");
    sky->version = source->version;
    sky->image = resource_named(sky, VELA_PERSISTENT, "image")->gl_name;
    sky->blurred = resource_named(sky, VELA_PERSISTENT, "blurred")->gl_name;
    sky->harmonics = resource_named(sky, VELA_PERSISTENT, "harmonics")->gl_name;
    gl->api.TextureParameteri(sky->blurred, GL_TEXTURE_MAX_LEVEL, LEVELS - 1);
    gl->sky.made = sky;
    return true;
}

static void fill_even_light(vela_gl *gl, vela_vec3 color)
{
    vela_vec4 light = {color.x, color.y, color.z, 1};
    harmonics even = {light, .factors = {light}};
    gl->api.ClearTexImage(gl->sky.even_cube, 0, GL_RGBA, GL_FLOAT, &light);
    gl->api.NamedBufferSubData(gl->sky.even_harmonics, 0, sizeof even, &even);
    gl->sky.even_color = color;
}

static void make_tables(vela_gl *gl)
{
    const GladGLContext *api = &gl->api;
    vela_gl_sky *sky = &gl->sky;
    vela_vec2 response[VELA_RESPONSE_SIZE * VELA_RESPONSE_SIZE];
    vela_specular_response(response);
    api->CreateTextures(GL_TEXTURE_2D, 1, &sky->response);
    api->TextureStorage2D(sky->response, 1, GL_RG16F, VELA_RESPONSE_SIZE, VELA_RESPONSE_SIZE);
    api->TextureSubImage2D(sky->response, 0, 0, 0, VELA_RESPONSE_SIZE, VELA_RESPONSE_SIZE, GL_RG,
                           GL_FLOAT, response);
    api->TextureParameteri(sky->response, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    api->TextureParameteri(sky->response, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    api->TextureParameteri(sky->response, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    api->CreateTextures(GL_TEXTURE_CUBE_MAP, 1, &sky->even_cube);
    api->TextureStorage2D(sky->even_cube, 1, GL_RGBA32F, 1, 1);
    api->CreateBuffers(1, &sky->even_harmonics);
    api->NamedBufferStorage(sky->even_harmonics, sizeof(harmonics), NULL, GL_DYNAMIC_STORAGE_BIT);
    fill_even_light(gl, (vela_vec3){0});
}

void vela_gl_bind_sky(vela_gl *gl)
{
    const vela_shading *shading = gl->shading;
    const vela_gl_sky *sky = &gl->sky;
    if (!sky->response)
        make_tables(gl);
    const made_sky *light = sky->even ? NULL : sky->made;
    gl->api.BindTextureUnit(shading->sky_image_binding,
                            sky->made ? sky->made->image : sky->even_cube);
    gl->api.BindTextureUnit(shading->sky_binding, light ? light->blurred : sky->even_cube);
    gl->api.BindTextureUnit(shading->response_binding, sky->response);
    gl->api.BindBufferBase(GL_UNIFORM_BUFFER, shading->harmonics_binding,
                           light ? light->harmonics : sky->even_harmonics);
}

bool vela_gl_update_sky(vela_gl *gl, const vela_gl_frame *frame, const vela_view *view,
                        const vela_sky_source *source, vela_error *error)
{
    vela_gl_sky *sky = &gl->sky;
    if (!sky->response)
        make_tables(gl);
    sky->even = view->ambient.enabled;
    if (sky->even &&
        vela_vec3_length(vela_vec3_subtract(view->ambient.color, sky->even_color)) != 0)
        fill_even_light(gl, view->ambient.color);
    if (!source)
        return true;
    bool kept = sky->made && (source->stays || source->version == sky->made->version);
    vela_vec4 sun = source->sun;
    sun.w = (kept ? sky->made->version : source->version) ? 0 : sun.w;
    if (!vela_values_set(&gl->shading->values, "/vela/sun", &sun.x, 4, 0, error))
        return false;
    if (!kept)
        return replace(gl, frame, source, error);
    vela_vec3 moved = vela_vec3_subtract((vela_vec3){sun.x, sun.y, sun.z}, sky->made->sun);
    return sky->made->version || vela_vec3_length(moved) < SUN_STEP ||
           run(gl, sky->made, *frame, source, error);
}

void vela_gl_free_sky(vela_gl *gl)
{
    destroy(gl, gl->sky.made);
    gl->api.DeleteTextures(2, (GLuint[]){gl->sky.response, gl->sky.even_cube});
    gl->api.DeleteBuffers(1, &gl->sky.even_harmonics);
}
