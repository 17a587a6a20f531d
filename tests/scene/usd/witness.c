/* Does to layers what a game or an editor would, for tools/check-usd-scenes to judge.
 *
 *   worlds FOLDER LAYER        spawns the layer as a prefab, and prints its nodes
 *   save FOLDER LAYER SEED     builds a random scene, prints its nodes, and saves it
 *   edit FOLDER LAYER SEED     makes random edits in every layer, saves them, and prints the prims
 *
 * Each line is a path and a world matrix, and for a prim its values too. */
#include "tests/support/transforms.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vela/import.h>
#include <vela/loading.h>
#include <vela/prefab.h>
#include <vela/shapes.h>
#include <vela/usd_scene.h>

enum {
    NODE_COUNT = 200,
    EDIT_COUNT = 40,
    EDIT_TIME = 3
};

static void print_nodes(vela_scene *scene, vela_node parent, const char *above)
{
    vela_graph *graph = vela_scene_graph(scene);
    for (vela_node node = vela_vertex_first_child(graph, parent); node.id;
         node = vela_vertex_next_sibling(graph, node)) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s", above, vela_vertex_name(graph, node));
        vela_affine affine = vela_node_world(scene, node);
        vela_mat4 world = vela_mat4_from_affine(&affine);
        float numbers[16];
        memcpy(numbers, &world, sizeof numbers);
        printf("%s\t", path);
        for (int i = 0; i < 16; i++)
            printf("%.9g%c", numbers[i], i < 15 ? ' ' : '\n');
        print_nodes(scene, node, path);
    }
}

static bool spawn(vela_scene *scene, const char *layer, vela_error *error)
{
    vela_node_desc desc = {.prefab = vela_asset_load(vela_scene_assets(scene), layer, error)};
    vela_node top = desc.prefab.id ? vela_node_create(scene, &desc, error) : (vela_node){0};
    if (top.id)
        print_nodes(scene, top, "");
    return top.id;
}

static bool save(vela_scene *scene, const char *file, uint64_t random, vela_error *error)
{
    static const char *const names[] = {NULL, "Cube.001", "a b", "门", "Wheel", "def", "1st"};
    vela_assets *assets = vela_scene_assets(scene);
    vela_material rough = vela_material_default();
    rough.roughness = 0.25f;
    vela_asset cone = vela_mesh_cone(assets, 1, 2, error);
    vela_asset material = vela_material_create(assets, &rough, error);
    vela_node nodes[NODE_COUNT + 1] = {0};
    for (uint32_t i = 1; i <= NODE_COUNT; i++) {
        vela_transform pose = random_transform(&random);
        vela_node_desc desc = {names[random_below(&random, 7)], nodes[random_below(&random, i)],
                               pose.position, pose.rotation, pose.scale};
        if (i % 2)
            desc.mesh = cone, desc.material = material;
        desc.camera = i % 7 ? NULL : &(vela_camera){random_between(&random, 0.1f, 2)};
        desc.light = i % 5 ? NULL : &(vela_light){i % 3, {1, 1, 1}, 3, 4, 0.1f, 0.7f};
        if (!(nodes[i] = vela_node_create(scene, &desc, error)).id ||
            !vela_node_set_enabled(scene, nodes[i], i % 11, error) ||
            !vela_node_ignore_parent(scene, nodes[i], i % 13 == 0, error))
            return false;
    }
    print_nodes(scene, (vela_node){0}, "");
    return cone.id && material.id && vela_scene_save(scene, (vela_node){0}, file, error);
}

static vela_prim random_prim(const vela_stage *stage, uint64_t *random)
{
    vela_prim root = vela_stage_root(stage), chosen = {0}, prim = root;
    for (uint32_t seen = 1; (prim = vela_prim_next(stage, prim, root)).id; seen++)
        if (!random_below(random, seen))
            chosen = prim;
    return chosen;
}

