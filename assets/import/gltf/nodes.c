/* Nodes and what they hold: transforms, cameras, lights, skins and EXT_mesh_gpu_instancing. */
#include "assets/import/gltf/gltf.h"

#include <math.h>

typedef struct node_reader {
    vela_gltf *gltf;
    vela_camera *cameras;
    vela_light *lights;
    uint32_t camera_count, light_count;
} node_reader;

static float read_required(vela_gltf *gltf, const vela_json *json, const char *key)
{
    vela_gltf_require(gltf, json, key, VELA_JSON_NUMBER);
    return vela_gltf_number(gltf, json, key, 0);
}

static vela_camera read_camera(vela_gltf *gltf, const vela_json *json)
{
    static const char *const types[] = {"perspective", "orthographic", NULL};
    bool parallel = vela_gltf_choice(gltf, json, "type", types, VELA_GLTF_REQUIRED);
    const vela_json *lens = vela_gltf_require(gltf, json, types[parallel], VELA_JSON_OBJECT);
    vela_camera camera = {0};
    if (parallel)
        camera.orthographic_height = 2 * fabsf(read_required(gltf, lens, "ymag"));
    else
        camera.field_of_view = read_required(gltf, lens, "yfov");
    camera.near_distance = read_required(gltf, lens, "znear");
    camera.far_distance = vela_gltf_number(gltf, lens, "zfar", 0);
    if (camera.field_of_view >= 0 && camera.field_of_view < VELA_PI &&
        isfinite(camera.orthographic_height) && camera.near_distance >= 0 &&
        (camera.far_distance == 0 || camera.far_distance > camera.near_distance))
        return camera;
    /* Exporters do write such cameras, and the model is of use without them. */
    vela_import_warn(gltf->import, "a camera's lens is out of range, and gets the default one");
    return (vela_camera){0};
}

static vela_light read_light(vela_gltf *gltf, const vela_json *json)
{
    static const char *const types[] = {"directional", "point", "spot", NULL};
    const vela_json *spot = vela_gltf_field(gltf, json, "spot", VELA_JSON_OBJECT);
    vela_light light = {
        .type = vela_gltf_choice(gltf, json, "type", types, VELA_GLTF_REQUIRED),
        .color = {1, 1, 1},
        .intensity = vela_gltf_number(gltf, json, "intensity", 1),
        .range = vela_gltf_number(gltf, json, "range", 0),
        .inner_cone = vela_gltf_number(gltf, spot, "innerConeAngle", 0),
        .outer_cone = vela_gltf_number(gltf, spot, "outerConeAngle", VELA_PI / 4),
    };
    vela_gltf_numbers(gltf, json, "color", &light.color, 3);
    if (light.intensity < 0 || light.range < 0)
        (void)vela_gltf_fail(gltf, json, "its intensity and range must not be negative");
    light.outer_cone = fminf(fmaxf(light.outer_cone, 0), VELA_PI / 2);
    light.inner_cone = fminf(fmaxf(light.inner_cone, 0), light.outer_cone);
    return light;
}

static void read_cameras_and_lights(node_reader *reader)
{
    vela_gltf *gltf = reader->gltf;
    vela_gltf_list cameras = vela_gltf_array(gltf, gltf->root, "cameras", VELA_JSON_OBJECT);
    reader->cameras = vela_gltf_allocate(gltf, NULL, cameras.count, sizeof(vela_camera));
    while (reader->cameras && reader->camera_count < cameras.count && !gltf->failed) {
        reader->cameras[reader->camera_count] =
            read_camera(gltf, &cameras.items[reader->camera_count]);
        reader->camera_count++;
    }
    const vela_json *extension = vela_gltf_extension(gltf, gltf->root, "KHR_lights_punctual");
    vela_gltf_list lights = vela_gltf_array(gltf, extension, "lights", VELA_JSON_OBJECT);
    reader->lights = vela_gltf_allocate(gltf, NULL, lights.count, sizeof(vela_light));
    for (; reader->lights && reader->light_count < lights.count; reader->light_count++)
        reader->lights[reader->light_count] = read_light(gltf, &lights.items[reader->light_count]);
}

