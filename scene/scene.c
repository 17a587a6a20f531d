/* The life of a scene, and its built-in components. */
#include "scene/scene.h"

#include "assets/loading/use/client.h"
#include "assets/store.h"
#include "graph/identity/label.h"
#include "scene/collision/collision.h"
#include "scene/particles/particles.h"
#include "scene/prefab/values.h"
#include "scene/space/space.h"

#define FIELD(type, member, kind) VELA_DESCRIBE_FIELD(type, #member, member, kind)
#define CHOICE(type, member, names) VELA_DESCRIBE_CHOICE(type, #member, member, names)
#define DESCRIBED(list) .fields = (list), .field_count = VELA_COUNT_OF(list)

static const vela_transform IDENTITY_TRANSFORM = {.rotation.w = 1, .scale = {1, 1, 1}};
static const vela_affine IDENTITY_MATRIX = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

static const vela_field TRANSFORM_FIELDS[] = {
    FIELD(vela_transform, position, VEC3),
    FIELD(vela_transform, rotation, QUAT),
    FIELD(vela_transform, scale, VEC3),
};
static const vela_field MESH_FIELDS[] = {
    FIELD(vela_mesh_instance, mesh, ASSET),
    FIELD(vela_mesh_instance, material, ASSET),
};
static const vela_field CAMERA_FIELDS[] = {
    FIELD(vela_camera, field_of_view, FLOAT),
    FIELD(vela_camera, orthographic_height, FLOAT),
    FIELD(vela_camera, near_distance, FLOAT),
    FIELD(vela_camera, far_distance, FLOAT),
    FIELD(vela_camera, layers, UINT32),
    FIELD(vela_camera, priority, INT32),
    CHOICE(vela_camera, clear, "sky color depth none"),
    FIELD(vela_camera, clear_color, VEC3),
    FIELD(vela_camera, viewport, VEC4),
    FIELD(vela_camera, target, ASSET),
    FIELD(vela_camera, design_size, VEC2),
    CHOICE(vela_camera, fit, "expand letterbox pixels crop stretch points"),
    FIELD(vela_camera, exposure, FLOAT),
    FIELD(vela_camera, no_post, BOOL),
};
static const vela_field LIGHT_FIELDS[] = {
    CHOICE(vela_light, type, "directional point spot"),
    FIELD(vela_light, color, VEC3),
    FIELD(vela_light, intensity, FLOAT),
    FIELD(vela_light, range, FLOAT),
    FIELD(vela_light, inner_cone, FLOAT),
    FIELD(vela_light, outer_cone, FLOAT),
    CHOICE(vela_light, shadow, "automatic on off"),
};
static const vela_dome WHITE_DOME = {.color = {1, 1, 1}, .turn = {0, 0, 0, 1}};
static const vela_field DOME_FIELDS[] = {
    FIELD(vela_dome, panorama, ASSET),
    FIELD(vela_dome, color, VEC3),
    FIELD(vela_dome, turn, QUAT),
};
static const vela_field VISIBILITY_FIELDS[] = {
    FIELD(vela_visibility, layers, UINT32),
    FIELD(vela_visibility, disabled, BOOL),
    FIELD(vela_visibility, casts_no_shadow, BOOL),
    FIELD(vela_visibility, unshadowed, BOOL),
};

enum {
    TRANSFORM,
    WORLD,
    FORM,
    SHEAR,
    MESH,
    CAMERA,
    LIGHT,
    VISIBILITY,
    DISABLED,
    LAYERS,
    GENERATED,
    DOME,
    BUILTINS
};

static const vela_component_desc COMPONENTS[BUILTINS] = {
    [TRANSFORM] = {"vela.transform", sizeof(vela_transform), VELA_STORAGE_DENSE,
                   &IDENTITY_TRANSFORM, DESCRIBED(TRANSFORM_FIELDS)},
    [WORLD] = {"vela.world", sizeof(vela_affine), VELA_STORAGE_DENSE, &IDENTITY_MATRIX},
    [FORM] = {"vela.form", sizeof(uint8_t), VELA_STORAGE_DENSE},
    [SHEAR] = {"vela.shear", sizeof(vela_affine), .initial = &IDENTITY_MATRIX},
    [MESH] = {"vela.mesh", sizeof(vela_mesh_instance), DESCRIBED(MESH_FIELDS)},
    [CAMERA] = {"vela.camera", sizeof(vela_camera), DESCRIBED(CAMERA_FIELDS)},
    [LIGHT] = {"vela.light", sizeof(vela_light), DESCRIBED(LIGHT_FIELDS)},
    [VISIBILITY] = {"vela.visibility", sizeof(vela_visibility), DESCRIBED(VISIBILITY_FIELDS)},
    [DOME] = {"vela.dome", sizeof(vela_dome), .initial = &WHITE_DOME, DESCRIBED(DOME_FIELDS)},
    [DISABLED] = {"vela.disabled", 0},
    [GENERATED] = {"vela.generated", 0},
    [LAYERS] = {"vela.layers", sizeof(vela_visibility)},
};