/* The stage may refuse it, as it does inside an instance. */
static bool edit_once(vela_stage *stage, uint64_t *random)
{
    vela_prim prim = random_prim(stage, random);
    char own[4096], other[4096];
    size_t length = vela_prim_path(stage, prim, own, sizeof own / 2);
    vela_prim_path(stage, random_prim(stage, random), other, sizeof other);
    vela_usd_value number =
        vela_usd_single(VELA_USD_DOUBLE, &(double){random_between(random, -9, 9)});
    switch (prim.id && length < sizeof own / 2 ? random_below(random, 9) : 9) {
    case 0:
        return vela_prim_set(stage, prim, "edited", VELA_DEFAULT_TIME, number, NULL);
    case 1:
        return vela_prim_set(stage, prim, "edited", random_below(random, 8), number, NULL);
    case 2:
        return vela_prim_set(stage, prim, "edited", VELA_DEFAULT_TIME,
                             (vela_usd_value){VELA_USD_BLOCK}, NULL);
    case 3:
        return vela_prim_set_targets(stage, prim, "aimed", &(const char *){other}, 1, NULL);
    case 4:
        snprintf(own + length, sizeof own - length, "/New%u", random_below(random, 4));
        return vela_stage_define(stage, own, "Xform", NULL).id;
    case 5:
        return vela_prim_add_link(
            stage, prim, random_below(random, 2) ? VELA_ARC_REFERENCE : VELA_ARC_PAYLOAD,
            (vela_usd_arc){.asset = "", .prim = other, .offset = 2, .scale = 1}, NULL);
    case 6: {
        vela_usd_value sets = {0}, names = {0};
        return vela_prim_variant_sets(stage, prim, &sets, NULL) && sets.count &&
               vela_prim_variants(stage, prim, sets.entries->key, &names, NULL) && names.count &&
               vela_prim_select(stage, prim, sets.entries->key,
                                names.texts[random_below(random, names.count)], NULL);
    }
    case 7:
        return vela_prim_revert(stage, prim, random_below(random, 4) ? "edited" : NULL, NULL);
    case 8:
        return !vela_prim_first_child(stage, prim).id &&
               vela_prim_set_field(stage, prim, "active",
                                   vela_usd_single(VELA_USD_BOOL, &(bool){false}), NULL);
    default:
        return false;
    }
}

static void print_prim(void *user, vela_prim prim, const vela_usd_matrix *world)
{
    vela_stage *stage = user;
    char path[4096];
    vela_prim_path(stage, prim, path, sizeof path);
    printf("%s\t", path);
    for (int i = 0; i < 16; i++)
        printf("%.17g%c", world->m[i / 4][i % 4], i < 15 ? ' ' : '\t');
    vela_usd_value timed = {0}, targets = {0};
    if (!vela_prim_get_at(stage, prim, "edited", EDIT_TIME, &timed, NULL) ||
        !vela_prim_targets(stage, prim, "aimed", &targets, NULL))
        abort();
    printf("%.17g %.17g\t%s\n", vela_usd_number(vela_prim_get(stage, prim, "edited"), 0, 100),
           vela_usd_number(timed, 0, 100), vela_usd_text(targets, 0, ""));
}

static bool edit(const char *file, uint64_t random, vela_error *error)
{
    vela_stage *stage = vela_stage_open(&(vela_stage_desc){.path = file}, error);
    if (!stage)
        return false;
    uint32_t made = 0;
    for (int i = 0; i < EDIT_COUNT; i++) {
        vela_usd_layer *layer = vela_stage_layer_at(stage, random_below(&random, 3)).layer;
        made += (!layer || vela_stage_set_target(stage, layer, NULL, NULL)) &&
                edit_once(stage, &random);
    }
    printf("%u\n", made);
    bool done = vela_stage_visit(stage, vela_stage_root(stage), VELA_DEFAULT_TIME, print_prim,
                                 stage, error);
    vela_stage_layer source;
    for (uint32_t i = 0; done && (source = vela_stage_layer_at(stage, i)).path; i++)
        done = !source.layer || !vela_usd_layer_is_edited(source.layer) ||
               vela_usd_layer_save(source.layer, NULL, error);
    vela_stage_destroy(stage);
    return done;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 2;
    char file[4096];
    snprintf(file, sizeof file, "%s%s", argv[2], argv[3]);
    uint64_t seed = argc > 4 ? strtoull(argv[4], NULL, 10) : 0;
    vela_error error = {0};
    if (strcmp(argv[1], "edit") == 0)
        return edit(file, seed, &error) ? 0 : vela_error_print(&error);

    vela_assets *assets = vela_assets_create(&(vela_assets_desc){argv[2]}, &error);
    vela_scene *scene = assets && vela_default_importers_register(assets, &error)
                            ? vela_scene_create(&(vela_scene_desc){assets}, &error)
                            : NULL;
    bool done = scene && (strcmp(argv[1], "save") == 0 ? save(scene, file, seed, &error)
                                                       : spawn(scene, argv[3], &error));
    vela_scene_destroy(scene);
    vela_assets_destroy(assets);
    return done ? 0 : vela_error_print(&error);
}