static void read_skin(vela_gltf *gltf, const vela_json *json, vela_gltf_skin *skin)
{
    vela_gltf_list list = vela_gltf_array(gltf, json, "joints", VELA_JSON_NUMBER);
    vela_gltf_accessor *accessor = vela_gltf_accessor_of(gltf, json, "inverseBindMatrices");
    if (!list.count)
        (void)vela_gltf_fail(gltf, json, "it has no joints");
    if (accessor && accessor->count < list.count)
        (void)vela_gltf_fail(gltf, json, "it has %u joints, but %u inverse bind matrices",
                             list.count, accessor->count);
    const vela_mat4 *matrices = (const vela_mat4 *)vela_gltf_floats(gltf, accessor, 16);
    uint32_t *joints = vela_gltf_scratch(gltf, json, list.count, sizeof *joints);
    vela_affine *binds = vela_gltf_allocate(gltf, json, list.count, sizeof *binds);
    for (uint32_t i = 0; joints && binds && i < list.count; i++) {
        joints[i] = vela_gltf_as_index(gltf, &list.items[i], gltf->nodes.count);
        binds[i] = matrices ? vela_affine_from_mat4(&matrices[i]) : vela_affine_identity();
    }
    *skin = (vela_gltf_skin){json, vela_gltf_name(gltf, json), {list.count, joints, binds}};
}

static void read_transform(vela_gltf *gltf, const vela_json *json, vela_gltf_node *node)
{
    vela_transform *transform = &node->transform;
    vela_mat4 matrix;
    *transform = vela_transform_identity();
    if (vela_gltf_numbers(gltf, json, "matrix", &matrix, 16)) {
        vela_affine affine = vela_affine_from_mat4(&matrix);
        if (vela_affine_to_transform(&affine, transform))
            return;
        vela_affine *shear = vela_gltf_allocate(gltf, json, 1, sizeof *shear);
        if (shear)
            *shear = affine;
        node->content.shear = shear;
        return;
    }
    vela_gltf_numbers(gltf, json, "translation", &transform->position, 3);
    vela_gltf_numbers(gltf, json, "scale", &transform->scale, 3);
    if (vela_gltf_numbers(gltf, json, "rotation", &transform->rotation, 4))
        transform->rotation = vela_quat_normalize(transform->rotation);
}

static void read_instances(vela_gltf *gltf, const vela_json *json, vela_gltf_node *node)
{
    /* The extension's own attributes may all be absent, and others then give the count. */
    const vela_json *attributes = vela_gltf_require(gltf, json, "attributes", VELA_JSON_OBJECT);
    uint32_t count = 0;
    for (uint32_t i = 0; attributes && i < attributes->count; i++) {
        const vela_json *member = &attributes->items[i];
        uint32_t index = member->type == VELA_JSON_NUMBER
                             ? vela_gltf_as_index(gltf, member, gltf->accessors.count)
                             : VELA_GLTF_NONE;
        if (index == VELA_GLTF_NONE || (i && gltf->accessors.items[index].count != count)) {
            (void)vela_gltf_fail(gltf, member, "it must be an accessor as long as the others");
            return;
        }
        count = gltf->accessors.items[index].count;
    }
    const vela_vec3 *positions = (const vela_vec3 *)vela_gltf_floats(
        gltf, vela_gltf_accessor_of(gltf, attributes, "TRANSLATION"), 3);
    const vela_quat *rotations = (const vela_quat *)vela_gltf_floats(
        gltf, vela_gltf_accessor_of(gltf, attributes, "ROTATION"), 4);
    const vela_vec3 *scales = (const vela_vec3 *)vela_gltf_floats(
        gltf, vela_gltf_accessor_of(gltf, attributes, "SCALE"), 3);
    vela_transform *instances = vela_gltf_scratch(gltf, json, count, sizeof *instances);
    for (uint32_t i = 0; instances && i < count; i++)
        instances[i] = (vela_transform){
            positions ? positions[i] : (vela_vec3){0},
            rotations ? vela_quat_normalize(rotations[i]) : vela_quat_identity(),
            scales ? scales[i] : (vela_vec3){1, 1, 1},
        };
    node->instances = instances;
    node->instance_count = count;
}

static void read_node_mesh(vela_gltf *gltf, const vela_json *json, vela_gltf_node *node)
{
    uint32_t index = vela_gltf_index(gltf, json, "mesh", gltf->meshes.count);
    uint32_t skin = vela_gltf_index(gltf, json, "skin", gltf->skins.count);
    if (index == VELA_GLTF_NONE)
        return;
    const vela_gltf_mesh *mesh = &gltf->meshes.items[index];
    node->content.mesh = mesh->asset;
    node->content.weights = vela_gltf_weights(gltf, json, mesh->target_count);
    node->content.weight_count = node->content.weights ? mesh->target_count : 0;
    node->target_count = mesh->target_count;
    node->skin = skin == VELA_GLTF_NONE ? NULL : &gltf->skins.items[skin];
    if (node->skin && mesh->joint_limit > node->skin->content.joint_count)
        (void)vela_gltf_fail(gltf, json, "its mesh uses joint %u, out of range for a skin of %u",
                             mesh->joint_limit - 1, node->skin->content.joint_count);
    const vela_json *instancing = vela_gltf_extension(gltf, json, "EXT_mesh_gpu_instancing");
    if (instancing)
        read_instances(gltf, instancing, node);
}

