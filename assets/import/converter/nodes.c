/* Nodes, with their cameras and lights. Assimp spells out an FBX node that has pivots as a chain of
 * nodes. Each chain becomes one node here, with its origin at the pivot that it turns about. */
#include "assets/import/converter/converter.h"
#include "base/containers/hash.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#define PIECE_MARK "_$AssimpFbx$_"

vela_affine affine_of(const struct aiMatrix4x4 *matrix)
{
    vela_affine affine; /* Both hold rows. */
    memcpy(&affine, matrix, sizeof affine);
    return affine;
}

vela_affine inverse_of(vela_affine matrix)
{
    vela_affine inverse;
    return vela_affine_invert(&matrix, &inverse) ? inverse : vela_affine_identity();
}

vela_affine affine_from_rows(vela_vec3 x, vela_vec3 y, vela_vec3 z)
{
    return affine_of(&(struct aiMatrix4x4){x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0});
}

vela_affine space_matrix(const converter *model, const space *of)
{
    vela_affine shift =
        vela_affine_from_transform(&(vela_transform){vela_vec3_scale(of->pivot, -model->unit),
                                                     vela_quat_identity(),
                                                     {model->unit, model->unit, model->unit}});
    return vela_affine_multiply(&of->axes, &shift);
}

piece piece_named(const char *name, size_t *node_name_length)
{
    static const char *const names[PIECE_WHOLE] = {
        "Translation",  "RotationOffset", "RotationPivot",        "PreRotation",
        "Rotation",     "PostRotation",   "RotationPivotInverse", "ScalingOffset",
        "ScalingPivot", "Scaling",        "ScalingPivotInverse"};
    const char *mark = strstr(name, PIECE_MARK);
    *node_name_length = mark ? (size_t)(mark - name) : strlen(name);
    for (piece which = 0; mark && which < PIECE_WHOLE; which++)
        if (strcmp(mark + strlen(PIECE_MARK), names[which]) == 0)
            return which;
    return mark ? PIECE_COUNT : PIECE_WHOLE;
}

