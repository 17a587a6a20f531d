/* glTF's material extensions: from files, through a pack, to the picture. */
#include <vela/asset_type.h>
#include <vela/cook.h>
#include <vela/effect.h>
#include <vela/loading.h>
#include <vela/project.h>
#include <vela/shapes.h>

#include "tests/assets/fixture.h"
#include "tests/render/stage.h"

#include <stdio.h>

static vela_material black_mirror(void)
{
    vela_material material = vela_material_default();
    material.base_color = (vela_vec4){0, 0, 0, 1};
    material.roughness = 0;
    return material;
}

static vela_material glass(void)
{
    vela_material material = vela_material_default();
    material.roughness = material.specular = 0;
    material.transmission = 1;
    return material;
}

/* Leaves the scene as it was. */
static void draw_square(stage *s, vela_material material)
{
    vela_node node = show(s, square(), material);
    draw(s);
    vela_node_destroy(s->scene, node, NULL);
}

/* The left half has the texel, and the right half is white. */
static void set_map(stage *s, vela_material *material, vela_slot slot, uint8_t red, uint8_t green,
                    uint8_t blue, uint8_t alpha)
{
    const uint8_t texels[] = {red, green, blue, alpha, 255, 255, 255, 255};
    material->slots[slot].texture = make_texture(s, 2, 1, texels);
    material->slots[slot].sampler.magnify = VELA_FILTER_NEAREST;
}

static void the_index_and_the_tint_set_what_is_mirrored(void **state)
{
    stage *s = *state;
    s->view.ambient.color = (vela_vec3){2, 2, 2};
    vela_material material = black_mirror();
    material.ior = 3;
    draw_square(s, material);
    assert_grey(s, 0, 0, 2 * 0.25f);
    material.specular_color = (vela_vec3){1, 0.5f, 1};
    set_map(s, &material, VELA_SLOT_SPECULAR_COLOR, 255, 255, 188, 0);
    set_map(s, &material, VELA_SLOT_SPECULAR, 0, 0, 0, 128);
    draw_square(s, material);
    assert_color(s, 0.5f, 0, 0.5f, 0.25f, 0.5f);
    assert_color(s, -0.5f, 0, 0.25f, 0.125f, 0.125f);
}

static void a_clear_coat_mirrors_by_its_own_normal_and_roughness(void **state)
{
    stage *s = *state;
    s->view.ambient.color = (vela_vec3){10, 10, 10};
    vela_material material = matte(0);
    material.emissive = (vela_vec3){0.5f, 0, 0};
    material.clearcoat = 1;
    set_map(s, &material, VELA_SLOT_CLEARCOAT, 0, 255, 255, 255);
    draw_square(s, material);
    assert_color(s, -0.5f, 0, 0.5f, 0, 0);
    assert_color(s, 0.5f, 0, 0.4f + 0.48f, 0.4f, 0.4f);

    /* Seen along the light, GGX peaks at F / (4 pi roughness^4). */
    s->view.ambient.color = (vela_vec3){0};
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, VELA_PI}, (vela_vec3){0, 0, 1});
    material = matte(0);
    material.clearcoat = material.clearcoat_roughness = 1;
    set_map(s, &material, VELA_SLOT_CLEARCOAT_ROUGHNESS, 0, 102, 0, 0);
    set_map(s, &material, VELA_SLOT_NORMAL, 220, 128, 220, 255);
    draw_square(s, material);
    assert_grey(s, -0.5f, 0, 0.01f / powf(0.4f, 4));
    assert_grey(s, 0.5f, 0, 0.01f);
    set_map(s, &material, VELA_SLOT_CLEARCOAT_NORMAL, 220, 128, 220, 255);
    draw_square(s, material);
    assert_grey(s, -0.5f, 0, 0);
}

static void sheen_shows_at_the_edge(void **state)
{
    stage *s = *state;
    vela_material material = matte(0);
    material.sheen_color = (vela_vec3){1, 1, 0};
    material.sheen_roughness = 1;
    set_map(s, &material, VELA_SLOT_SHEEN_COLOR, 0, 255, 255, 255);
    set_map(s, &material, VELA_SLOT_SHEEN_ROUGHNESS, 0, 0, 0, 50);
    s->view.ambient.color = (vela_vec3){1, 1, 1};
    draw_square(s, material);
    assert_color(s, -0.5f, 0, 0, 0, 0);
    assert_color(s, 0.5f, 0, 0.13f, 0.13f, 0);

    material = matte(0);
    material.sheen_color = (vela_vec3){1, 0, 0};
    material.sheen_roughness = 0.4f;
    add_node(s, (vela_node_desc){.mesh = vela_mesh_sphere(s->assets, 2, NULL),
                                 .material = make_material(s, material)});
    s->view.ambient.color = (vela_vec3){0};
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, 2}, (vela_vec3){0, 0, 1});
    draw(s);
    assert_color(s, 0, 0, 0, 0, 0);
    assert_true(color_at(s, 1.8f, 0).x > 0.2f && color_at(s, 1.8f, 0).y == 0);
}

