/* A folder with a model in it, and scenes that know a game's component. */
#ifndef VELA_TESTS_SCENE_USD_LEVEL_H
#define VELA_TESTS_SCENE_USD_LEVEL_H

#include "tests/assets/fixture.h"
#include "tests/support/health.h"
#include "tests/support/transforms.h"

#include <vela/animation.h>
#include <vela/cook.h>
#include <vela/loading.h>
#include <vela/prefab.h>
#include <vela/usd_scene.h>

#define OK(call)                                                                                   \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_msg("%s", test->error.message);                                                   \
    } while (0)

static inline vela_scene *open_level(fixture *test)
{
    vela_scene *scene =
        vela_scene_create(&(vela_scene_desc){test->assets, test_allocator(&test->memory)}, NULL);
    assert_true(
        scene && register_health(scene).id &&
        vela_component_register(vela_scene_graph(scene), &(vela_component_desc){"enemy"}, NULL).id);
    return scene;
}

/* Single quotes stand for double ones. */
static inline void write_text(fixture *test, const char *name, const char *lead, const char *body)
{
    char text[8192];
    snprintf(text, sizeof text, "%s%s", lead, body);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    fixture_write(test, name, text, strlen(text));
}

static inline void write_layer(fixture *test, const char *name, const char *body)
{
    write_text(test, name, "#usda 1.0\n", body);
}

/* "Hull.001", with extras and a mesh, holds two "Gun"s. The clip "Aim" moves the second to x = 1.
 */
static inline void write_ship(fixture *test)
{
    fixture_write(test, "ship.bin", (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1}, 44);
    write_text(test, "ship.gltf", "",
               "{'asset':{'version':'2.0'},'nodes':[{'name':'Hull.001','mesh':0,'children':[1,2],"
               "'extras':{'health':{'points':7},'note':'hi','sizes':[1,2]}},"
               "{'name':'Gun','mesh':0,'translation':[0,1,0]},{'name':'Gun'}],"
               "'buffers':[{'uri':'ship.bin','byteLength':44}],'bufferViews':[{'buffer':0,'"
               "byteLength':44}],"
               "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
               "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':2,'type':'SCALAR'},"
               "{'bufferView':0,'componentType':5126,'count':2,'type':'VEC3'}],"
               "'animations':[{'name':'Aim','samplers':[{'input':1,'output':2}],"
               "'channels':[{'sampler':0,'target':{'node':2,'path':'translation'}}]}],"
               "'meshes':[{'name':'Hull','primitives':[{'attributes':{'POSITION':0}}]}]}");
}

static inline vela_node at(const vela_scene *scene, const char *path)
{
    vela_node node = vela_scene_find(scene, path);
    if (!node.id)
        fail_msg("there is no %s", path);
    return node;
}

static inline void *component(vela_scene *scene, vela_node node, const char *name)
{
    vela_graph *graph = vela_scene_graph(scene);
    return vela_component_edit(graph, node, vela_component_find(graph, name));
}

static inline health *health_at(vela_scene *scene, const char *path)
{
    health *found = component(scene, at(scene, path), "health");
    assert_non_null(found);
    return found;
}

static inline const vela_mesh *mesh_at(vela_scene *scene, const char *path)
{
    const vela_mesh_instance *drawn = component(scene, at(scene, path), "vela.mesh");
    assert_non_null(drawn);
    return vela_asset_mesh(vela_scene_assets(scene), drawn->mesh);
}

static inline const vela_material *material_at(vela_scene *scene, const char *path)
{
    const vela_mesh *mesh = mesh_at(scene, path);
    const vela_mesh_instance *drawn = component(scene, at(scene, path), "vela.mesh");
    return vela_asset_material(vela_scene_assets(scene),
                               drawn->material.id ? drawn->material : mesh->primitives->material);
}

/* Checks that the rig of a ship moves its second gun. */
static inline void assert_aims(fixture *test, vela_scene *scene, vela_node ship)
{
    vela_graph *graph = vela_scene_graph(scene);
    OK(vela_animation_play(scene, ship, &(vela_play_desc){"Aim", .time = 0.5f}, &test->error));
    vela_scene_animate(scene, NULL, 0);
    assert_near(vela_node_transform(
                    scene, vela_vertex_last_child(graph, vela_vertex_first_child(graph, ship)))
                    .position.x,
                0.5);
}

/* Swaps the fixture's assets for those of a shipped game: a pack of its folder, and no importer. */
static inline void ship_it(fixture *test)
{
    char pack[256];
    snprintf(pack, sizeof pack, "%s", fixture_path(test, ".game.pack"));
    OK(vela_cook(test->assets, &(vela_cook_desc){pack}, NULL, &test->error));
    vela_assets_destroy(test->assets);
    OK(test->assets = vela_assets_create(
           &(vela_assets_desc){pack, .allocator = test_allocator(&test->memory)}, &test->error));
}

#endif
