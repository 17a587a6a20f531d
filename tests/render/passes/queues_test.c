/* Edits a scene at random, and compares the commands of each frame with a walk over its nodes. */
#include "render/frame/queues.h"

#include "tests/render/stage.h"

#include <math.h>
#include <vela/shapes.h>

enum {
    NODES = 20000, /* Enough for several threads. */
    MESHES = 3,
    MATERIALS = 4,
    SEEN_LAYERS = 3,
};

typedef struct trial {
    stage *s;
    uint64_t random;
    vela_asset meshes[MESHES], materials[MATERIALS];
    vela_node nodes[NODES]; /* Each is at a depth that tells which it is. */
    bool drawn[NODES];
    uint32_t last_mode, last_glass;

    vela_shading shading;
    vela_catalog catalog;
    vela_objects objects;
    vela_visible visible;
    vela_queues queues;
} trial;

static float depth_of(uint32_t number)
{
    return (float)number / 32 - 700;
}

/* Wholly in view or wholly out of it, and mirrored half the time. */
static void place(trial *t, uint32_t number)
{
    vela_transform transform = vela_transform_identity();
    transform.position = (vela_vec3){random_below(&t->random, 3) ? 0 : 50, 0, depth_of(number)};
    transform.scale.y = random_below(&t->random, 2) ? 1 : -1;
    vela_node_set_transform(t->s->scene, t->nodes[number], &transform);
}

static vela_mesh_instance random_instance(trial *t)
{
    vela_asset mesh = t->meshes[random_below(&t->random, MESHES)];
    return (vela_mesh_instance){mesh, t->materials[random_below(&t->random, MATERIALS)]};
}

static void spawn(trial *t, uint32_t number)
{
    vela_mesh_instance instance = random_instance(t);
    t->nodes[number] =
        add_node(t->s, (vela_node_desc){.mesh = instance.mesh, .material = instance.material});
    place(t, number);
}

static vela_material random_material(trial *t)
{
    vela_material material = vela_material_default();
    material.alpha_mode = random_below(&t->random, 3);
    material.double_sided = random_below(&t->random, 2);
    return material;
}

static void edit(trial *t)
{
    vela_scene *scene = t->s->scene;
    vela_component mesh = vela_scene_builtins(scene)->mesh;
    uint32_t number = random_below(&t->random, NODES);
    vela_node node = t->nodes[number];
    vela_mesh_instance instance = random_instance(t);
    switch (random_below(&t->random, 6)) {
    case 0:
        vela_node_destroy(scene, node, NULL);
        spawn(t, number);
        break;
    case 1:
        vela_component_remove(vela_scene_graph(scene), node, mesh, NULL);
        break;
    case 2:
        vela_component_set(vela_scene_graph(scene), node, mesh, &instance, NULL);
        break;
    case 3:
        vela_node_set_enabled(scene, node, random_below(&t->random, 2), NULL);
        break;
    case 4:
        vela_node_set_layers(scene, node, 1u << random_below(&t->random, 3), NULL);
        break;
    default:
        place(t, number);
    }
}

static const vela_mesh_instance *instance_of(const trial *t, uint32_t number)
{
    return vela_component_get(vela_scene_graph(t->s->scene), t->nodes[number],
                              vela_scene_builtins(t->s->scene)->mesh);
}

static void check_instance(trial *t, const vela_draw_call *call, const vela_draw_command *command,
                           vela_instance drawn)
{
    vela_affine found, *world = &found;
    vela_objects_read_worlds(&t->objects, (vela_range){drawn.object, 1}, world, 0);
    uint32_t number = (uint32_t)lrintf((world->m[2][3] - depth_of(0)) * 32);
    const vela_mesh_instance *instance = instance_of(t, number);
    assert_true(instance && !t->drawn[number]);
    t->drawn[number] = true;

    const vela_material *material = vela_asset_material(t->s->assets, instance->material);
    assert_int_equal(vela_catalog_material(&t->catalog, drawn.material)->asset.id,
                     instance->material.id);
    assert_int_equal(command->index_count,
                     vela_asset_mesh(t->s->assets, instance->mesh)->primitives->index_count);
    assert_int_equal(call->mirrored,
                     vela_node_transform(t->s->scene, t->nodes[number]).scale.y < 0);
    assert_int_equal(call->state->alpha_mode, material->alpha_mode);
    assert_true(material->alpha_mode >= t->last_mode);
    t->last_mode = material->alpha_mode;
    if (material->alpha_mode == VELA_ALPHA_BLEND) {
        assert_true(number >= t->last_glass);
        t->last_glass = number;
    }
}

static bool check_call(void *user, const vela_draw_call *call, vela_error *error)
{
    (void)error;
    trial *t = user;
    const vela_draw_command *command = &t->queues.commands.items[call->first_command];
    for (uint32_t left = call->command_count; left; left--, command++)
        for (uint32_t i = 0; i < command->instance_count; i++)
            check_instance(t, call, command,
                           t->visible.instances.items[command->first_instance + i]);
    return true;
}