/* Red on the left and green on the right. */
static void add_backdrop(stage *s)
{
    vela_node_set_position(s->scene, show(s, square(), unlit(1, 0, 0, 1)), (vela_vec3){-1, 0, -3});
    vela_node_set_position(s->scene, show(s, square(), unlit(0, 1, 0, 1)), (vela_vec3){1, 0, -3});
}

static void glass_shows_what_is_behind_it_tinted_and_blurred(void **state)
{
    stage *s = *state;
    add_backdrop(s);
    vela_material material = glass();
    material.base_color = (vela_vec4){0.5f, 1, 1, 1};
    for (s->view.samples = 4; s->view.samples; s->view.samples /= 4) {
        draw_square(s, material);
        assert_color(s, -0.1f, 0, 0.5f, 0, 0);
        assert_color(s, 0.1f, 0, 0, 1, 0);
    }
    s->view.samples = 1;

    material.roughness = 0.5f;
    draw_square(s, material);
    assert_true(color_at(s, -0.1f, 0).y > 0.2f && color_at(s, 0.1f, 0).x > 0.1f);

    material = glass();
    set_map(s, &material, VELA_SLOT_TRANSMISSION, 64, 255, 255, 255);
    draw_square(s, material);
    assert_color(s, -0.5f, 0, 0.25f, 0, 0);
    assert_color(s, 0.5f, 0, 0, 1, 0);

    /* What is blended in front stays there. */
    vela_node_set_position(s->scene, show(s, square(), unlit(0, 0, 1, 0.5f)), (vela_vec3){0, 0, 1});
    draw_square(s, glass());
    assert_color(s, 0.5f, 0, 0, 0.5f, 0.5f);
}

static void a_volume_bends_and_absorbs(void **state)
{
    stage *s = *state;
    add_backdrop(s);
    vela_material material = glass();
    material.thickness = 1; /* Two metres, by the node's scale. */
    material.attenuation_color = (vela_vec3){0.5f, 0.5f, 0.5f};
    material.attenuation_distance = 1;
    set_map(s, &material, VELA_SLOT_THICKNESS, 0, 128, 0, 0);
    draw_square(s, material);
    assert_color(s, -0.5f, 0, 0.5f, 0, 0);
    assert_color(s, 0.5f, 0, 0, 0.25f, 0);

    /* By Snell's law, 45 degrees become 28.1, which over two metres is 0.58 aside. */
    static const vela_vec3 leaning[] = {{1, 0, 1}, {1, 0, 1}, {1, 0, 1}, {1, 0, 1}};
    vela_primitive prism = square();
    prism.normals = leaning;
    material = glass();
    material.thickness = 1;
    show(s, prism, material);
    draw(s);
    assert_color(s, 0.45f, 0, 1, 0, 0);
    assert_color(s, 0.7f, 0, 0, 1, 0);
}

static void write_text(fixture *files, const char *name, const char *text)
{
    char json[2048];
    size_t length = (size_t)snprintf(json, sizeof json, "%s", text);
    for (char *at = json; (at = strchr(at, '\'')); at++)
        *at = '"';
    fixture_write(files, name, json, length);
}

static void check_layers(const vela_material *found)
{
    assert_non_null(found);
    assert_true(found->ior == 2 && found->specular == 0.5f && found->specular_color.z == 3);
    assert_true(found->clearcoat == 0.25f && found->clearcoat_roughness == 0.125f);
    assert_true(found->clearcoat_normal_scale == 4 && found->sheen_color.y == 0.75f);
    assert_true(found->sheen_roughness == 0.375f && found->transmission == 0.625f);
    assert_true(found->thickness == 5 && found->attenuation_distance == 6);
    assert_true(found->attenuation_color.x == 0.875f);
    for (vela_slot slot = VELA_SLOT_SPECULAR; slot < VELA_SLOT_COUNT; slot++) {
        assert_true(found->slots[slot].texture.id);
        assert_int_equal(found->slots[slot].uv_set, slot % 3);
    }
}

