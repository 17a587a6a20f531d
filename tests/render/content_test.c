/* What is uploaded when, what is drawn meanwhile, and when it is freed. */
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <vela/edge.h>
#include <vela/executor.h>
#include <vela/shapes.h>

#include "render/content/catalog.h"
#include "render/renderer.h"
#include "tests/render/stage.h"

enum {
    BUDGET = 4096,
    TEXELS = 64, /* Along a side: four budgets. */
    EACH = 6,    /* Of each kind, in the random trial. */
};

/* A driver that is slow, small and watched. */
static struct driver {
    bool busy;
    GLint64 storage_bytes;
    int deleted_textures;
} driver;

static GLenum wait_for_fence(GLsync fence, GLbitfield flags, GLuint64 timeout)
{
    if (driver.busy && !timeout)
        return GL_TIMEOUT_EXPIRED;
    return ((PFNGLCLIENTWAITSYNCPROC)eglGetProcAddress("glClientWaitSync"))(fence, flags, timeout);
}

static void delete_textures(GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; i < count; i++)
        driver.deleted_textures += names[i] != 0;
    ((PFNGLDELETETEXTURESPROC)eglGetProcAddress("glDeleteTextures"))(count, names);
}

static void get_integer(GLenum name, GLint64 *value)
{
    ((PFNGLGETINTEGER64VPROC)eglGetProcAddress("glGetInteger64v"))(name, value);
    if (name == GL_MAX_SHADER_STORAGE_BLOCK_SIZE && driver.storage_bytes)
        *value = driver.storage_bytes;
}

static void *load_watched(const char *name)
{
    return !strcmp(name, "glClientWaitSync")   ? (void *)wait_for_fence
           : !strcmp(name, "glDeleteTextures") ? (void *)delete_textures
           : !strcmp(name, "glGetInteger64v")  ? (void *)get_integer
                                               : (void *)eglGetProcAddress(name);
}

static void use_driver(stage *s, struct driver wanted)
{
    driver = wanted;
    vela_renderer_destroy(s->renderer);
    s->renderer = vela_renderer_create(&(vela_renderer_desc){s->scene, load_watched}, NULL);
    assert_non_null(s->renderer);
}

static vela_texture plain(uint8_t red, uint8_t green)
{
    static uint8_t texels[TEXELS * TEXELS][4];
    for (size_t i = 0; i < VELA_COUNT_OF(texels); i++)
        memcpy(texels[i], (uint8_t[]){red, green, 0, 255}, 4);
    return (vela_texture){TEXELS, TEXELS, VELA_PIXELS_RGBA8, texels};
}

static vela_asset create_texture(stage *s, vela_texture texture)
{
    return vela_texture_create(s->assets, &texture, NULL);
}

static void replace_texture(stage *s, vela_asset asset, vela_texture texture)
{
    assert_true(vela_texture_replace(s->assets, asset, &texture, NULL));
}

static vela_material showing(vela_asset texture)
{
    vela_material material = unlit(1, 1, 1, 1);
    material.slots[VELA_SLOT_BASE_COLOR].texture = texture;
    return material;
}

/* Draws until all has arrived, and returns how many frames showed `red` and `green` before that. */
static int stream(stage *s, float red, float green)
{
    for (int frames = 0;; frames++) {
        draw(s);
        vela_render_statistics statistics = vela_renderer_statistics(s->renderer);
        assert_in_range(statistics.uploaded_bytes, 1, BUDGET);
        if (!statistics.waiting_uploads)
            return frames;
        assert_color(s, 0, 0, red, green, 0);
    }
}

