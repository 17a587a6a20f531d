/* Scenes unlike the one that the renderer was tuned on, each with every default: sky, sun shadows,
 * levels of detail and 4x MSAA. The camera circles the centre, looking down at 25 degrees.
 *
 *     frame-city     the prims of make_city.py
 *     frame-models   textured models of the corpus, with 1,000 materials
 *     frame-swarm    objects that all move, of which 1% die and 1% are born in each frame
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <vela/vela.h>

#include "bench/frame/feature.h"
#include "bench/harness/corpus.h"

enum {
    MATERIALS = 1000,
    KINDS = 8,
    SPACING = 5, /* Metres between objects, on average. */
};

typedef struct tour {
    vela_node camera;
    float radius;
    uint64_t random;
    vela_asset meshes[KINDS], materials[MATERIALS];
    uint32_t count;
    vela_node nodes[];
} tour;

static vela_node add(vela_scene *scene, vela_node_desc desc)
{
    vela_error error;
    vela_node node = vela_node_create(scene, &desc, &error);
    bench_require(node.id, &error);
    return node;
}

static tour *start_tour(vela_app *app, uint32_t count)
{
    tour *self = bench_allocate(1, sizeof *self + count * sizeof *self->nodes);
    self->camera = add(vela_app_scene(app), (vela_node_desc){.camera = &(vela_camera){0}});
    self->radius = SPACING * sqrtf((float)count) / 2;
    self->count = count;
    return self;
}

static void circle(const vela_frame *frame, void *user)
{
    const tour *self = user;
    float angle = 0.2f * (float)frame->time, distance = self->radius / 2;
    vela_vec3 way = {cosf(angle), tanf(vela_radians(25)), sinf(angle)};
    vela_node_set_position(frame->scene, self->camera, vela_vec3_scale(way, distance));
    vela_node_look_at(frame->scene, self->camera, (vela_vec3){0});
}

static vela_asset load(vela_app *app, const char *path)
{
    vela_error error;
    vela_asset asset = vela_asset_load_file(vela_app_assets(app), path, &error);
    bench_require(asset.id, &error);
    return asset;
}

static void *create_city(vela_app *app, uint32_t size)
{
    bench_path folder;
    if (!bench_make_city(size, "", &folder))
        return NULL;
    char file[sizeof folder.text + 16];
    snprintf(file, sizeof file, "%s/city.usda", folder.text);
    vela_node city = add(vela_app_scene(app), (vela_node_desc){.prefab = load(app, file)});
    bench_remove_city(&folder);
    tour *self = start_tour(app, 0);
    vela_box bounds = vela_node_measure(vela_app_scene(app), city).bounds;
    self->radius = (bounds.max.x - bounds.min.x) / 2;
    return self;
}

/* Material number i is a tinted copy of that of mesh i % KINDS. */
static void make_materials(tour *self, vela_assets *assets)
{
    for (int i = 0; i < MATERIALS; i++) {
        const vela_mesh *mesh = vela_asset_mesh(assets, self->meshes[i % KINDS]);
        const vela_material *own = vela_asset_material(assets, mesh->primitives[0].material);
        vela_material material = own ? *own : vela_material_default();
        material.base_color.x = random_between(&self->random, 0.3f, 1);
        material.base_color.z = random_between(&self->random, 0.3f, 1);
        material.roughness = random_between(&self->random, 0.3f, 1);
        vela_error error;
        bench_require((self->materials[i] = vela_material_create(assets, &material, &error)).id,
                      &error);
    }
}

static vela_node scatter_one(tour *self, vela_scene *scene)
{
    uint32_t material = random_below(&self->random, MATERIALS);
    vela_node_desc desc = {.mesh = self->meshes[material % KINDS],
                           .material = self->materials[material]};
    desc.position.x = random_between(&self->random, -self->radius, self->radius);
    desc.position.z = random_between(&self->random, -self->radius, self->radius);
    desc.rotation =
        vela_quat_axis_angle((vela_vec3){0, 1, 0}, random_between(&self->random, 0, 2 * VELA_PI));
    return add(scene, desc);
}

static tour *scatter(tour *self, vela_app *app)
{
    vela_error error;
    vela_asset ground =
        vela_mesh_plane(vela_app_assets(app), 2 * self->radius, 2 * self->radius, &error);
    bench_require(ground.id, &error);
    add(vela_app_scene(app), (vela_node_desc){.position.y = -0.5f, .mesh = ground});
    make_materials(self, vela_app_assets(app));
    for (uint32_t i = 0; i < self->count; i++)
        self->nodes[i] = scatter_one(self, vela_app_scene(app));
    return self;
}

static void *create_models(vela_app *app, uint32_t size)
{
    static const char *const files[KINDS] = {
        "gltf/cases/KayKit_floor_tile_large/floor_tile_large.gltf.glb",
        "gltf/cases/KayKit_sword/sword_1handed.gltf",
        "gltf/cases/KayKit_torch_mounted/torch_mounted.gltf.glb",
        "gltf/cases/KayKit_wall/wall.gltf.glb",
        "gltf/cases/Kenney_building-small-a/building-small-a.glb",
        "gltf/cases/Kenney_coin/coin.glb",
        "gltf/cases/Kenney_flag/flag.glb",
        "gltf/cases/Kenney_platform/platform.glb",
    };
    tour *self = start_tour(app, size);
    for (int i = 0; i < KINDS; i++) {
        bench_path path;
        if (!bench_corpus_file(files[i], &path)) {
            free(self);
            return NULL;
        }
        const vela_prefab *prefab = vela_asset_prefab(vela_app_assets(app), load(app, path.text));
        for (uint32_t node = 0; node < prefab->node_count && !self->meshes[i].id; node++)
            self->meshes[i] = prefab->nodes[node].mesh;
    }
    return scatter(self, app);
}

static void *create_swarm(vela_app *app, uint32_t size)
{
    vela_error error = {0};
    vela_assets *assets = vela_app_assets(app);
    tour *self = start_tour(app, size);
    for (int i = 0; i < KINDS; i += 4) {
        float scale = i ? 0.5f : 1;
        self->meshes[i] = vela_mesh_box(assets, scale, scale, 2 * scale, &error);
        self->meshes[i + 1] = vela_mesh_sphere(assets, scale / 2, &error);
        self->meshes[i + 2] = vela_mesh_cone(assets, scale / 2, scale, &error);
        self->meshes[i + 3] = vela_mesh_torus(assets, scale / 2, scale / 6, &error);
    }
    bench_require(!error.code, &error);
    return scatter(self, app);
}

/* One call for each object, on one thread, as a game's first version would have it. */
static void swarm(const vela_frame *frame, void *user)
{
    tour *self = user;
    circle(frame, self);
    for (uint32_t i = 0; i < self->count / 100; i++) {
        vela_node *node = &self->nodes[random_below(&self->random, self->count)];
        vela_node_destroy(frame->scene, *node, frame->error);
        *node = scatter_one(self, frame->scene);
    }
    for (uint32_t i = 0; i < self->count; i++) {
        vela_vec3 way = {(float)(i % 7) - 3, 0, (float)(i % 4) - 1.5f};
        vela_node_translate(frame->scene, self->nodes[i], vela_vec3_scale(way, frame->dt));
    }
}

const frame_feature frame_city = {"frame-city", 1000000, create_city, circle};
const frame_feature frame_models = {"frame-models", 100000, create_models, circle};
const frame_feature frame_swarm = {"frame-swarm", 100000, create_swarm, swarm};
