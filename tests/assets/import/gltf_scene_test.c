#include "tests/assets/import/models.h"

#include <vela/edge.h>

static const vela_prefab *load_everything(fixture *test)
{
    vela_text file = model_of_everything();
    fixture_write(test, "m.glb", file.bytes, file.length);
    vela_text_free(&file);
    fixture_write_png(test, "side.png", 50);
    return vela_asset_prefab(test->assets, fixture_load(test, "/m.glb"));
}

static void the_default_scene_is_the_prefab(void **state)
{
    const vela_prefab *prefab = load_everything(*state);
    const int32_t parents[] = {-1, 0, 1, 1, 1, 0, 0, -1};
    assert_int_equal(prefab->node_count, 8);
    assert_memory_equal(prefab->parents, parents, sizeof parents);
    const vela_prefab_node *nodes = prefab->nodes;
    assert_near(nodes[0].shear->m[0][1], 1);

    assert_string_equal(prefab->names[1], "Crowd");
    assert_true(!nodes[1].mesh.id && nodes[4].mesh.id && !nodes[4].light);
    assert_vec3(prefab->transforms[4].position, 0, 1, 0);
    assert_true(nodes[1].light->type == VELA_LIGHT_SPOT && nodes[1].light->intensity == 5);
    assert_near(nodes[1].light->outer_cone, VELA_PI / 4);

    assert_null(nodes[5].shear);
    assert_vec3(prefab->transforms[5].position, 4, 5, 6);
    assert_vec3(prefab->transforms[5].scale, 2, 2, 2);
    assert_near(nodes[5].weights[0], 1);
    assert_true(nodes[5].camera->orthographic_height == 4 && nodes[5].camera->far_distance == 9);
    assert_true(nodes[6].camera->field_of_view == 1 && nodes[6].camera->far_distance == 0);
    assert_near(prefab->transforms[6].rotation.z, 1);

    assert_string_equal(prefab->names[7], "Apart"); /* Only as a joint. */
    assert_false(nodes[7].mesh.id);
}

static void skins_and_clips_count_nodes_as_their_prefab_does(void **state)
{
    fixture *test = *state;
    const vela_prefab *prefab = load_everything(test);
    const vela_skin *skin = vela_asset_skin(test->assets, prefab->nodes[5].skin);
    assert_true(skin->joint_count == 2 && skin->joints[0] == 6 && skin->joints[1] == 7);
    assert_true(skin->inverse_binds[0].m[0][3] == 7 && skin->inverse_binds[1].m[1][3] == 8);

    assert_int_equal(prefab->clips[0].id, fixture_load(test, "/m.glb#clip/Run").id);
    const vela_clip *clip = vela_asset_clip(test->assets, prefab->clips[0]);
    const uint32_t driven[] = {6, 2, 3, 4, 7};
    assert_true(clip->duration == 2.5f && clip->track_count == 5);
    for (int i = 0; i < 5; i++)
        assert_int_equal(clip->tracks[i].node, driven[i]);
    const vela_track *scale = &clip->tracks[0], *weights = &clip->tracks[1];
    assert_true(scale->target == VELA_TRACK_SCALE && scale->width == 3 && scale->values[3] == 1);
    assert_true(scale->interpolation == VELA_INTERPOLATION_STEP && scale->key_count == 3);
    assert_true(weights->target == VELA_TRACK_WEIGHTS && weights->width == 1);

    const vela_prefab *other =
        vela_asset_prefab(test->assets, fixture_load(test, "/m.glb#prefab/Other"));
    assert_true(other->node_count == 1 && other->nodes[0].mesh.id);
    assert_int_equal(other->clips[0].id, fixture_load(test, "/m.glb#clip/Run@Other").id);
    clip = vela_asset_clip(test->assets, other->clips[0]);
    assert_true(clip->track_count == 1 && clip->tracks[0].node == 0);
}

static void materials_keep_their_settings(void **state)
{
    fixture *test = *state;
    load_everything(test);
    const vela_material *paint =
        vela_asset_material(test->assets, fixture_load(test, "/m.glb#material/Paint"));
    assert_true(paint->alpha_mode == VELA_ALPHA_MASK && paint->alpha_cutoff == 0.25f);
    assert_true(paint->double_sided && paint->unlit && paint->normal_scale == 3);
    assert_true(paint->metallic == 1 && paint->roughness == 0.5f && paint->specular == 0.25f);
    assert_vec3(paint->emissive, 4, 2, 0);
    const vela_texture_slot *color = &paint->slots[VELA_SLOT_BASE_COLOR];
    vela_sampler sampler = {VELA_WRAP_CLAMP, VELA_WRAP_MIRROR, VELA_FILTER_NEAREST,
                            VELA_FILTER_LINEAR, VELA_FILTER_NEAREST};
    assert_memory_equal(&color->sampler, &sampler, sizeof sampler);
    assert_true(color->uv_set == 1 && color->offset.y == 2 && color->scale.x == 3 &&
                color->rotation == 5);
    assert_int_equal(color->texture.id, fixture_load(test, "/m.glb#texture/In").id);
    assert_memory_equal(vela_asset_texture(test->assets, color->texture)->pixels, "\x28\0\0\xff",
                        4);
    assert_int_equal(paint->slots[VELA_SLOT_NORMAL].texture.id, fixture_load(test, "/side.png").id);
}