static void a_first_frame_and_a_complete_one_ignore_the_budget(void **state)
{
    stage *s = *state;
    assert_true(vela_renderer_set_upload_budget(s->renderer, BUDGET, NULL));
    vela_asset texture = create_texture(s, plain(255, 0));
    show(s, square(), showing(texture));
    draw(s);
    assert_color(s, 0, 0, 1, 0, 0);
    draw(s);
    assert_int_equal(vela_renderer_statistics(s->renderer).uploaded_bytes, 0);

    replace_texture(s, texture, plain(0, 255));
    s->view.complete = true;
    draw(s);
    assert_color(s, 0, 0, 0, 1, 0);
    assert_int_equal(vela_renderer_statistics(s->renderer).uploaded_bytes, 4 * BUDGET);
}

static void the_last_whole_version_is_drawn_while_the_next_arrives(void **state)
{
    stage *s = *state;
    assert_true(vela_renderer_set_upload_budget(s->renderer, BUDGET, NULL));
    draw(s);
    vela_asset texture = create_texture(s, plain(255, 0));
    vela_asset material = make_material(s, showing(texture));
    add_node(s, (vela_node_desc){.mesh = make_mesh(s, square()), .material = material});
    assert_string_equal(vela_renderer_residence(s->renderer, texture), "/cpu");
    assert_int_equal(stream(s, 0, 0), 4);
    assert_color(s, 0, 0, 1, 0, 0);
    assert_string_equal(vela_renderer_residence(s->renderer, texture), "/gpu0/main");

    replace_texture(s, texture, plain(0, 255));
    assert_string_equal(vela_renderer_residence(s->renderer, texture), "/cpu");
    assert_int_equal(stream(s, 1, 0), 3);
    assert_color(s, 0, 0, 0, 1, 0);

    vela_material other = showing(create_texture(s, plain(255, 255)));
    other.base_color.y = 0.5f;
    assert_true(vela_material_replace(s->assets, material, &other, NULL));
    assert_int_equal(stream(s, 0, 1), 3);
    assert_color(s, 0, 0, 1, 0.5f, 0);
    assert_null(vela_renderer_residence(s->renderer, (vela_asset){0}));
}

static void what_changes_in_every_frame_is_not_starved(void **state)
{
    stage *s = *state;
    assert_true(vela_renderer_set_upload_budget(s->renderer, BUDGET, NULL));
    vela_asset texture = create_texture(s, plain(0, 0));
    show(s, square(), showing(texture));
    for (int frame = 0; frame < 3; frame++)
        draw(s);
    draw(s);
    uint64_t batches = s->renderer->catalog.revision;
    for (int frame = 0; frame < 5; frame++) {
        replace_texture(s, texture, plain(frame % 2 ? 255 : 0, 255));
        draw(s);
        assert_color(s, 0, 0, (float)(frame % 2), frame > 0, 0);
    }
    assert_int_equal(s->renderer->catalog.revision, batches); /* None had to be looked at. */
}

static void slices_add_up_to_the_whole(void **state)
{
    stage *s = *state;
    static uint8_t noise[2 * 70 * 50 * 8];
    uint64_t random = 5;
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)random_below(&random, 256);
    const vela_texture textures[] = {{70, 50, VELA_PIXELS_RGBA8, noise, 6},
                                     {70, 50, VELA_PIXELS_RGBA16, noise},
                                     {150, 97, VELA_PIXELS_BC7, noise, 3}};
    s->view.ambient.color = (vela_vec3){1, 1, 1};
    s->view.no_default_sun = false;
    s->view.full_detail = true; /* Only the complete frame would wait for levels. */
    for (size_t i = 0; i < VELA_COUNT_OF(textures); i++) {
        static uint8_t pictures[2][sizeof s->pixels];
        for (int sliced = 0; sliced < 2; sliced++) {
            vela_material material = showing(create_texture(s, textures[i]));
            material.unlit = false;
            vela_node node =
                add_node(s, (vela_node_desc){.mesh = vela_mesh_sphere(s->assets, 2, NULL),
                                             .material = make_material(s, material)});
            s->view.complete = !sliced;
            assert_true(vela_renderer_set_upload_budget(s->renderer, BUDGET + 1, NULL));
            if (sliced)
                assert_in_range(stream(s, 0, 0), 5, 100);
            else
                draw(s);
            memcpy(pictures[sliced], s->pixels, sizeof s->pixels);
            vela_node_destroy(s->scene, node, NULL);
        }
        assert_true(color_at(s, 0, 0).x + color_at(s, 1, 0).y + color_at(s, 0, 1).z > 0);
        assert_memory_equal(pictures[0], pictures[1], sizeof s->pixels);
    }
}