static vela_vec3 multiply(vela_vec3 a, vela_vec3 b)
{
    return (vela_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

/* Only one piece scales, and none to its right rotates, so the product has no shear. */
vela_transform local_transform(const converter *model, const node *item,
                               const vela_transform *pieces)
{
    vela_transform all = vela_transform_identity();
    all.position = item->space.pivot;
    for (int i = PIECE_COUNT; i--;) {
        vela_vec3 scaled = multiply(pieces[i].scale, all.position);
        all.position =
            vela_vec3_add(pieces[i].position, vela_quat_rotate(pieces[i].rotation, scaled));
        all.rotation = vela_quat_multiply(pieces[i].rotation, all.rotation);
        all.scale = multiply(pieces[i].scale, all.scale);
    }
    const space *outer = item->parent < 0 ? &model->world : &model->nodes.items[item->parent].space;
    vela_affine to_outer = space_matrix(model, outer), back = inverse_of(item->space.axes);
    vela_affine turn = vela_affine_from_transform(
        &(vela_transform){.rotation = vela_quat_normalize(all.rotation), .scale = {1, 1, 1}});
    turn = vela_affine_multiply(&turn, &back);
    turn = vela_affine_multiply(&outer->axes, &turn);
    vela_transform local;
    vela_affine_to_transform(&turn, &local);
    local.position = vela_affine_point(&to_outer, all.position);
    local.scale = multiply(vela_affine_direction(&item->space.axes, all.scale),
                           vela_affine_direction(&item->space.axes, (vela_vec3){1, 1, 1}));
    return local;
}

static double setting(const converter *model, const char *key, double fallback)
{
    const struct aiMetadata *facts = model->scene->mMetaData;
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &facts->mValues[i];
        if (strcmp(facts->mKeys[i].data, key) == 0)
            return entry->mType == AI_INT32    ? *(const int32_t *)entry->mData
                   : entry->mType == AI_FLOAT  ? *(const float *)entry->mData
                   : entry->mType == AI_DOUBLE ? *(const double *)entry->mData
                                               : fallback;
    }
    return fallback;
}

static vela_vec3 read_axis(const converter *model, const char *key, int fallback)
{
    double axis = setting(model, key, fallback);
    float sign = setting(model, formatted("%sSign", key), 1) < 0 ? -1 : 1;
    return (vela_vec3){axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
}

/* FBX counts in centimetres. OBJ says nothing, and is taken to be in metres with Y up. */
void read_world(converter *model, const char *scale, const char *up)
{
    char *end = "";
    double factor = scale[0] ? strtod(scale, &end) : 1;
    if (*end || !(factor > 0) || !isfinite(factor))
        fail("the setting scale is \"%s\", and must be a positive number", scale);
    model->unit = (float)(factor * setting(model, "UnitScaleFactor", 100) / 100);
    if (!(model->unit > 0) || !isfinite(model->unit))
        fail("its UnitScaleFactor is not a positive number");
    model->world.axes =
        affine_from_rows(read_axis(model, "CoordAxis", 0), read_axis(model, "UpAxis", 1),
                         read_axis(model, "FrontAxis", 2));
    if (strcasecmp(up, "z") == 0) {
        model->world.axes =
            affine_from_rows((vela_vec3){1, 0, 0}, (vela_vec3){0, 0, 1}, (vela_vec3){0, -1, 0});
    } else if (strcasecmp(up, "y") == 0) {
        model->world.axes = vela_affine_identity();
    } else if (up[0]) {
        fail("the setting up is \"%s\", and must be y or z", up);
    } else if (vela_affine_determinant(&model->world.axes) == 0) {
        warn("its axes contradict each other, so Y is taken to be up");
        model->world.axes = vela_affine_identity();
    }
}

static uint32_t hash_name(const char *name, size_t length)
{
    return (uint32_t)vela_hash_bytes(name, length);
}

int find_node(const converter *model, const char *name, size_t length)
{
    vela_hash_probe probe = vela_hash_index_probe(&model->nodes_by_name, hash_name(name, length));
    for (uint32_t id; (id = vela_hash_index_next(&model->nodes_by_name, &probe));) {
        const struct aiString *own = &model->nodes.items[id - 1].source->mName;
        if (strlen(own->data) == length && memcmp(own->data, name, length) == 0)
            return (int)id - 1;
    }
    return -1;
}

static int add_node(converter *model, const node *item)
{
    const char *name = item->source->mName.data;
    int index = (int)model->nodes.count;
    bool first = find_node(model, name, strlen(name)) < 0;
    push(&model->nodes, *item);
    json_add(item->parent < 0 ? &model->out.roots : &model->nodes.items[item->parent].children,
             "%d", index);
    if (!vela_hash_index_reserve(&(vela_allocator){0}, &model->nodes_by_name, 1))
        fail("out of memory");
    if (first)
        vela_hash_index_insert(&model->nodes_by_name, hash_name(name, strlen(name)),
                               model->nodes.count);
    return index;
}

/* Follows a chain to the node that it leads to. False for a chain that only undoes the geometric
 * transform of the node above, whose end is then left in `item->source`. */
static bool read_chain(node *item)
{
    for (int i = 0; i < PIECE_COUNT; i++)
        item->pieces[i] = vela_transform_identity();
    for (size_t length;; item->source = item->source->mChildren[0]) {
        const char *name = item->source->mName.data;
        piece which = piece_named(name, &length);
        vela_affine matrix = affine_of(&item->source->mTransformation);
        if (which == PIECE_SCALING) /* Taking it apart could move a minus sign to another axis. */
            item->pieces[which].scale = vela_affine_direction(&matrix, (vela_vec3){1, 1, 1});
        else if (which != PIECE_COUNT)
            vela_affine_to_transform(&matrix, &item->pieces[which]);
        else if (strstr(name + length, "Inverse"))
            return false;
        else
            item->geometric = vela_affine_multiply(&item->geometric, &matrix);
        if (which == PIECE_WHOLE || item->source->mNumChildren != 1)
            return true;
    }
}

static void read_children(converter *model, const struct aiNode *source, int parent)
{
    for (unsigned i = 0; i < source->mNumChildren; i++) {
        node item = {source->mChildren[i], parent, .geometric = vela_affine_identity()};
        bool real = read_chain(&item);
        item.space = (space){item.pieces[PIECE_ROTATION_PIVOT].position, model->world.axes};
        read_children(model, item.source, real ? add_node(model, &item) : parent);
    }
}

/* Turns the first free node of that name so that it looks along -Z, or gives NULL. */
static node *aim_node(converter *model, const char *name, struct aiVector3D forward,
                      struct aiVector3D up)
{
    int first = find_node(model, name, strlen(name));
    for (uint32_t i = (uint32_t)first; i < model->nodes.count; i++) {
        node *item = &model->nodes.items[i];
        if (item->camera || item->light || strcmp(item->source->mName.data, name) != 0)
            continue;
        vela_vec3 right = vela_vec3_scale(vela_vec3_cross(vec3_of(forward), vec3_of(up)),
                                          vela_affine_determinant(&model->world.axes));
        item->space = (space){
            .axes = affine_from_rows(right, vec3_of(up), vela_vec3_scale(vec3_of(forward), -1))};
        return item;
    }
    return NULL;
}

void read_nodes(converter *model)
{
    const struct aiScene *scene = model->scene;
    if (scene->mRootNode->mNumMeshes) { /* A cloud of points. */
        node item = {scene->mRootNode, -1, .geometric = vela_affine_identity(), model->world};
        read_chain(&item);
        add_node(model, &item);
    }
    read_children(model, scene->mRootNode, -1);
    for (unsigned i = 0; i < scene->mNumCameras; i++) {
        const struct aiCamera *camera = scene->mCameras[i];
        node *item = aim_node(model, camera->mName.data, camera->mLookAt, camera->mUp);
        if (item)
            item->camera = camera;
    }
    for (unsigned i = 0; i < scene->mNumLights; i++) {
        const struct aiLight *light = scene->mLights[i];
        node *item = aim_node(model, light->mName.data, light->mDirection, light->mUp);
        if (item && light->mType != aiLightSource_UNDEFINED)
            item->light = light;
        else
            warn("the area or volume light \"%s\" is left out", light->mName.data);
    }
}

static int write_camera(converter *model, const struct aiCamera *camera)
{
    float aspect = camera->mAspect > 0 ? camera->mAspect : 1;
    float numbers[] = {2 * atanf(tanf(camera->mHorizontalFOV / 2) / aspect),
                       camera->mClipPlaneNear * model->unit, camera->mClipPlaneFar * model->unit};
    return json_add(&model->out.cameras,
                    "{'type':'perspective','perspective':{'yfov':%s,'znear':%s,'zfar':%s}}",
                    json_floats(numbers, 1), json_floats(numbers + 1, 1),
                    json_floats(numbers + 2, 1));
}

/* FBX has no units of light: an intensity of 100, which Assimp makes one, shows white as white.
 * Blender writes its own units there, which for a lamp are watts. */
static int write_light(converter *model, const struct aiLight *light)
{
    bool sun = light->mType == aiLightSource_DIRECTIONAL;
    vela_vec3 color = {light->mColorDiffuse.r, light->mColorDiffuse.g, light->mColorDiffuse.b};
    float peak = fmaxf(fmaxf(color.x, color.y), fmaxf(color.z, 0));
    color = vela_vec3_scale(color, peak > 0 ? 1 / peak : 0);
    float scale = !model->from_blender ? VELA_PI : sun ? 1 : 1 / (4 * VELA_PI);
    float numbers[] = {peak * scale, light->mAngleInnerCone / 2, light->mAngleOuterCone / 2};
    const char *type = light->mType == aiLightSource_SPOT ? "spot" : "point";
    return json_add(&model->out.lights,
                    "{'type':'%s','color':[%s],'intensity':%s,"
                    "'spot':{'innerConeAngle':%s,'outerConeAngle':%s}}",
                    sun ? "directional" : type, json_floats(&color, 3), json_floats(numbers, 1),
                    json_floats(numbers + 1, 1), json_floats(numbers + 2, 1));
}

const char *node_name(const node *item)
{
    return item->source->mParent ? item->source->mName.data : UNNAMED;
}

void write_nodes(converter *model)
{
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const node *item = &model->nodes.items[i];
        vela_transform local = local_transform(model, item, item->pieces);
        json_list members = {0};
        json_add(&members,
                 "'name':%s,'children':[%s],'translation':[%s],'rotation':[%s],'scale':[%s]",
                 json_string(node_name(item)), json_items(&item->children),
                 json_floats(&local.position, 3), json_floats(&local.rotation, 4),
                 json_floats(&local.scale, 3));
        if (item->source->mNumMeshes)
            write_mesh(model, item, &members);
        if (item->camera)
            json_add(&members, "'camera':%d", write_camera(model, item->camera));
        if (item->light)
            json_add(&members, "'extensions':{'KHR_lights_punctual':{'light':%d}}",
                     write_light(model, item->light));
        json_add(&model->out.nodes, "{%s}", json_items(&members));
    }
}
