#include "bench/frame/trees.h"

#include <vela/vela.h>

#include "bench/harness/harness.h"

static vela_asset make_mesh(vela_assets *assets, const frame_mesh *mesh)
{
    vela_error error = {0};
    vela_primitive primitive = {.vertex_count = mesh->vertex_count,
                                .index_count = mesh->index_count,
                                .indices = mesh->indices,
                                .positions = mesh->positions,
                                .normals = mesh->normals};
    vela_asset asset = vela_mesh_create(assets, &(vela_mesh){&primitive, 1}, &error);
    bench_require(asset.id, &error);
    return asset;
}

static vela_asset make_material(vela_assets *assets, vela_vec3 color)
{
    vela_error error = {0};
    vela_material material = vela_material_default();
    material.base_color = (vela_vec4){color.x, color.y, color.z, 1};
    material.specular = 0;
    vela_asset asset = vela_material_create(assets, &material, &error);
    bench_require(asset.id, &error);
    return asset;
}

static vela_node add_node(vela_app *app, const vela_node_desc *desc)
{
    vela_error error;
    vela_node node = vela_node_create(vela_app_scene(app), desc, &error);
    bench_require(node.id, &error);
    return node;
}

static void add_trees(frame_trees *self, vela_app *app, const frame_workload *workload)
{
    vela_asset meshes[FRAME_MESHES], materials[FRAME_MATERIALS];
    for (int i = 0; i < FRAME_MESHES; i++)
        meshes[i] = make_mesh(vela_app_assets(app), &workload->meshes[i]);
    for (int i = 0; i < FRAME_MATERIALS; i++)
        materials[i] = make_material(vela_app_assets(app), workload->colors[i]);

    for (uint32_t tree = 0; tree < workload->tree_count; tree++) {
        vela_node nodes[FRAME_TREE_OBJECTS];
        for (int place = 0; place < FRAME_TREE_OBJECTS; place++) {
            frame_object object = frame_workload_object(workload, tree, place);
            vela_node_desc desc = {.parent = place ? nodes[object.parent] : (vela_node){0},
                                   .position = object.position,
                                   .mesh = meshes[object.mesh],
                                   .material = materials[object.material]};
            nodes[place] = add_node(app, &desc);
        }
        self->spinning[self->count++] = nodes[FRAME_SPINNING_BRANCH];
    }
}

static void add_camera_and_sun(frame_trees *self, vela_app *app, const frame_workload *workload)
{
    vela_vec3 up = {0, 1, 0};
    vela_light sun = {VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, .intensity = VELA_PI * workload->sun};
    vela_quat down_the_rays = vela_quat_look(vela_vec3_scale(workload->to_sun, -1), up);
    self->sun = add_node(app, &(vela_node_desc){.rotation = down_the_rays, .light = &sun});

    vela_camera camera = {.field_of_view = workload->field_of_view,
                          .near_distance = workload->near_distance,
                          .far_distance = workload->far_distance};
    vela_quat inwards = vela_quat_look(vela_vec3_subtract(workload->target, workload->eye), up);
    self->camera = add_node(
        app, &(vela_node_desc){.position = workload->eye, .rotation = inwards, .camera = &camera});
}

frame_trees *frame_trees_create(vela_app *app, const frame_workload *workload)
{
    frame_trees *self = bench_allocate(1, sizeof *self + workload->tree_count * sizeof(vela_node));
    add_trees(self, app, workload);
    add_camera_and_sun(self, app, workload);
    return self;
}

void frame_trees_spin(const frame_trees *trees, vela_scene *scene, float angle)
{
    enum {
        AT_ONCE = 1024
    };
    vela_quat rotations[AT_ONCE], rotation = vela_quat_axis_angle((vela_vec3){0, 1, 0}, angle);
    for (uint32_t i = 0; i < AT_ONCE; i++)
        rotations[i] = rotation;
    for (uint32_t first = 0; first < trees->count; first += AT_ONCE) {
        uint32_t left = trees->count - first;
        vela_nodes_set_rotations(scene, trees->spinning + first, rotations,
                                 left < AT_ONCE ? left : AT_ONCE);
    }
}

void frame_use_plain_view(vela_app *app, float ambient)
{
    vela_view *view = vela_app_view(app);
    view->samples = 1;
    view->no_shadows = true;
    view->tone_mapping = VELA_TONE_MAPPING_NONE;
    view->background.enabled = true;
    view->ambient = (vela_optional_color){true, {ambient, ambient, ambient}};
}