static void nothing_is_freed_until_its_fence_passes(void **state)
{
    stage *s = *state;
    use_driver(s, (struct driver){.busy = true});
    vela_asset texture = create_texture(s, plain(255, 0));
    show(s, square(), showing(texture));
    draw(s);
    driver.deleted_textures = 0;
    for (int frame = 0; frame < 3; frame++) {
        replace_texture(s, texture, plain(0, 255));
        draw(s);
    }
    assert_int_equal(driver.deleted_textures, 0);
    driver.busy = false;
    draw(s);
    assert_int_equal(driver.deleted_textures, 1);
    draw(s);
    assert_int_equal(driver.deleted_textures, 3);
}

static void a_frame_past_the_storage_limit_says_so_and_a_smaller_one_draws(void **state)
{
    stage *s = *state;
    use_driver(s, (struct driver){.storage_bytes = 48000});
    show(s, square(), unlit(0, 1, 0, 1));
    vela_node_desc desc = {.parent = add_node(s, (vela_node_desc){.position = {50, 0, 0}}),
                           .mesh = make_mesh(s, square())};
    for (int i = 0; i < 998; i++)
        add_node(s, desc);
    draw(s);
    add_node(s, desc);
    vela_error error;
    assert_false(try_to_draw(s, &error));
    assert_error(error, VELA_ERROR_LIMIT,
                 "transforms take 48048 bytes, and this device's storage buffers hold 48000");
    vela_node_destroy(s->scene, desc.parent, NULL);
    draw(s);
    assert_color(s, 0, 0, 0, 1, 0);
}

/* With no GPU */

typedef struct trial {
    stage *s;
    uint64_t random;
    vela_catalog catalog;
    vela_asset assets[VELA_CONTENT_KIND_COUNT][EACH];
    /* What the plans have done: by vertex, the bytes of its newest version, and whether it is
     * whole.
     */
    uint64_t received[64];
    bool whole[64];
} trial;

static vela_asset any(trial *t, vela_content_kind kind)
{
    return t->assets[kind][random_below(&t->random, EACH)];
}

static void write_asset(trial *t, vela_content_kind kind, vela_asset *asset)
{
    vela_assets *assets = t->s->assets;
    vela_texture texture = plain(0, 0);
    texture.height = 1 + random_below(&t->random, TEXELS);
    vela_material material = showing(any(t, VELA_CONTENT_TEXTURE));
    vela_primitive primitive = square();
    primitive.material = any(t, VELA_CONTENT_MATERIAL);
    vela_mesh mesh = {&primitive, 1};
    if (!asset->id)
        *asset = kind == VELA_CONTENT_TEXTURE    ? vela_texture_create(assets, &texture, NULL)
                 : kind == VELA_CONTENT_MATERIAL ? vela_material_create(assets, &material, NULL)
                                                 : vela_mesh_create(assets, &mesh, NULL);
    else
        assert_true(
            kind == VELA_CONTENT_TEXTURE    ? vela_texture_replace(assets, *asset, &texture, NULL)
            : kind == VELA_CONTENT_MATERIAL ? vela_material_replace(assets, *asset, &material, NULL)
                                            : vela_mesh_replace(assets, *asset, &mesh, NULL));
}