static void check_frame(trial *t)
{
    stage *s = t->s;
    vela_viewpoint viewpoint;
    assert_true(vela_scene_update(s->scene, s->jobs, NULL));
    vela_camera camera = *(const vela_camera *)vela_component_get(
        vela_scene_graph(s->scene), s->view.camera, vela_scene_builtins(s->scene)->camera);
    assert_null(vela_viewpoint_find(s->scene, s->view.camera, &camera, 1, &viewpoint));
    viewpoint.layers = SEEN_LAYERS;
    assert_true(vela_objects_update(&t->objects, s->jobs, UINT64_MAX, NULL) &&
                vela_visible_find(&t->visible, &t->objects,
                                  (vela_sight){&viewpoint.frustum, .layers = viewpoint.layers},
                                  s->jobs, NULL) &&
                vela_queues_fill(&t->queues, &t->visible, &t->objects, &viewpoint, NULL));

    memset(t->drawn, 0, sizeof t->drawn);
    t->last_mode = t->last_glass = 0;
    assert_true(vela_queues_draw(&t->queues, vela_queues_branch(&t->queues, "/solid", NULL),
                                 check_call, t, NULL) &&
                vela_queues_draw(&t->queues, vela_queues_branch(&t->queues, "/blend", NULL),
                                 check_call, t, NULL));
    for (uint32_t i = 0; i < NODES; i++)
        assert_int_equal(t->drawn[i],
                         instance_of(t, i) &&
                             vela_node_visible_layers(s->scene, t->nodes[i]) & SEEN_LAYERS &&
                             vela_node_world_position(s->scene, t->nodes[i]).x == 0);

    const vela_queue *opaque = vela_component_get(
        t->queues.graph, t->queues.by_number.items[VELA_ALPHA_OPAQUE], t->queues.leaf);
    assert_in_range(opaque->calls.count, 0, 4); /* One side or two, mirrored or not. */
}

static void commands_draw_just_what_the_scene_shows(void **state)
{
    stage *s = *state;
    trial *t = test_calloc(1, sizeof *t);
    t->s = s;
    t->meshes[0] = vela_mesh_box(s->assets, 1, 1, 1, NULL);
    t->meshes[1] = vela_mesh_sphere(s->assets, 1, NULL);
    t->meshes[2] = vela_mesh_plane(s->assets, 1, 1, NULL);
    for (int i = 0; i < MATERIALS; i++)
        t->materials[i] = make_material(s, random_material(t));
    for (uint32_t i = 0; i < NODES; i++)
        spawn(t, i);
    assert_true(vela_shading_start(&t->shading, s->assets, test_allocator(&s->memory),
                                   (vela_logger){0}, NULL) &&
                vela_catalog_start(&t->catalog, &t->shading, 16, NULL));
    assert_true(vela_objects_start(&t->objects, s->scene, &t->catalog, NULL) &&
                vela_queues_start(&t->queues, t->catalog.allocator, NULL));

    for (int frame = 0; frame < 16; frame++) {
        check_frame(t);
        for (int i = 0; i < NODES / 10; i++)
            edit(t);
        vela_material material = random_material(t);
        if (frame % 2)
            vela_material_replace(s->assets, t->materials[frame / 2 % MATERIALS], &material, NULL);
    }
    for (uint32_t i = 0; i < NODES; i++)
        vela_node_destroy(s->scene, t->nodes[i], NULL);
    assert_int_equal(t->objects.end, 1);
    assert_int_equal(vela_table_next(&t->catalog.batches, 0), 0);

    vela_queues_free(&t->queues);
    vela_visible_free(&t->catalog.allocator, &t->visible);
    vela_objects_free(&t->objects);
    vela_catalog_end(&t->catalog);
    vela_shading_free(&t->shading);
    test_free(t);
}

static void count_message(void *user, vela_log_level level, const char *message)
{
    *(int *)user += level == VELA_LOG_WARNING && strstr(message, "2x1");
}

static void a_texture_past_the_limit_is_left_out_with_one_warning(void **state)
{
    stage *s = *state;
    int warnings = 0;
    vela_catalog catalog;
    vela_shading shading;
    assert_true(vela_shading_start(&shading, s->assets, test_allocator(&s->memory),
                                   (vela_logger){count_message, &warnings}, NULL) &&
                vela_catalog_start(&catalog, &shading, 1, NULL));
    vela_material material = vela_material_default();
    material.slots[VELA_SLOT_BASE_COLOR].texture = make_texture(s, 2, 1, (uint8_t[8]){0});
    uint32_t number = vela_catalog_find_material(&catalog, make_material(s, material), NULL);
    assert_true(number && vela_content_graph_refresh(&catalog.content, UINT64_MAX, NULL));
    assert_int_equal(vela_catalog_material(&catalog, number)->state.features, 0);
    assert_int_equal(warnings, 1);
    vela_catalog_end(&catalog);
    vela_shading_free(&shading);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(commands_draw_just_what_the_scene_shows),
        scene_test(a_texture_past_the_limit_is_left_out_with_one_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