static bool set_up(vela_scene *scene, vela_error *error)
{
    vela_graph *graph = scene->graph;
    vela_store *stores[BUILTINS];
    for (int i = 0; i < BUILTINS; i++) {
        stores[i] = vela_store_of(&graph->components,
                                  vela_component_register(graph, &COMPONENTS[i], error));
        if (!stores[i])
            return false;
    }
    scene->builtins = (vela_scene_components){
        .transform = stores[TRANSFORM]->id,
        .world = stores[WORLD]->id,
        .mesh = stores[MESH]->id,
        .camera = stores[CAMERA]->id,
        .light = stores[LIGHT]->id,
        .dome = stores[DOME]->id,
        .disabled = stores[DISABLED]->id,
        .generated = stores[GENERATED]->id,
    };
    scene->transforms = stores[TRANSFORM];
    scene->worlds = stores[WORLD];
    scene->forms = stores[FORM];
    scene->shears = stores[SHEAR];
    scene->visibilities = stores[VISIBILITY];
    scene->layers = stores[LAYERS];
    scene->compute_worlds = VELA_KERNEL_FOR(vela_compute_worlds, vela_simd_best());
    scene->dirty = vela_watch_create(graph, scene->transforms, true);
    return (scene->dirty && vela_spread_attach(graph, &scene->spread)) || vela_fail_memory(error);
}

vela_scene *vela_scene_create(const vela_scene_desc *desc, vela_error *error)
{
    const vela_scene_desc defaults = {0};
    desc = desc ? desc : &defaults;
    vela_graph *graph = vela_graph_create(
        &(vela_graph_desc){
            .traits =
                VELA_TRAITS_TREE | VELA_TRAIT_UUID | VELA_TRAIT_COMPONENT | VELA_TRAIT_POLYMORPHIC,
            .in_edges = true,
            .allocator = desc->allocator,
        },
        error);
    if (!graph)
        return NULL;
    vela_scene *scene = vela_allocate(&desc->allocator, 1, sizeof *scene);
    if (!scene) {
        vela_graph_destroy(graph);
        vela_fail_memory(error);
        return NULL;
    }
    *scene = (vela_scene){.graph = graph, .assets = desc->assets};
    if (set_up(scene, error) && vela_animation_start(scene, error) &&
        vela_terrains_start(scene, error) && vela_collision_register(scene, error) &&
        vela_emitter_register(scene, error) &&
        (scene->extras = vela_extras_register(graph, error)) &&
        vela_scene_join_assets(scene, error))
        return scene;
    vela_scene_destroy(scene);
    return NULL;
}

void vela_scene_destroy(vela_scene *scene)
{
    if (!scene)
        return;
    vela_allocator allocator = scene->graph->allocator;
    if (scene->assets)
        vela_assets_detach(scene->assets, scene->graph);
    vela_collision_destroy(scene->collision);
    vela_particles_destroy(scene);
    vela_space_destroy(scene->space);
    vela_terrains_free(scene);
    vela_scene_free_systems(scene);
    vela_smoothing_destroy(scene);
    vela_scene_free_moulds(scene);
    vela_spread_free(scene->graph, &scene->spread);
    vela_graph_destroy(scene->graph);
    vela_free(&allocator, scene);
}

vela_graph *vela_scene_graph(const vela_scene *scene)
{
    return scene->graph;
}

vela_assets *vela_scene_assets(const vela_scene *scene)
{
    return scene->assets;
}

const vela_scene_components *vela_scene_builtins(const vela_scene *scene)
{
    return &scene->builtins;
}

bool vela_scene_update(vela_scene *scene, vela_jobs *jobs, vela_error *error)
{
    return vela_scene_inherit(scene, error) && vela_scene_propagate(scene, jobs, error) &&
           vela_terrains_update(scene, jobs, error);
}

void vela_scene_warn(const vela_scene *scene, vela_node node, const vela_error *fault)
{
    if (scene->assets)
        vela_log(&scene->assets->logger, VELA_LOG_WARNING, "%s: %s",
                 vela_label_of(scene->graph, node).text, fault->message);
}