/* Plays the back end for one frame, and returns the number of uploads. */
static uint32_t check_plan(trial *t)
{
    vela_content_graph *content = &t->catalog.content;
    assert_true(vela_content_graph_refresh(content, BUDGET, NULL));
    for (uint32_t i = 0; i < content->waiting.count; i++)
        t->whole[vela_vertex_index(content->waiting.items[i])] = false;
    assert_true(vela_catalog_plan(&t->catalog, NULL));
    uint64_t bytes = 0;
    uint32_t count = content->uploads.count;
    for (uint32_t i = 0; i < count; i++) {
        vela_upload upload = content->uploads.items[i];
        const vela_content_item *item = vela_content_graph_item(content, upload.vertex);
        uint32_t index = vela_vertex_index(upload.vertex);
        for (vela_edge edge = vela_edges(content->graph, upload.vertex, VELA_OUT);
             vela_edge_next(&edge);)
            assert_true(t->whole[vela_vertex_index(edge.to)]);
        assert_true(!upload.first || upload.first == t->received[index]);
        assert_int_equal(upload.last, upload.end == item->size);
        t->received[index] = upload.end;
        t->whole[index] = upload.last;
        bytes += item->restless ? 0 : upload.end - upload.first;
    }
    assert_in_range(bytes, 0, BUDGET);
    content->uploads.count = 0;
    return count;
}

static void plans_keep_to_order_and_budget_and_touch_only_what_changed(void **state)
{
    trial t = {*state, 7};
    vela_shading shading;
    assert_true(vela_shading_start(&shading, t.s->assets, test_allocator(&t.s->memory),
                                   (vela_logger){0}, NULL) &&
                vela_catalog_start(&t.catalog, &shading, TEXELS, NULL));
    for (vela_content_kind kind = 0; kind < VELA_CONTENT_KIND_COUNT; kind++)
        for (int i = 0; i < EACH; i++)
            write_asset(&t, kind, &t.assets[kind][i]);
    for (int i = 0; i < EACH; i++)
        assert_true(vela_catalog_find_mesh(&t.catalog, t.assets[VELA_CONTENT_MESH][i], NULL));
    for (int frame = 0; frame < 500; frame++) {
        vela_content_kind kind = random_below(&t.random, VELA_CONTENT_KIND_COUNT);
        write_asset(&t, kind, &t.assets[kind][random_below(&t.random, EACH)]);
        check_plan(&t);
    }
    while (check_plan(&t))
        continue;
    for (int i = 0; i < EACH; i++)
        assert_true(vela_catalog_is_current(&t.catalog, t.assets[VELA_CONTENT_MESH][i]));

    vela_material material = unlit(1, 0, 0, 1);
    vela_asset used =
        vela_asset_mesh(t.s->assets, any(&t, VELA_CONTENT_MESH))->primitives->material;
    assert_true(vela_material_replace(t.s->assets, used, &material, NULL));
    assert_int_equal(check_plan(&t), 1);

    for (int kind = VELA_CONTENT_KIND_COUNT; kind--;)
        for (int i = 0; i < EACH; i++)
            assert_true(vela_asset_unload(t.s->assets, t.assets[kind][i], NULL));
    for (int frame = 0; frame < 2; frame++)
        check_plan(&t);
    assert_int_equal(vela_graph_vertex_count(t.catalog.content.graph), 0);
    assert_int_equal(t.catalog.retired.count, t.catalog.geometry.taken);
    vela_catalog_end(&t.catalog);
    vela_shading_free(&shading);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(a_first_frame_and_a_complete_one_ignore_the_budget),
        picture_test(the_last_whole_version_is_drawn_while_the_next_arrives),
        picture_test(what_changes_in_every_frame_is_not_starved),
        picture_test(slices_add_up_to_the_whole),
        picture_test(nothing_is_freed_until_its_fence_passes),
        picture_test(a_frame_past_the_storage_limit_says_so_and_a_smaller_one_draws),
        scene_test(plans_keep_to_order_and_budget_and_touch_only_what_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