static void what_is_optional_may_be_absent(void **state)
{
    fixture *test = *state;
    const vela_prefab *prefab = model_load(
        test, &(model){0},
        "'nodes':[{},{'children':[0]},{}],'images':[{'uri':'absent.webp'}],'textures':[{}],"
        "'materials':[{'emissiveTexture':{'index':0}}],'meshes':[{'primitives':[{'attributes':{}}]}"
        "]");
    assert_non_null(prefab);
    assert_int_equal(prefab->node_count, 3);
    assert_memory_equal(prefab->parents, ((int32_t[]){-1, 0, -1}), 12);
    assert_non_null(strstr(test->warning, "/m.glb: textures[0] is left out"));
    assert_int_equal(model_load(test, &(model){0}, "'scenes':[{}]")->node_count, 0);
}

static void uris_are_decoded_once(void **state)
{
    fixture *test = *state;
    const float positions[9] = {[4] = 2};
    fixture_write(test, "d/é 100%20.bin", positions, sizeof positions);
    static const char *const uris[] = {
        "%C3%a9%20100%2520.bin",
        ".\\\\\\u00e9 100%2520.BIN",
        "data:application/gltf-buffer;base64,AAAAAAAAAAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAAAAAA==",
        "DATA:;base64,AAAAAAAAAAAAAAAAAAAAAAAAA%45AAAAAAAAAAAAAAAAAAAAAAAA%3D%3D",
    };
    for (size_t i = 0; i < VELA_COUNT_OF(uris); i++) {
        char json[600];
        snprintf(
            json, sizeof json,
            "\xef\xbb\xbf{'asset':{'version':'2.1'},\r\n'buffers':[{'byteLength':36,'uri':'%s'}],"
            "'bufferViews':[{'buffer':0,'byteLength':36.0}],"
            "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':3}],"
            "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]}\r\n",
            uris[i]);
        model_write_json(test, "d/M.GLTF", json);
        fixture_reopen(test, NULL);
        vela_asset mesh = fixture_load(test, "/d/M.GLTF#mesh/unnamed");
        assert_vec3(vela_asset_mesh(test->assets, mesh)->bounds.max, 0, 2, 0);
        vela_vertex file = {fixture_load(test, "/d/M.GLTF").id};
        vela_vertex side = {vela_asset_find(test->assets, "/d/é 100%20.bin", NULL).id};
        assert_int_equal(
            vela_edge_exists(vela_assets_graph(test->assets), file, side, VELA_ASSET_READS), i < 2);
    }
}

static void a_deep_chain_needs_no_stack(void **state)
{
    vela_text nodes = {0};
    vela_text_append(&nodes, "'nodes':[{}");
    for (int i = 0; i < 100000; i++)
        vela_text_printf(&nodes, ",{'children':[%d]}", i);
    vela_text_append(&nodes, "]");
    const vela_prefab *prefab = model_load(*state, &(model){0}, nodes.bytes);
    vela_text_free(&nodes);
    assert_int_equal(prefab->parents[100000], 99999);
}

static void image_uris_are_decoded_once_and_relative_to_the_model(void **state)
{
    static const char *const cases[][2] = {
        {"Normal%20Map.png", "/my models/Normal Map.png"},
        {"Normal Map.png", "/my models/Normal Map.png"},
        {"Normal%2520Map.png", "/my models/Normal%20Map.png"},
        {"../%E2%9D%A4/木.png", "/❤/木.png"},
    };
    fixture *test = *state;
    fixture_write_png(test, "Normal Map.png", 0);
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++)
        fixture_write_png(test, cases[i][1] + 1, 0);
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        char json[300];
        snprintf(json, sizeof json,
                 "{'asset':{'version':'2.0'},'images':[{'uri':'%s'}],'textures':[{'source':0}],"
                 "'materials':[{'normalTexture':{'index':0}}]}",
                 cases[i][0]);
        model_write_json(test, "my models/Box ❤.gltf", json);
        fixture_reopen(test, NULL);
        const vela_material *material = vela_asset_material(
            test->assets, fixture_load(test, "/my models/Box ❤.gltf#material/unnamed"));
        assert_int_equal(material->slots[VELA_SLOT_NORMAL].texture.id,
                         fixture_load(test, cases[i][1]).id);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(the_default_scene_is_the_prefab),
        fixture_test(skins_and_clips_count_nodes_as_their_prefab_does),
        fixture_test(materials_keep_their_settings),
        fixture_test(what_is_optional_may_be_absent),
        fixture_test(uris_are_decoded_once),
        fixture_test(image_uris_are_decoded_once_and_relative_to_the_model),
        fixture_test(a_deep_chain_needs_no_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