static void adopt_children(vela_gltf *gltf, const vela_json *json, vela_gltf_node *node)
{
    vela_gltf_list children = vela_gltf_array(gltf, json, "children", VELA_JSON_NUMBER);
    vela_gltf_node **link = &node->first_child;
    for (uint32_t i = 0; i < children.count; i++) {
        uint32_t index = vela_gltf_as_index(gltf, &children.items[i], gltf->nodes.count);
        if (index == VELA_GLTF_NONE)
            return;
        vela_gltf_node *child = &gltf->nodes.items[index];
        if (child->parent) {
            bool cycle = false;
            for (uint32_t steps = 0; node && !cycle && steps++ < gltf->nodes.count;
                 node = node->parent)
                cycle = node == child;
            (void)vela_gltf_fail(
                gltf, &children.items[i], "node %u is already a child of node %td%s", index,
                child->parent - gltf->nodes.items, cycle ? ", and this would close a cycle" : "");
            return;
        }
        child->parent = node;
        *link = child;
        link = &child->next_sibling;
    }
}

static void read_node(node_reader *reader, const vela_json *json, vela_gltf_node *node)
{
    vela_gltf *gltf = reader->gltf;
    node->name = vela_gltf_name(gltf, json);
    node->extras = vela_json_member(json, "extras");
    read_transform(gltf, json, node);
    read_node_mesh(gltf, json, node);
    adopt_children(gltf, json, node);
    uint32_t camera = vela_gltf_index(gltf, json, "camera", reader->camera_count);
    if (camera != VELA_GLTF_NONE)
        node->content.camera = &reader->cameras[camera];
    const vela_json *punctual = vela_gltf_extension(gltf, json, "KHR_lights_punctual");
    uint32_t light = vela_gltf_index(gltf, punctual, "light", reader->light_count);
    if (light != VELA_GLTF_NONE)
        node->content.light = &reader->lights[light];
}

vela_gltf_node *vela_gltf_next_node(vela_gltf_node *node)
{
    if (node->first_child)
        return node->first_child;
    while (node && !node->next_sibling)
        node = node->parent;
    return node ? node->next_sibling : NULL;
}

/* No node has two parents by now, so a climb that meets its own trail has found a cycle. */
static void check_for_cycles(vela_gltf *gltf, vela_gltf_list list)
{
    vela_gltf_node *nodes = gltf->nodes.items;
    uint32_t *climbed_from = vela_gltf_scratch(gltf, NULL, list.count, sizeof *climbed_from);
    for (uint32_t start = 1; climbed_from && start <= list.count; start++) {
        const vela_gltf_node *at = &nodes[start - 1];
        for (; at && !climbed_from[at - nodes]; at = at->parent)
            climbed_from[at - nodes] = start;
        if (at && climbed_from[at - nodes] == start) {
            (void)vela_gltf_fail_as(gltf, &list.items[at - nodes], VELA_ERROR_CYCLE,
                                    "the nodes form a cycle: this one is its own ancestor");
            return;
        }
    }
}

void vela_gltf_read_nodes(vela_gltf *gltf)
{
    node_reader reader = {gltf};
    vela_gltf_list nodes = vela_gltf_array(gltf, gltf->root, "nodes", VELA_JSON_OBJECT);
    vela_gltf_list skins = vela_gltf_array(gltf, gltf->root, "skins", VELA_JSON_OBJECT);
    vela_gltf_make_table(gltf, &gltf->nodes, nodes);
    vela_gltf_make_table(gltf, &gltf->skins, skins);
    read_cameras_and_lights(&reader);
    for (uint32_t i = 0; i < gltf->skins.count && !gltf->failed; i++)
        read_skin(gltf, &skins.items[i], &gltf->skins.items[i]);
    for (uint32_t i = 0; i < gltf->nodes.count && !gltf->failed; i++)
        read_node(&reader, &nodes.items[i], &gltf->nodes.items[i]);
    check_for_cycles(gltf, nodes);
}