static void check_both_files(vela_assets *assets)
{
    const vela_prefab *prefab =
        vela_asset_content(assets, vela_asset_load(assets, "/a.gltf", NULL), VELA_ASSET_PREFAB);
    assert_non_null(prefab);
    const vela_mesh *mesh =
        vela_asset_content(assets, prefab->nodes[prefab->node_count - 1].mesh, VELA_ASSET_MESH);
    assert_non_null(mesh);
    check_layers(vela_asset_content(assets, mesh->primitives->material, VELA_ASSET_MATERIAL));
    check_layers(vela_asset_content(assets, vela_asset_load(assets, "/a.material", NULL),
                                    VELA_ASSET_MATERIAL));
}

static void files_and_packs_keep_every_layer(void **state)
{
    fixture *files = *state;
    fixture_write_png(files, "a.png", 255);
    write_text(files, "a.gltf",
               "{'asset':{'version':'2.0'},'extensionsRequired':['KHR_materials_ior',"
               "'KHR_materials_clearcoat','KHR_materials_sheen','KHR_materials_transmission',"
               "'KHR_materials_volume'],'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
               "'accessors':[{'componentType':5126,'count':3,'type':'VEC3'}],"
               "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],"
               "'images':[{'uri':'a.png'}],'textures':[{'source':0}],'materials':[{'extensions':{"
               "'KHR_materials_ior':{'ior':2},"
               "'KHR_materials_specular':{'specularFactor':0.5,'specularColorFactor':[1,2,3],"
               "'specularTexture':{'index':0,'texCoord':2},'specularColorTexture':{'index':0}},"
               "'KHR_materials_clearcoat':{'clearcoatFactor':0.25,'clearcoatRoughnessFactor':0.125,"
               "'clearcoatTexture':{'index':0,'texCoord':1},"
               "'clearcoatRoughnessTexture':{'index':0,'texCoord':2},"
               "'clearcoatNormalTexture':{'index':0,'scale':4}},"
               "'KHR_materials_sheen':{'sheenColorFactor':[0,0.75,0],'sheenRoughnessFactor':0.375,"
               "'sheenColorTexture':{'index':0,'texCoord':1},"
               "'sheenRoughnessTexture':{'index':0,'texCoord':2}},"
               "'KHR_materials_transmission':{'transmissionFactor':0.625,'transmissionTexture':{'"
               "index':0}},"
               "'KHR_materials_volume':{'thicknessFactor':5,'attenuationDistance':6,"
               "'attenuationColor':[0.875,1,1],'thicknessTexture':{'index':0,'texCoord':1}}}}]}");
    write_text(files, "a.material",
               "version: 1\nior: 2\nspecular: 0.5\nspecular_color: [1, 2, 3]\nclearcoat: 0.25\n"
               "clearcoat_roughness: 0.125\nclearcoat_normal_scale: 4\nsheen_color: [0, 0.75, 0]\n"
               "sheen_roughness: 0.375\ntransmission: 0.625\nthickness: 5\n"
               "attenuation_distance: 6\nattenuation_color: [0.875, 1, 1]\ntextures:\n"
               "  specular: {file: a.png, uv_set: 2}\n  specular_color: a.png\n"
               "  clearcoat: {file: a.png, uv_set: 1}\n"
               "  clearcoat_roughness: {file: a.png, uv_set: 2}\n  clearcoat_normal: a.png\n"
               "  sheen_color: {file: a.png, uv_set: 1}\n"
               "  sheen_roughness: {file: a.png, uv_set: 2}\n  transmission: a.png\n"
               "  thickness: {file: a.png, uv_set: 1}\n");
    assert_true(vela_effect_importers_register(files->assets, NULL));
    check_both_files(files->assets);

    const char *pack = fixture_path(files, ".out/game.pack");
    if (!vela_cook(files->assets, &(vela_cook_desc){pack}, NULL, &files->error))
        fail_msg("%s", files->error.message);
    vela_assets *packed = vela_assets_create(NULL, NULL);
    assert_true(vela_effect_importers_register(packed, NULL) &&
                vela_assets_mount(packed, pack, NULL));
    check_both_files(packed);
    vela_assets_destroy(packed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(the_index_and_the_tint_set_what_is_mirrored),
        picture_test(a_clear_coat_mirrors_by_its_own_normal_and_roughness),
        picture_test(sheen_shows_at_the_edge),
        picture_test(glass_shows_what_is_behind_it_tinted_and_blurred),
        picture_test(a_volume_bends_and_absorbs),
        fixture_test(files_and_packs_keep_every_layer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
